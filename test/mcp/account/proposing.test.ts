import { afterAll, beforeAll, expect, test } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { MINUTE } from '../../../src/domain/time.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { findProposal } from '../../../src/store/changes/proposals.js';
import {
  type AccountAgent,
  accountAgent,
  actionOn,
  batchOf,
  cite,
  sampleActions,
} from '../../support/account-agent.js';
import type { Target } from '../../support/agent.js';
import { type App, startApp } from '../../support/app.js';
import type { Json } from '../../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let agent: AccountAgent;
let pause: Json;
let upload: Json;
let copy: Json;

const accountIn = (currency: string) =>
  present(
    app.accounts.find((account) => account.currency === currency),
    currency,
  );
const budget = (target: Target, minor: unknown) => actionOn(target, 'adjust_budget', { new_daily_budget_minor: minor });

beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 4 } }, cleanup);
  agent = await accountAgent(app);
  ({ pause, upload, copy } = await sampleActions(app, agent));
}, 120_000);
afterAll(() => cleanup.run());

test('mangled arguments and native ones are one proposal, and the key serves no other', async () => {
  const native = batchOf([budget(await app.campaign('Retargeting'), 9000)], { idempotency_key: 'k' }) as Json;
  const mangled = JSON.stringify(native.actions).replace('9000', '"9000"');
  const first = await agent.call('propose-actions', { ...native, actions: mangled });
  expect(await agent.call('propose-actions', native)).toEqual(first);
  await expect(agent.call('propose-actions', { ...native, rationale: 'Another' })).rejects.toThrow(
    'idempotency_key_reused: That idempotency_key',
  );
});

test('policy blocks an action as it blocks any other change', async () => {
  expect(await agent.propose([budget(await app.campaign('Retargeting'), 90_000)])).toMatchObject({
    status: 'blocked',
    approval_required: false,
    policy: {
      decision: 'blocked',
      reasons: expect.arrayContaining([expect.objectContaining({ code: 'change_too_large' })]),
    },
  });
});

test('a mixed batch lands, and a retry tells where each action stands', async () => {
  const [retargeting, bestsellers] = [await app.campaign('Retargeting'), await app.campaign('Bestsellers')];
  const earlier = (await app.meta.writes()).length;
  const args = batchOf([
    copy,
    budget(retargeting, 8050),
    actionOn(bestsellers, 'set_status', { status: 'active' }),
    actionOn(retargeting, 'set_status', { status: 'paused' }, 'An old test, safe to stop'),
    upload,
  ]);
  const proposal = await agent.call('propose-actions', args);
  expect(proposal.actions[3]).toMatchObject({
    target_entity: { name: await app.meta.field(retargeting.entityId, 'name') },
    warning: expect.stringContaining('another name'),
  });
  expect(JSON.stringify(proposal)).not.toContain('An old test');

  await app.approve(proposal);
  const { status, actionId, actions } = await agent.call('propose-actions', args);
  expect([status, actionId]).toEqual(['landed', proposal.actionId]);
  expect(actions.map(({ state }: Json) => state)).toEqual([
    'verified',
    'verified',
    'no_change',
    'verified',
    'verified',
  ]);
  expect(await app.meta.get(retargeting.entityId, { fields: 'status,daily_budget' })).toMatchObject({
    status: 'PAUSED',
    daily_budget: '8050',
  });
  expect(await app.meta.field(actions[0].result.ad_id, 'status')).toBe('PAUSED');
  const written = (await app.meta.writes()).slice(earlier);
  expect(written.map(({ type }) => type).sort()).toEqual(['ad', 'campaign', 'creative', 'image']);
});

test.for([
  ['JPY', 1],
  ['HUF', 100],
] as const)("a budget in %s has %i minor units to each of Meta's", async ([currency, factor]) => {
  const [holder, target] = [
    await accountAgent(app, accountIn(currency)),
    await app.campaign('Retargeting', accountIn(currency)),
  ];
  const lower = Number(await app.meta.field(target.entityId, 'daily_budget')) - 100;
  if (factor > 1)
    await expect(holder.propose([budget(target, lower * factor + 50)])).rejects.toThrow(/^amount_too_fine/);
  expect((await app.approve(holder.propose([budget(target, lower * factor)]))).status).toBe('landed');
  expect(await app.meta.field(target.entityId, 'daily_budget')).toBe(String(lower));
});

test('in suggest-only mode approval ends it, and the mode stays as it was when proposed', async () => {
  const before = await app.meta.writes();
  await app.setPolicy({ mode: 'suggest' });
  const args = batchOf([pause, copy, upload]);
  const proposal = await agent.call('propose-actions', args);
  await app.setPolicy({ mode: 'ask' });
  await app.approve(proposal);
  await app.clock.idle();
  const now = await agent.call('propose-actions', args);
  expect(now).toMatchObject({
    status: 'suggested',
    execution_mode: 'suggest',
    actions: Array(3).fill({ state: 'suggested' }),
  });
  expect(await app.meta.writes()).toEqual(before);
});

test('an expired batch is prepared again with its actions and evidence', async () => {
  const own = actionOn(await app.campaign('Newsletter'), 'set_status', { status: 'paused' });
  const args = batchOf([copy, own], cite('get-creative-library', 'ready', { action_index: 0 }));
  const expired = await agent.call('propose-actions', args);
  await app.clock.advance(31 * MINUTE);
  await (await app.signIn()).submit(`${expired.approvalUrl}/prepare-again`);
  const { status, prepared_again_as: actionId } = await agent.call('propose-actions', args);
  expect(status).toBe('expired');
  const { plan } = present(await findProposal(app.deps.db, actionId), 'successor');
  expect(plan.request).toMatchObject({
    provenance: expired.evidence_provenance,
    actions: [{ index: 0 }, { index: 1 }],
  });
  expect((await app.approve(app.agent.status({ actionId }))).preview.rowsByState).toEqual({ verified: 2 });
});

test('a block for want of figures names no tool that the token lacks', async () => {
  // Its own, since days go by.
  const app = await startApp();
  const agent = await accountAgent(app);
  const target = await app.campaign('Retargeting');
  await app.stopWorker();
  app.clock.advanceWithoutTimers(4 * 24 * 3_600_000);
  const { policy } = await agent.propose([budget(target, 90_000)]);
  expect(JSON.stringify(policy)).toContain('has no recent figures');
  expect(JSON.stringify(policy)).not.toContain('meta_sync');
});
