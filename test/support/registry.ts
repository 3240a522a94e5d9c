import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { groupBy } from '../../src/domain/collections.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { serveOnLoopback } from './loopback.js';
import type { Json } from './meta.js';

/** An npm registry of the versions in the lock file. Their archives come from the cache that `npm ci` filled. */
export async function startRegistry(cache: string, cleanup: Cleanup): Promise<string> {
  const lock = JSON.parse(readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8'));
  const locked = Object.entries<Json>(lock.packages)
    .filter(([, { integrity }]) => integrity)
    .map(([path, entry]) => ({ name: path.replace(/.*node_modules\//, ''), ...entry }));
  const byName = groupBy(locked, ({ name }) => name);
  const url: string = await serveOnLoopback((request, response) => {
    response.setHeader('cache-control', 'no-store');
    const hash = /(\w\w)(\w\w)(\w{124})\.tgz$/.exec(request.url ?? '')?.slice(1);
    if (hash)
      return void pipeline(createReadStream(join(cache, '_cacache/content-v2/sha512', ...hash)), response, () => {});
    const name = decodeURIComponent(request.url?.slice(1) ?? '');
    const versions = byName.get(name)?.map(({ integrity, ...manifest }) => [
      manifest.version,
      {
        ...manifest,
        dist: {
          integrity,
          tarball: `${url}/${name}/-/${Buffer.from(integrity.replace('sha512-', ''), 'base64').toString('hex')}.tgz`,
        },
      },
    ]);
    const body = versions
      ? { name, 'dist-tags': {}, versions: Object.fromEntries(versions) }
      : { error: 'Not in the lock file.' };
    response.writeHead(versions ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(body));
  }, cleanup);
  return url;
}
