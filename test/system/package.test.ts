import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '../../src/runtime/embedded/programs.js';
import { testCleanup } from '../support/app.js';
import { startRegistry } from '../support/registry.js';
import { machineEnvironment, scratchDirectory } from '../support/servers.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const SOURCES = [
  'package.json',
  'package-lock.json',
  '.npmrc',
  'tsconfig.json',
  'tsconfig.build.json',
  'src',
  'migrations',
];

// npm builds the clone and packs it as `npm pack` does, so this tries the archive too.
test('installed from a git URL into an empty folder, it plays the demo', { timeout: 900_000 }, async () => {
  const cleanup = testCleanup();
  const [source, folder] = await Promise.all([scratchDirectory(cleanup), scratchDirectory(cleanup)]);
  for (const name of SOURCES) cpSync(join(ROOT, name), join(source, name), { recursive: true });
  const cache = (await run('npm', ['config', 'get', 'cache'])).stdout.trim();
  const env = {
    ...machineEnvironment(),
    npm_config_registry: await startRegistry(cache, cleanup),
    npm_config_cache: cache,
    npm_config_noproxy: '127.0.0.1',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    npm_config_loglevel: 'error',
  };
  const git = (...args: string[]) => run('git', args, { cwd: source, env });
  await git('init');
  await git('add', '.');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message=All');

  await run('npm', ['install', `--prefix=${folder}`, `git+${pathToFileURL(source)}`], { cwd: folder, env });
  const { stdout, stderr } = await run('npx', ['--no', 'countersign', 'demo'], { cwd: folder, env });
  expect(stdout).toMatch(/blocked.*awaiting_approval.*landed/s);
  expect(stderr).not.toContain('lost a connection');
});
