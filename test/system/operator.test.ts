import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { runningInstance } from '../../src/runtime/embedded/instance.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { googleAt } from '../google-ads/setup.js';
import { Agent, decideByHook } from '../support/agent.js';
import { launchServer, runCli } from '../support/cli.js';
import { MetaSide } from '../support/meta.js';
import { scratchDirectory } from '../support/servers.js';
import { Visitor } from '../support/visitor.js';

const APP_SECRET = 'the-app-secret';
const ACT = 'act_1000000002';

const cleanup = new Cleanup();
let meta: MetaSide;
let dataDir: string;
let ready: Awaited<ReturnType<typeof launchServer>>['ready'];
let created: { workspaceKey: string; signInUrl: string };

const standIns = () => ({
  ...googleAt(meta.url),
  COUNTERSIGN_META_URL: `${meta.url}/meta`,
  COUNTERSIGN_SOURCES_URL: meta.url,
});
const cli = (args: string[], stdin?: string) => runCli([...args, `--data-dir=${dataDir}`], { stdin, env: standIns() });
const json = async (...args: string[]) => JSON.parse((await cli([...args, '--json'])).stdout);

async function query(text: string) {
  const client = new pg.Client(runningInstance(dataDir)?.environment?.DATABASE_URL);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

beforeAll(async () => {
  // A second sandbox stands in for the real Meta, behind the setting that names Meta's address.
  const real = await startSandbox({ metaAppSecret: APP_SECRET });
  cleanup.add(real.close);
  meta = new MetaSide(real.url);
  dataDir = await scratchDirectory(cleanup);
  ({ ready } = await launchServer(['start', '--port=0', `--data-dir=${dataDir}`], cleanup, {
    env: standIns(),
  }));
  created = await json('workspace', 'create', 'Acme', '--owner=Owner@Example.com');
});
afterAll(() => cleanup.run());

async function connectMetaAndLandAChange() {
  const refused = await cli(['connect', 'meta'], 'EAAwrongtoken');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('code 190') });
  expect(refused.stderr).not.toContain('EAAwrongtoken');
  expect((await cli(['connect', 'meta'], 'token = "abc"')).stderr).toContain('not a Meta token');

  const connected = await cli(['connect', 'meta', '--account=1000000002'], `\uFEFFsandbox\r\n${APP_SECRET}\r\n`);
  expect(connected).toMatchObject({ code: 0, stdout: expect.stringMatching(/Demo store Germany +EUR +succeeded/) });
  expect(JSON.stringify((await query('select * from connections, credentials')).rows)).not.toMatch(
    new RegExp(`${APP_SECRET}|${created.workspaceKey}`),
  );

  const agent = await Agent.connect(ready.mcpUrl, created.workspaceKey, cleanup);
  const { entities, accounts } = await agent.call('reporting_overview');
  expect(accounts).toHaveLength(1);
  const proposal = await agent.shiftBudget({ accountId: ACT, entityType: 'campaign', entityId: entities[0].id }, 10);
  expect((await (await Visitor.signIn(created.signInUrl)).open(proposal.approvalUrl)).html).toMatch(
    /Acme.*Approve this change/s,
  );
  expect((await (await Visitor.signIn(ready.signInUrl)).open(proposal.approvalUrl)).status).toBe(404);
  expect((await decideByHook(ready.sandbox.approvalHook, proposal)).status).toBe(404);

  await decideByHook(await json('hook', 'create', 'Chat bot'), proposal);
  expect((await agent.finished(proposal)).status).toBe('landed');
  expect(await meta.writes()).toMatchObject([{ accountId: ACT, params: { daily_budget: '22000' } }]);
}

/** With ids as people write them. */
async function connectGoogleAds() {
  const pasted = 'sandbox\nsandbox\nsandbox-client-secret\n';
  const connect = (account: string, stdin = pasted) =>
    cli(['connect', 'google', '--workspace=Acme', `--account=${account}`], stdin);
  expect((await connect('200-000-0002', '1//revoked')).stderr).toContain('invalid_grant');
  expect((await connect('800-000-0001')).stderr).toMatch(/8000000001 cannot be connected.*CUSTOMER_NOT_ENABLED/);
  const connected = await connect('200-000-0002');
  expect(connected).toMatchObject({ code: 0, stdout: expect.stringMatching(/Demo shop France +EUR +succeeded/) });
  expect(JSON.stringify((await query('select * from connections')).rows)).not.toContain('sandbox-client-secret');
}

async function connectSources() {
  const sources = [
    ['shopify', 'sandbox-eu.myshopify.com\nsandbox\nsandbox\n', 'orders'],
    ['stripe', 'sandbox\n', 'subscriptions'],
    ['revenuecat', 'sandbox\nproj_sandbox\n', 'charts'],
    ['posthog', 'sandbox\n1\n', 'events'],
    ['klaviyo', 'sandbox\n', 'metrics'],
  ] as const;
  const replies = sources.map(([source, pasted]) => cli(['connect', source, '--workspace=Acme'], pasted));
  expect(await Promise.all(replies)).toMatchObject(
    sources.map(([, , stream]) => ({ code: 0, stdout: expect.stringMatching(new RegExp(`${stream} +succeeded`)) })),
  );
}

async function consultTheDoctor() {
  const writes = async () => (await fetch(`${meta.url}/_sandbox/writes`)).json();
  const before = await writes();
  const healthy = await cli(['doctor']);
  expect(healthy.stdout).toMatch(/ok +Acme, Meta, Demo store Germany: It can be read and changed/);
  expect(healthy.stdout).toMatch(/ok +Acme, Google Ads, Demo shop France: It can be read and changed/);
  expect([healthy.code, healthy.stdout.match(/^(fault|warning).*/gm)]).toEqual([0, null]);

  await meta.inject({ kind: 'revoked_token', path: '/me$' });
  await meta.inject({ kind: 'refusal', path: 'googleAds:mutate' });
  const { code, stdout } = await cli(['doctor', '--json']);
  expect([code, JSON.parse(stdout).filter(({ level }: { level: string }) => level === 'fault')]).toMatchObject([
    1,
    [
      { subject: 'Acme, Meta', message: expect.stringContaining('Renew the token') },
      { subject: 'Acme, Google Ads, Demo shop France', message: expect.stringContaining('Standard or Admin') },
    ],
  ]);
  expect(await writes()).toEqual(before);
}

test('tokens from standard input are checked, sealed and used at once, and the doctor tries them without writing', async () => {
  await connectMetaAndLandAChange();
  await connectGoogleAds();
  await connectSources();
  await consultTheDoctor();
}, 240_000);

test('the sandbox can hold no real connection, and its owner can join nothing else', async () => {
  expect((await cli(['connect', 'meta', '--workspace=Sandbox'], 'sandbox')).stderr).toContain(
    'cannot hold a real connection',
  );
  expect((await cli(['member', 'set', 'owner@sandbox.invalid', '--role=admin'])).stderr).toContain(
    'cannot join another workspace',
  );
  expect((await cli(['workspace', 'create', 'sandbox', '--owner=a@example.com'])).stderr).toContain('is taken');
});

test('members and keys are added and taken away', async () => {
  await cli(['member', 'set', 'buyer@example.com', '--role=admin']);
  const key = await json('key', 'create', 'Reports', '--member=buyer@example.com', '--scope=read');
  const agent = await Agent.connect(ready.mcpUrl, key.workspaceKey, cleanup);
  const listed = (await agent.client.listTools()).tools.map(({ name }) => name);
  const asked = ['reporting_overview', 'campaigns_pause', 'accounts_update', 'integrations_connect'];
  expect(asked.filter((name) => listed.includes(name))).toEqual(['reporting_overview']);
  expect(
    (await (await Visitor.signIn((await cli(['sign-in', 'buyer@example.com'])).stdout.trim())).open(ready.url)).html,
  ).toContain('buyer@example.com');

  await cli(['key', 'revoke', key.id]);
  expect((await agent.raw('accounts_list', {})).status).toBe(401);
  expect((await cli(['member', 'remove', 'owner@example.com'])).stderr).toContain('only owner');
});

test('policy is set in versions, a bad value changes nothing, and the audit trail shows tampering', async () => {
  const inSandbox = ['--workspace=sandbox', `--account=${ACT}`];
  const set = await json(
    'policy',
    'set',
    'dailyBudgetCeiling=EUR 300',
    'increaseNeedsResults=false',
    'protectedEntities=120210000200000003, 7',
    ...inSandbox,
  );
  expect(set).toMatchObject({
    version: 1,
    settings: {
      dailyBudgetCeiling: 'EUR 300',
      increaseNeedsResults: false,
      protectedEntities: ['120210000200000003', '7'],
    },
  });
  expect((await cli(['policy', 'set', 'dailyBudgetCeiling=300', 'maxChange=5', ...inSandbox])).stderr).toMatch(
    /dailyBudgetCeiling: .*"USD 1000".*maxChange: no such setting/,
  );
  expect(await json('policy', 'unset', 'dailyBudgetCeiling', ...inSandbox)).toMatchObject({
    version: 2,
    settings: { dailyBudgetCeiling: 'USD 1000' },
  });
  await cli(['freeze', ...inSandbox]);

  expect(await cli(['audit', 'verify'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Sandbox +3 +\d +intact/),
  });
  await query(
    "alter table audit_records disable trigger append_only; update audit_records set data = '{}' where kind = 'freeze.set'",
  );
  expect(await cli(['audit', 'verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Record 3 was edited'),
  });
});
