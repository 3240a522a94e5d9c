import { text } from 'node:stream/consumers';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { listIntents } from '../../src/store/changes/intents.js';
import type { Target } from '../support/agent.js';
import { startApp } from '../support/app.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import { serveOnLoopback } from '../support/loopback.js';
import type { Json } from '../support/meta.js';

const LEVELS = { campaign: 'campaign', ad_group: 'ad_group', asset_group: 'ad_group', ad_group_ad: 'ad' } as const;

export type GoogleApp = Awaited<ReturnType<typeof startGoogleApp>>;

export async function startGoogleApp(sandbox: object = {}, cleanup?: Cleanup) {
  const app = await startApp({ sandbox: { googleAccounts: 1, ...sandbox } }, cleanup);
  const google = new GoogleSide(app.meta.url);
  return {
    ...app,
    google,
    async find(type: keyof typeof LEVELS, name: string, accountId = GOOGLE.us): Promise<Target> {
      const entityId = (await google.idOf(accountId, type, name)).replace(/.*~/, '');
      return { accountId, entityType: LEVELS[type], entityId };
    },
    budgetOf: (name: string) => google.nameOf(GOOGLE.us, 'campaign_budget', name),
    batch: (...rows: object[]) => app.agent.propose('changes_propose', { rows }),
    outcomesOf: async ({ actionId }: { actionId: string }) =>
      (await listIntents(app.deps.db, actionId)).map(({ outcome }) => outcome),
  };
}

/** For a test that shares its app: gives the writes that take effect after this call. */
export async function writesFromNow(google: GoogleSide) {
  const { length } = await google.writes();
  return async () => (await google.writes()).slice(length);
}

/** The settings under which a sandbox stands in for the real Google. */
export const googleAt = (url: string) => ({
  COUNTERSIGN_GOOGLE_ADS_URL: `${url}/google-ads`,
  COUNTERSIGN_GOOGLE_OAUTH_URL: `${url}/google-ads/oauth`,
  COUNTERSIGN_GOOGLE_CLIENT_ID: 'sandbox',
  COUNTERSIGN_GOOGLE_CLIENT_SECRET: 'sandbox-client-secret',
});

export interface Exchange {
  path: string;
  headers: Record<string, string>;
  body: Json;
}

/** Records every request on its way to a sandbox. `rewrite` gives answers that the sandbox has no way to. */
export async function startRecorder(sandboxUrl: string, cleanup: Cleanup) {
  const recorder = {
    url: '',
    seen: [] as Exchange[],
    rewrite: undefined as ((sent: Exchange, answer: Json) => { status: number; body: Json } | undefined) | undefined,
  };
  recorder.url = await serveOnLoopback(async (request, response) => {
    const { host: _, connection: __, ...headers } = request.headers as Record<string, string>;
    const sent = await text(request);
    const exchange = { path: request.url ?? '', headers, body: sent.startsWith('{') ? JSON.parse(sent) : sent };
    recorder.seen.push(exchange);
    const init = { method: request.method, headers, body: sent || undefined, redirect: 'manual' } as const;
    const reply = await fetch(sandboxUrl + request.url, init).catch(() => undefined);
    if (!reply) return void response.destroy();
    const answer: Json = await reply.json().catch(() => ({}));
    const { status, body } = recorder.rewrite?.(exchange, answer) ?? { status: reply.status, body: answer };
    const location = reply.headers.get('location');
    response.writeHead(status, location ? { location } : {}).end(JSON.stringify(body));
  }, cleanup);
  return recorder;
}
