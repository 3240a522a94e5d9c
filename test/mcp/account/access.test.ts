import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { ACCOUNT_TOOLS } from '../../../src/mcp/tools/account-catalogue.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { createWorkspace } from '../../../src/services/access/people.js';
import { connectProvider } from '../../../src/services/integrations/connect.js';
import { updateAccounts } from '../../../src/store/access/accounts.js';
import { revokeGrant } from '../../../src/store/access/credentials.js';
import { getWorkspace, updateWorkspace } from '../../../src/store/access/workspaces.js';
import { HERO } from '../../launcher/rig.js';
import {
  type AccountAgent,
  accountAgent,
  actionOn,
  batchOf,
  copyOf,
  stagedAction,
  uploadOf,
} from '../../support/account-agent.js';
import type { Target } from '../../support/agent.js';
import { type App, startApp } from '../../support/app.js';
import { pngOf } from '../../support/images.js';
import type { Json } from '../../support/meta.js';

/** What an account holds, by id. */
interface Holdings {
  campaign: Target;
  ad: Target;
  image: string;
  video: string;
  upload: Json;
  batch: string;
}

/** The ad's id stands for its ad set's too, so the gate stays closed and the batch can be called on again. */
const draftOf = ({ entityId }: Pick<Target, 'entityId'>) => ({
  ...{ source_adset_id: entityId, source_ad_id: entityId },
  ...{ mode: 'add_to_adset', items: [{ drive_link: HERO }] },
});

/** For each tool that takes ids: calls in which exactly one id comes from `other`, and the rest from `own`. */
const CALLS: Record<string, (own: Holdings, other: Holdings) => object[]> = {
  launcher_draft_batch: (_own, other) => [draftOf(other.ad)],
  launcher_batch_status: (_own, other) => [{ batch_id: other.batch }],
  launcher_preview_batch: (_own, other) => [{ batch_id: other.batch }],
  launcher_execute_batch: (_own, other) => [{ batch_id: other.batch }],
  'upload-asset': () => [uploadOf()],
  'duplicate-ad-with-creative': (own, other) => [
    copyOf(other.ad, own.image),
    copyOf(own.ad, other.image),
    copyOf(own.ad, other.video),
  ],
  'propose-actions': (own, other) => [
    batchOf([actionOn(other.campaign, 'set_status', { status: 'paused' })]),
    batchOf([actionOn(other.ad, 'duplicate_ad_with_creative', { asset_id: own.image, status: 'paused' })]),
    batchOf([{ ...own.upload, target_entity: other.upload.target_entity }]),
    batchOf([{ ...own.upload, params: other.upload.params }]),
  ],
};
const callsOf = (name: string, other = own) => CALLS[name]?.(own, other) ?? [{}];

const cleanup = new Cleanup();
let app: App;
let tokens: Record<'read' | 'write' | 'admin' | 'revoked' | 'disabled', AccountAgent>;
let own: Holdings;
let others: Record<'account' | 'workspace' | 'nobody', Holdings>;

async function holdingsOf(account: App['account']): Promise<Holdings> {
  const act = account.externalId;
  const [[ad], [video]] = [await app.meta.list(`${act}/ads`, 'id'), await app.meta.list(`${act}/advideos`, 'id')];
  const [image]: Json[] = Object.values(
    (await app.meta.post(`${act}/adimages`, { bytes: pngOf().toString('base64') })).images,
  );
  const holder = await accountAgent(app, account);
  return {
    batch: (await holder.call('launcher_draft_batch', draftOf({ entityId: ad.id }))).batch_id,
    campaign: await app.campaign('Guides', account),
    ad: { accountId: account.id, entityType: 'ad', entityId: ad.id },
    image: `image:${image.hash}`,
    video: `video:${video.id}`,
    upload: stagedAction(await holder.call('upload-asset', uploadOf())),
  };
}

beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 3 } }, cleanup);
  const { deps } = app;
  const [, second, third] = app.accounts;
  const { id } = await createWorkspace(deps, app.auth, 'Elsewhere', 'elsewhere@example.com');
  const access = { secret: { accessToken: 'sandbox' }, baseUrl: null };
  const { accounts } = await connectProvider(deps, {
    workspace: await getWorkspace(deps.db, id),
    platform: 'meta',
    access,
  });
  own = await holdingsOf(app.account);
  const nothing = { entityId: '404404404404' };
  others = {
    account: await holdingsOf(present(second, 'second account')),
    workspace: await holdingsOf(present(accounts[2], "another workspace's account")),
    nobody: {
      batch: '0'.repeat(26),
      ...{ campaign: { ...own.campaign, ...nothing }, ad: { ...own.ad, ...nothing } },
      ...{ image: `image:${'4'.repeat(32)}`, video: 'video:404404404404' },
      upload: {
        target_entity: { type: 'ad_account', id: 'act_404404404' },
        params: { ...own.upload.params, staged_asset_id: randomUUID() },
      },
    },
  };
  tokens = {
    read: await accountAgent(app, app.account, 'read'),
    write: await accountAgent(app, app.account, 'write'),
    admin: await accountAgent(app, app.account, 'admin'),
    revoked: await accountAgent(app, app.account, 'admin'),
    disabled: await accountAgent(app, third, 'admin'),
  };
  await revokeGrant(deps.db, 'credentials', tokens.revoked.id, app.clock.now());
  await updateAccounts(deps.db, [present(third, 'third account').id], { enabled: false });
}, 120_000);
afterAll(() => cleanup.run());

const READS = [
  'get_account_state',
  'get_signal_health',
  'get_performance',
  'get-creative-library',
  'launcher_batch_status',
];

async function outcome(holder: Pick<AccountAgent, 'raw'>, name: string, args = callsOf(name)[0]): Promise<string> {
  const { status, body, error } = await holder.raw(name, args);
  return body.result ? (error?.code ?? 'ok') : `${status} ${body.error}`;
}

describe.for(ACCOUNT_TOOLS.map(({ name }) => name))('%s', (name) => {
  test('is open to the tiers that have its scopes, and to no other credential', async () => {
    for (const args of callsOf(name)) {
      expect(await outcome(tokens.write, name, args)).toBe('ok');
      expect(await outcome(tokens.admin, name, args)).toBe('ok');
      expect(await outcome(tokens.read, name, args)).toBe(READS.includes(name) ? 'ok' : '403 insufficient_scope');
    }
    expect(await outcome(tokens.revoked, name)).toBe('401 invalid_token');
    const takesBatch = 'batch_id' in (callsOf(name)[0] ?? {});
    expect(await outcome(tokens.disabled, name)).toBe(takesBatch ? 'batch_not_found' : 'account_not_accessible');
    // A workspace connection has the launcher too, with its arguments inside `input`.
    expect(await outcome(app.agent, name)).toBe(
      name.startsWith('launcher') ? '400 invalid_arguments' : '400 unknown_tool',
    );
  });

  test('takes no account or workspace id, and no envelope', async () => {
    const [args] = callsOf(name);
    for (const extra of ['account_id', 'workspace_id', 'accountIds', 'input'])
      expect(await outcome(tokens.admin, name, { ...args, [extra]: others.account.ad.accountId })).toBe(
        '400 invalid_arguments',
      );
  });

  test("answers for another account's or workspace's ids as for ids that do not exist", async () => {
    async function answers(other: Holdings) {
      const all = [];
      for (const args of callsOf(name, other)) {
        const { body, error } = await tokens.admin.raw(name, args);
        const text = JSON.stringify(body.result);
        for (const account of app.accounts.slice(1))
          expect(text).not.toMatch(new RegExp(`${account.id}|${account.name}`));
        all.push(error && `${error.code} ${error.message.replace(/\b([\da-f]{9,}|\w{26})\b/g, '<id>')}`);
      }
      return all;
    }
    const unknown = await answers(others.nobody);
    if (unknown.length > 1) expect(unknown).not.toContain(undefined);
    expect(await answers(others.account)).toEqual(unknown);
    expect(await answers(others.workspace)).toEqual(unknown);
  });
});

test('each tier lists the tools that it may call, with flat and portable schemas', async () => {
  const listed = async (holder: AccountAgent) => (await holder.client.listTools()).tools;
  const tools = await listed(tokens.write);
  expect(tools.map(({ name }) => name)).toEqual(ACCOUNT_TOOLS.map(({ name }) => name));
  expect(tools).toHaveLength(12);
  expect(await listed(tokens.admin)).toEqual(tools);
  expect(await listed(tokens.read)).toEqual(tools.filter(({ name }) => READS.includes(name)));
  for (const { name, description, inputSchema, annotations } of tools) {
    expect(name).toMatch(/^[\w-]{1,64}$/);
    expect(description?.length).toBeLessThan(500);
    expect(inputSchema.properties).not.toHaveProperty('input');
    JSON.stringify(inputSchema, (key, value) => {
      expect(['$ref', 'anyOf', 'oneOf', 'allOf']).not.toContain(key);
      if (value?.type === 'array') expect(value.items).toBeDefined();
      return value;
    });
    expect(annotations).toMatchObject({
      readOnlyHint: READS.includes(name),
      idempotentHint: true,
      destructiveHint: false,
    });
  }
  expect(tools.find(({ name }) => name === 'get-creative-library')?.annotations?.openWorldHint).toBe(true);
  expect(tokens.read.client.getInstructions()).toContain('get_account_state');
});

test("get_account_state gives the token's permissions, and a destination only to the account that has it", async () => {
  const { account, workspace, meta } = app;
  const state = await tokens.read.call('get_account_state');
  const { pixelId } = await meta.assets(account.externalId);
  expect(state).toEqual({
    agent: { id: tokens.read.id, name: 'read token', permissions: ['ad-account.read', 'creative.read'] },
    scope: {
      workspace_id: workspace.id,
      account_id: account.id,
      destination_id: state.signal.destination.id,
      dataset_id: pixelId,
    },
    ad_account: {
      id: account.id,
      external_id: account.externalId,
      name: 'Demo store US',
      platform: 'meta',
      currency: 'USD',
      timezone: await meta.field(account.externalId, 'timezone_name'),
      status: 'active',
    },
    workspace: { id: workspace.id, name: 'Sandbox' },
    connection: { status: 'active', expires_at: null },
    signal: expect.objectContaining({ status: 'active', collection_domain: expect.any(String) }),
    capabilities: { signal_health: true, verified_performance: true, marketing_api_reads: false, writes: false },
    generated_at: expect.any(String),
    sandbox: true,
  });
  expect(await (await accountAgent(app, app.accounts[1])).call('get_account_state')).toMatchObject({
    agent: { permissions: ['ad-account.read', 'creative.read', 'signals.verify', 'actions.propose', 'creative.write'] },
    scope: { destination_id: null, dataset_id: null },
    capabilities: { verified_performance: false },
  });
});

test('the Signals tools answer from what is stored, and ask Meta nothing', async () => {
  await app.stopWorker();
  onTestFinished(async () => void (await app.runWorker()));
  const { requests } = await app.meta.state();
  expect(await tokens.read.call('get_signal_health')).toMatchObject({
    marketing_api_called: false,
    performance: { period: { days: 7 } },
  });
  expect(await tokens.read.call('get_performance', { days: '30' })).toMatchObject({
    period: { days: 30 },
    data_source: 'stored_reconciliation_reports',
  });
  for (const days of [0, 91, '7 days'])
    await expect(tokens.read.call('get_performance', { days })).rejects.toThrow(/invalid_arguments.*days/);
  await tokens.write.call('verify_signal_ingestion');
  expect(await tokens.write.call('verify_signal_ingestion')).toEqual({
    event_id: 'signal_verification',
    duplicate: true,
    sandbox: true,
  });
  expect((await app.meta.state()).requests).toBe(requests);
});

test('a workspace without a Signal cannot verify one, and one in preview takes no proposal', async () => {
  const account = await app.deps.db
    .selectFrom('adAccounts')
    .selectAll()
    .where('id', '=', others.workspace.ad.accountId)
    .executeTakeFirstOrThrow();
  const holder = await accountAgent(app, account);
  expect(await outcome(holder, 'verify_signal_ingestion')).toBe('no_active_signal');
  await updateWorkspace(app.deps.db, account.workspaceId, { plan: 'preview' });
  onTestFinished(() => updateWorkspace(app.deps.db, account.workspaceId, { plan: 'active' }));
  expect(await outcome(holder, 'upload-asset')).toBe('plan_inactive');
});
