import type { IncomingMessage } from 'node:http';
import { Agent } from 'undici';
import { expect, test } from 'vitest';
import { createMetaPlatform } from '../../src/providers/meta/index.js';
import type { Usage } from '../../src/providers/platform.js';
import { freePort } from '../../src/runtime/ports.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { testCleanup } from '../support/app.js';
import { ACCOUNT } from '../support/arbitraries.js';
import { serveOnLoopback } from '../support/loopback.js';
import { MetaSide } from '../support/meta.js';

const TOKEN = 'EAAsecretToken';
const PAGE = { cursor: null, pageSize: 10 };

interface Scripted {
  status?: number;
  headers?: Record<string, unknown>;
  body: unknown;
}

function platformAt(baseUrl: string, version = 'v27.0', timeoutMs = 10_000) {
  const dispatcher = new Agent();
  testCleanup().add(() => dispatcher.destroy());
  return createMetaPlatform({ baseUrl, version, timeoutMs, dispatcher });
}

/** Replies in the shapes that Meta documents, for cases that the sandbox has no reason to produce. Null hangs. */
async function scripted(replies: (Scripted | null)[], version?: string, timeoutMs?: number) {
  const requests: IncomingMessage[] = [];
  const url = await serveOnLoopback((request, response) => {
    const reply = replies[requests.push(request) - 1];
    if (!reply) return;
    const headers = Object.entries(reply.headers ?? {}).map(([name, value]) => [name, JSON.stringify(value)]);
    response
      .writeHead(reply.status ?? 200, Object.fromEntries(headers))
      .end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  }, testCleanup());
  const platform = platformAt(url, version, timeoutMs);
  const usage: Usage[] = [];
  const access = { secret: { accessToken: TOKEN }, baseUrl: null };
  const client = platform.open(access, ACCOUNT, {
    draw: async () => {},
    report: async (reported) => void usage.push(reported),
  });
  const pause = () => client.update({ type: 'campaign', id: '1' }, { status: 'paused' }, () => {});
  return { client, pause, requests, usage, discover: () => platform.discover(access) };
}

test('paging goes on past an empty page, keeps the token out of URLs, and leaves out an unknown currency', async () => {
  const account = (id: string, currency: string) => ({
    id,
    currency,
    timezone_name: 'UTC',
    account_status: 1,
    min_daily_budget: 100,
  });
  const paging = (after: string, next?: string) => ({ cursors: { after }, next });
  const { discover, requests } = await scripted(
    [
      { body: { id: '7', name: 'User' } },
      { body: { data: { scopes: ['ads_read'] } } },
      { body: { data: [account('act_1', 'HUF')], paging: paging('A', 'http://127.0.0.1:1/next?access_token=leak') } },
      { body: { data: [], paging: paging('B', 'http://127.0.0.1:1/next') } },
      { body: { data: [account('act_2', 'XTS')], paging: paging('C') } },
    ],
    'v28.0',
  );

  expect(await discover()).toMatchObject({
    accounts: [{ externalId: 'act_1', minDailyBudget: '100000000' }],
    unsupported: [{ externalId: 'act_2' }],
  });
  expect(requests.map(({ url }) => new URL(url ?? '', 'http://host').searchParams.get('after'))).toEqual([
    null,
    null,
    null,
    'A',
    'B',
  ]);
  // Meta takes the token that debug_token describes only as a parameter.
  expect(
    requests
      .filter(({ url }) => !url?.includes('/debug_token?'))
      .every(
        ({ url, headers }) =>
          url?.startsWith('/v28.0/') && !url.includes(TOKEN) && headers.authorization === `Bearer ${TOKEN}`,
      ),
  ).toBe(true);
});

test.each([
  [400, { code: 17, error_subcode: 2_446_079, is_transient: true }, 'throttled', true],
  [400, { code: 80_004 }, 'throttled', true],
  [403, { code: 4 }, 'throttled', true],
  [400, { code: 613, error_subcode: 4_841_018 }, 'throttled', false],
  [400, { code: 80_000 }, 'throttled', false],
  [400, { code: 190, error_subcode: 463 }, 'unauthorized', false],
  [400, { code: 2 }, 'unknown', false],
  [400, { code: -1 }, 'unknown', false],
  [400, { code: 100, is_transient: true }, 'unknown', false],
  [500, { code: 100 }, 'unknown', false],
  [400, { code: 100, error_subcode: 33 }, 'not_found', false],
  [500, { code: 1, message: 'Please reduce the amount of data' }, 'unknown', false],
  [403, { code: 200 }, 'refused', false],
])('HTTP %d with %j is %s, and is sent once', async (status, error, kind, blocksAccount) => {
  const { pause, requests, usage } = await scripted([{ status, body: { error: { message: 'Said', ...error } } }]);
  await expect(pause()).rejects.toMatchObject({ kind });
  expect(requests).toHaveLength(1);
  expect(Boolean(usage[0]?.blockedForMs)).toBe(blocksAccount);
});

test('a retired version is refused with the setting to change', async () => {
  const { pause } = await scripted([{ status: 400, body: { error: { message: 'Deprecated', code: 2635 } } }]);
  await expect(pause()).rejects.toThrow('Set a newer COUNTERSIGN_META_VERSION.');
});

test('a gateway page, a strange 200 and a timeout are unknown outcomes; a closed port is not', async () => {
  const { pause } = await scripted(
    [{ status: 502, body: '<html>' }, { body: { success: false } }, { body: '{"succ' }, null],
    undefined,
    500,
  );
  for (let count = 0; count < 4; count++) await expect(pause()).rejects.toMatchObject({ kind: 'unknown' });

  const closed = platformAt(`http://127.0.0.1:${await freePort()}`);
  await expect(closed.discover({ secret: { accessToken: TOKEN }, baseUrl: null })).rejects.toMatchObject({
    kind: 'unsent',
  });
});

test("a refusal carries Meta's words, the blamed field and the trace, and never the token", async () => {
  const error = { code: 100, error_subcode: 3_858_079, message: `Bad token ${TOKEN}`, fbtrace_id: 'Trace1' };
  const blame = { blame_field_specs: [['targeting', 'age_min']] };
  const { pause } = await scripted(
    [blame, JSON.stringify(blame)].map((error_data) => ({ status: 400, body: { error: { ...error, error_data } } })),
  );
  for (let count = 0; count < 2; count++) {
    await expect(pause()).rejects.toThrow(
      'Meta said: Bad token [secret] (code 100/3858079, field targeting.age_min, trace Trace1).',
    );
  }
});

test('usage headers give the tier, the share used, and a wait in the right unit', async () => {
  const useCase = (type: string, extra: object) => ({
    'x-business-use-case-usage': { 1: [{ type, call_count: 5, ...extra }] },
  });
  const throttled = { status: 400, body: { error: { code: 17, message: '' } } };
  const { pause, usage } = await scripted([
    {
      body: { success: true },
      headers: {
        'x-ad-account-usage': { acc_id_util_pct: 9.5, ads_api_access_tier: 'standard_access' },
        ...useCase('ads_management', { total_time: 40 }),
      },
    },
    { ...throttled, headers: useCase('ads_management', { estimated_time_to_regain_access: 19 }) },
    { ...throttled, headers: { 'x-ad-account-usage': { acc_id_util_pct: 100, reset_time_duration: 19 } } },
    {
      body: { success: true },
      headers: { 'x-ad-account-usage': 'garbled', ...useCase('ads_insights', { total_cputime: 95 }) },
    },
  ]);
  for (let count = 0; count < 4; count++) await pause().catch(() => {});

  expect(usage).toMatchObject([
    { tier: 'full', percentUsed: 40 },
    { blockedForMs: 19 * 60_000 },
    { blockedForMs: 19_000 },
    { percentUsed: 0, reportingSpent: true },
  ]);
});

test('one sale under three names is counted once', async () => {
  const named = (value: string) =>
    ['purchase', 'omni_purchase', 'offsite_conversion.fb_pixel_purchase'].map((action_type) => ({
      action_type,
      value,
    }));
  const { client } = await scripted([
    {
      body: {
        data: [{ date_start: '2030-01-01', spend: '120.00', actions: named('4'), action_values: named('310.1') }],
      },
    },
  ]);

  const { items } = await client.listDailyMetrics('account', { from: '2030-01-01', to: '2030-01-01' }, PAGE);
  expect(items).toMatchObject([{ spend: '120000000', purchases: 4, revenue: '310100000', leads: 0 }]);
});

test('an app that requires appsecret_proof gets it', async () => {
  const sandbox = await startSandbox({ metaAppSecret: 'app-secret' });
  testCleanup().add(sandbox.close);
  const discover = (secret: Record<string, string>) =>
    platformAt(`${sandbox.url}/meta`).discover({ secret: { accessToken: 'sandbox', ...secret }, baseUrl: null });

  await expect(discover({})).rejects.toMatchObject({ kind: 'unauthorized' });
  await expect(discover({ appSecret: 'wrong' })).rejects.toThrow('Invalid appsecret_proof');
  expect((await discover({ appSecret: 'app-secret' })).accounts).toHaveLength(4);
  expect((await new MetaSide(sandbox.url).state()).requests).toBe(5);
});

test('a list that is too much for Meta is read in smaller pages, from where it stood', async () => {
  const tooMuch = { status: 500, body: { error: { code: 1, message: 'Please reduce the amount of data' } } };
  const first = { body: { data: [{ id: '1' }], paging: { cursors: { after: 'A' }, next: 'http://127.0.0.1:1/next' } } };
  const { client, requests } = await scripted([
    first,
    tooMuch,
    { body: { data: [{ id: '2' }] } },
    ...Array(3).fill(tooMuch),
  ]);
  expect(await client.listAssets('page')).toMatchObject([{ id: '1' }, { id: '2' }]);
  await expect(client.listAssets('page')).rejects.toMatchObject({ kind: 'too_much_data' });
  expect(requests.map(({ url }) => url?.split('limit=')[1])).toEqual([
    '500',
    '500&after=A',
    '100&after=A',
    '500',
    '100',
    '20',
  ]);
});
