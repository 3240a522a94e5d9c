import { expect } from 'vitest';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { type SandboxOptions, startSandbox } from '../../src/sandbox/server.js';
import { connectProvider } from '../../src/services/integrations/connect.js';
import type { App } from '../support/app.js';
import { serveOnLoopback } from '../support/loopback.js';
import { type Json, MetaSide } from '../support/meta.js';

/** Connects the Meta at `url` in place of the app's own until `cleanup` runs. Nothing of it is synced. */
async function useMetaAt(app: App, url: string, cleanup: Cleanup) {
  const connect = (at: string) =>
    connectProvider(app.deps, {
      workspace: app.workspace,
      platform: 'meta',
      access: { secret: { accessToken: 'sandbox' }, baseUrl: `${at}/meta/v27.0` },
    });
  const { accounts } = await connect(url);
  cleanup.add(() => connect(app.meta.url));
  return accounts;
}

/** Another simulated Meta, for sizes that would take long to sync. */
export async function useOtherMeta(app: App, options: SandboxOptions, cleanup: Cleanup) {
  const sandbox = await startSandbox({ metaAccounts: 1, googleAccounts: 0, ...options, clock: app.clock });
  cleanup.add(sandbox.close);
  return { meta: new MetaSide(sandbox.url), accounts: await useMetaAt(app, sandbox.url, cleanup) };
}

/** Stands between the app and Meta. Where `rewrite` gives a body, it replaces the reply to a GET. Returns what was asked. */
export async function rewriteMeta(app: App, rewrite: (url: URL, body: Json) => Json, cleanup: Cleanup): Promise<URL[]> {
  const asked: URL[] = [];
  const proxy = await serveOnLoopback(async (request, response) => {
    const url = new URL(request.url ?? '', app.meta.url);
    asked.push(url);
    const reply = await fetch(url, { headers: { authorization: request.headers.authorization ?? '' } });
    const body = await reply.json();
    response.writeHead(reply.status).end(JSON.stringify(rewrite(url, body) ?? body));
  }, cleanup);
  await useMetaAt(app, proxy, cleanup);
  asked.length = 0;
  return asked;
}

/** Of both copies of a result, as they travel. */
export async function sized(app: App, name: string, input: object) {
  const { body, result } = await app.agent.raw(name, { input });
  return {
    result: result as Json,
    bytes: Buffer.byteLength(JSON.stringify(body)),
    text: body.result.content[0].text as string,
  };
}

export const cents = (rows: Json[]) =>
  rows.reduce((total, { spend }) => total + Math.round(Number(spend ?? 0) * 100), 0);

export const named = (rows: Json[], name: string) => rows.find((row) => row.name.startsWith(name));

export const action = (list: Json[] | undefined, type: string, key = 'value') =>
  Number(list?.find(({ action_type }) => action_type === type)?.[key] ?? 0);

export async function callsDuring(work: () => Promise<unknown>, meta: MetaSide) {
  const before = (await meta.state()).requests;
  await work();
  return (await meta.state()).requests - before;
}

/** Matches a figure rounded to two places, or the null of a rate with nothing to divide by. */
export const near = (value: number | string) =>
  Number.isFinite(Number(value)) ? expect.closeTo(Number(value), 1.9) : null;
