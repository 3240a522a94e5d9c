import { describe, expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { HOUR, MINUTE } from '../../src/domain/time.js';
import { advanceRun } from '../../src/services/automations/run.js';
import { setFreeze } from '../../src/services/changes/freeze.js';
import { holdAfterRestore, resumeAfterRestore } from '../../src/services/installation/restore-hold.js';
import { revokeGrant } from '../../src/store/access/credentials.js';
import { addChannel } from '../channels/rig.js';
import { decideByHook } from '../support/agent.js';
import { startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import {
  define,
  finished,
  fromTemplate,
  PATIENCE,
  pausing,
  proposalOf,
  readSource,
  run,
  SPENDERS,
  save,
  setEnabled,
} from './rig.js';

const idsIn = ({ preview }: Json) => preview.rows.map(({ entityId }: Json) => entityId);
const RULE = { sources: [SPENDERS], steps: [pausing()] };

describe('a run', () => {
  test('keeps to its cap, its cooldown and policy, across automations', async () => {
    const { agent, setPolicy, approve, clock, sync } = await startApp();
    const ids = (await readSource(agent, SPENDERS)).rows.map(({ entityId }: Json) => entityId);
    await setPolicy({ protectedEntities: [ids[0]] });
    const rule = await define(agent, { ...RULE, steps: [pausing({ maxChanges: 2 })] });
    const first = await run(agent, rule);
    expect(idsIn(await proposalOf(agent, first))).toEqual(ids.slice(1, 3));
    expect(first.steps[0]).toMatchObject({
      detail: expect.stringContaining(`Over the cap of 2 a run: ${ids.length - 3}.`),
      leftOut: [expect.stringContaining('protected')],
    });
    expect(idsIn(await proposalOf(agent, await run(agent, await define(agent, RULE))))).toEqual([ids[3]]);

    await approve(proposalOf(agent, first));
    const paused = { ...SPENDERS, status: 'paused' };
    const reviver = await define(agent, { sources: [paused], steps: [pausing({ change: 'resume' })] });
    expect((await run(agent, reviver)).detail).toContain('In cooldown: 2.');
    await clock.advance(25 * HOUR);
    await sync();
    expect(ids.slice(1, 3)).toContain(idsIn(await proposalOf(agent, await run(agent, reviver)))[0]);
  });

  test('moves a budget as far as its limit, obeys a freeze and gates, and leaves alone what a person has just set', async () => {
    const app = await startApp();
    const { agent, meta } = app;
    const named = (value: string) => [
      { ...SPENDERS, level: 'budget', conditions: [{ field: 'name', op: 'contains', value }] },
    ];
    const raise = pausing({ change: 'budget', percent: 20, limit: 110 });
    const rule = await define(agent, { sources: named('Retargeting'), steps: [raise] });
    await agent.call('accounts_freeze', { reason: 'A test' });
    expect(await run(agent, rule)).toMatchObject({
      status: 'partial',
      actionIds: [],
      steps: [{ status: 'blocked', leftOut: [expect.stringContaining('frozen')] }],
    });
    await setFreeze(app.deps, { workspaceId: app.workspace.id, accountIds: null, frozen: false, actor: 'operator' });
    await holdAfterRestore(app.deps, 'operator');
    expect(await run(agent, rule)).toMatchObject({
      status: 'blocked',
      steps: [],
      detail: expect.stringContaining('restored'),
    });
    await resumeAfterRestore(app.deps);

    const gated = await define(agent, {
      sources: [...named('Retargeting'), { id: 'shop', type: 'store' }],
      steps: [{ ...raise, unless: ['shop'] }],
    });
    expect((await run(agent, gated)).detail).toContain('"shop" could not be checked in full.');
    await app.approve(proposalOf(agent, await run(agent, rule)));
    expect(await meta.field((await app.campaign('Retargeting')).entityId, 'daily_budget')).toBe('11000');

    await app.approve(agent.shiftBudget(await app.campaign('Guides'), -10));
    expect((await run(agent, await save(agent, rule, { sources: named('Guides'), steps: [raise] }))).detail).toContain(
      'In cooldown: 1.',
    );

    const revertAt = new Date(Number(app.clock.now()) + 100 * HOUR).toISOString();
    const rows = [{ ...(await app.campaign('Prospecting')), dailyBudget: 210 }];
    await app.approve(agent.propose('changes_propose', { rows, revertAt }));
    await app.clock.advance(2 * HOUR);
    const cut = pausing({ change: 'budget', percent: -10, cooldownHours: 1 });
    const sources = [{ ...SPENDERS, level: 'budget', conditions: [{ field: 'dailyBudget', op: '=', value: 210 }] }];
    expect((await run(agent, await save(agent, rule, { sources, steps: [cut] }))).detail).toContain('In cooldown: 1.');
  });

  test('proposes once and tells once, however often its activity repeats, and waits out a failing platform', async () => {
    const app = await startApp();
    const { agent, deps, meta } = app;
    const { channelId, titles } = await addChannel(app, 'discord');
    const { automationId } = await define(agent, {
      ...RULE,
      steps: [pausing(), { type: 'message', channelId, always: true }],
    });
    await app.stopWorker();
    const { jobId } = await agent.call('workflows_run', { automationId });
    const advance = () => advanceRun(deps, jobId, new AbortController().signal);
    await meta.inject({ kind: 'transient', method: 'GET', times: 100 });
    expect(await advance()).toBeGreaterThan(0);
    await meta.clearFaults();
    app.clock.advanceWithoutTimers(2 * MINUTE);
    await Promise.all([advance(), advance(), advance()]);
    await app.runWorker();
    expect(await finished(agent, jobId)).toMatchObject({
      status: 'succeeded',
      steps: [{ status: 'done' }, { status: 'done' }],
    });
    expect(await advance()).toBeNull();
    expect((await agent.call('jobs_status', { kind: 'action' })).jobs).toHaveLength(1);
    await expect.poll(titles, PATIENCE).toEqual(['A rule']);
    expect(
      await deps.db.selectFrom('channelMessages').select('id').where('key', 'like', 'run:%').execute(),
    ).toHaveLength(1);
    expect((await agent.call('jobs_status', { kind: 'background', id: jobId })).status).toBe('succeeded');

    await agent.call('channels_manage', { operation: 'delete', channelId });
    expect(await run(agent, { automationId })).toMatchObject({
      status: 'partial',
      steps: [{ status: 'done' }, { status: 'failed', detail: expect.stringContaining('no such channel') }],
    });
  });
});

test('an automation has the authority that its author has now, lends it to nobody, and tells of its loss', async () => {
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const { agent, account, deps } = app;
  const other = present(app.accounts[1], 'second account');
  const [author, clerk, limited] = [
    await app.addMember('admin'),
    await app.addMember('admin', { scopes: ['read', 'workflows:manage'] }),
    await app.addMember('admin', { accountIds: [account.id] }),
  ];
  const rule = await setEnabled(author.agent, await define(author.agent, RULE));
  const { automationId } = rule;

  for (const borrow of [
    () => run(clerk.agent, rule),
    () => save(clerk.agent, rule, RULE),
    () => setEnabled(clerk.agent, rule),
    () => fromTemplate(clerk.agent, 'stop_loss'),
  ])
    await expect(borrow()).rejects.toThrow('needs the scope actions:prepare');
  expect((await setEnabled(clerk.agent, rule, false)).enabled).toBe(false);

  // Whoever starts it, the proposal is its author's.
  const started = await run(agent, rule);
  const proposal = await proposalOf(agent, started);
  expect((await app.decide(proposal)).status).toBe(403);
  expect((await decideByHook(author.hook, proposal)).status).toBe(200);

  expect((await limited.agent.call('workflows_list')).automations).toEqual([]);
  await expect(limited.agent.call('jobs_status', { id: started.id })).rejects.toThrow('not_found');
  expect((await fromTemplate(limited.agent, 'daily_digest')).definition.accountIds).toEqual([account.id]);

  await author.setRole('admin', [other.id]);
  const { rows } = (await run(agent, rule)).sources[0];
  expect(new Set(rows.map(({ accountId }: Json) => accountId))).toEqual(new Set([other.id]));

  const [own, alerts, deaf, outsider] = [
    await addChannel(app, 'slack', { notices: [] }),
    await addChannel(app, 'discord', { notices: ['alerts'] }),
    await addChannel(app, 'slack', { notices: ['approvals'] }),
    await addChannel(app, 'slack', { notices: ['alerts'] }, limited.agent),
  ];
  await author.setRole('admin', null);
  await save(author.agent, rule, { ...RULE, steps: [pausing(), { type: 'message', channelId: own.channelId }] });
  await app.stopWorker();
  async function demoteDuringRun(): Promise<string> {
    await author.setRole('admin', null);
    const { jobId } = await agent.call('workflows_run', { automationId });
    await author.setRole('member', null);
    return jobId;
  }
  await advanceRun(deps, await demoteDuringRun(), new AbortController().signal);
  const jobId = await demoteDuringRun();
  await app.runWorker();
  expect(await finished(agent, jobId)).toMatchObject({
    status: 'blocked',
    steps: [],
    detail: expect.stringContaining('owner or admin'),
  });
  for (const { titles } of [own, alerts]) await expect.poll(titles, PATIENCE).toContain('A rule has stopped');
  expect(JSON.stringify(await own.received())).toContain('no longer has the role of owner or admin');
  const notices = async ({ listed }: typeof own) =>
    (await listed(agent)).deliveries.filter(({ title }: Json) => title.endsWith('has stopped')).length;
  expect(await Promise.all([own, alerts, deaf, outsider].map(notices))).toEqual([1, 1, 0, 0]);

  await author.setRole('admin', null);
  await revokeGrant(deps.db, 'credentials', author.keyId, app.clock.now());
  await expect(setEnabled(agent, rule)).rejects.toThrow('credential_revoked');
  expect((await agent.call('workflows_list', { automationId })).automations[0].problems).toEqual([
    expect.stringContaining('revoked'),
  ]);

  await save(agent, rule, { ...RULE, accountIds: [account.id] });
  expect((await app.approve(proposalOf(agent, await run(agent, rule)))).status).toBe('landed');
  const seen = await limited.agent.call('workflows_list', { automationId });
  expect([seen.revisions.length, seen.runs.length]).toEqual([1, 1]);
});
