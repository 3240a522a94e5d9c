import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/domain/time.js';
import { proposalWorkflowId, wakeSignal } from '../../src/workflows/names.js';
import { startApp } from '../support/app.js';

test('a budget change goes from proposal to landed, and is undone', async () => {
  const { agent, meta, campaign, approve } = await startApp();
  const target = await campaign('Retargeting');

  const proposal = await agent.shiftBudget(target, 20);
  expect(proposal).toMatchObject({
    status: 'awaiting_approval',
    approvalUrl: expect.stringContaining(`/actions/${proposal.actionId}`),
  });
  expect(Date.parse(proposal.expiresAt) - Date.parse(proposal.createdAt)).toBe(30 * MINUTE);
  expect(proposal.preview.rows[0]?.changes).toEqual([{ field: 'dailyBudget', before: 100, after: 120 }]);
  expect(proposal.preview.dailySpend).toEqual([{ currency: 'USD', before: 100, after: 120, change: 20 }]);
  expect(await meta.writes()).toEqual([]);

  expect(await approve(proposal)).toMatchObject({ status: 'landed', undoAvailable: true, planHash: proposal.planHash });
  expect(await meta.writes()).toMatchObject([{ id: target.entityId, params: { daily_budget: '12000' } }]);
  const { campaigns } = await agent.call('campaigns_structure', {
    accountId: target.accountId,
    campaignId: target.entityId,
  });
  expect(campaigns[0].dailyBudget).toBe(120);

  const undo = await agent.call('actions_undo', { actionId: proposal.actionId });
  expect(undo.status).toBe('awaiting_approval');
  expect(await meta.field(target.entityId, 'daily_budget')).toBe('12000');
  expect((await approve(undo)).status).toBe('landed');
  expect(await meta.field(target.entityId, 'daily_budget')).toBe('10000');
  expect(await agent.status(proposal)).toMatchObject({ status: 'reverted', undoAvailable: false });
  expect(await meta.writes()).toHaveLength(2);
});

test('an agent can wait in one call for a proposal to be decided and applied', async () => {
  const app = await startApp();
  const { agent } = app;
  const [approved, declined] = [
    await agent.shiftBudget(await app.campaign('Retargeting'), -10),
    await agent.shiftBudget(await app.campaign('Prospecting'), -10),
  ];
  const outcomes = Promise.all([agent.status(approved, 20), agent.status(declined, 20)]);
  expect((await agent.status(approved, 1)).status).toBe('awaiting_approval');

  await app.decide(approved);
  await app.decide(declined, { decision: 'decline' });
  expect(await outcomes).toMatchObject([
    { status: 'landed', preview: { rows: [{ state: 'verified' }] } },
    { status: 'declined' },
  ]);
  await expect(agent.call('jobs_status', { waitSeconds: 1 })).rejects.toThrow('invalid_filter: waitSeconds');
});

test('campaigns, ad sets and ads can each be paused and resumed', async () => {
  const { agent, meta, campaign, adSet, ad, approve } = await startApp();
  for (const target of [await campaign('Bestsellers'), await adSet('Lookalike'), await ad('Readers')]) {
    expect((await approve(agent.propose('campaigns_pause', target))).status).toBe('landed');
    expect(await meta.field(target.entityId, 'status')).toBe('PAUSED');
    expect((await approve(agent.propose('campaigns_set_status', { ...target, status: 'ACTIVE' }))).status).toBe(
      'landed',
    );
    expect(await meta.field(target.entityId, 'status')).toBe('ACTIVE');
  }
});

test('nothing is written after a decline, and it cannot then be approved', async () => {
  const { agent, meta, campaign, decide, clock } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);

  expect(await decide(proposal, { decision: 'decline' })).toEqual({ status: 200, body: { status: 'declined' } });
  expect((await decide(proposal)).status).toBe(409);
  expect(await clock.idle()).toEqual([]);
  expect(await meta.writes()).toEqual([]);
});

test('a proposal expires after 30 minutes, on its own timer', async () => {
  const { agent, meta, campaign, decide, clock, temporal } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);

  await clock.advance(29 * MINUTE);
  expect((await agent.status(proposal)).status).toBe('awaiting_approval');
  await clock.advance(MINUTE);
  expect(await temporal.workflow.getHandle(proposalWorkflowId(proposal.actionId)).result()).toBe('expired');
  expect((await decide(proposal)).status).toBe(409);
  expect(await meta.writes()).toEqual([]);
});

test('an approval after the expiry loses, even when the timer is late', async () => {
  const { agent, meta, campaign, decide, clock } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);
  await clock.idle();

  clock.advanceWithoutTimers(30 * MINUTE);
  expect((await agent.status(proposal)).status).toBe('expired');
  expect((await decide(proposal)).status).toBe(409);
  expect(await meta.writes()).toEqual([]);
});

test('approval racing expiry has exactly one winner', async () => {
  const { agent, meta, ad, decide, clock, temporal } = await startApp();
  const target = await ad('Readers');
  let status = 'ACTIVE';
  let wins = 0;
  for (const marginMs of [-5, 0, 2, 4, 6, 8, 12, 16, 24, 2000]) {
    const proposal = await agent.propose('campaigns_set_status', {
      ...target,
      status: status === 'ACTIVE' ? 'PAUSED' : 'ACTIVE',
    });
    await clock.idle();
    clock.advanceWithoutTimers(Date.parse(proposal.expiresAt) - clock.now().getTime() - marginMs);
    // The wake makes the workflow check for expiry at the same moment as the approval arrives.
    const workflow = temporal.workflow.getHandle(proposalWorkflowId(proposal.actionId));
    const [reply] = await Promise.all([decide(proposal), workflow.signal(wakeSignal).catch(() => {})]);

    expect([reply.status, (await agent.finished(proposal)).status]).toBeOneOf([
      [200, 'landed'],
      [409, 'expired'],
    ]);
    if (reply.status === 200) wins++;
    expect(await meta.writes()).toHaveLength(wins);
    status = await meta.field(target.entityId, 'status');
  }
  expect(wins).toBeGreaterThan(0);
  expect(wins).toBeLessThan(10);
});

test('nothing is written when the entity changed on the platform after the proposal', async () => {
  const { agent, meta, campaign, approve } = await startApp();
  const target = await campaign('Retargeting');
  const proposal = await agent.shiftBudget(target, 20);
  await meta.post(target.entityId, { daily_budget: 9000 });

  const outcome = await approve(proposal);
  expect(outcome.status).toBe('blocked');
  expect(outcome.reasons).toMatchObject([
    { code: 'drift', message: expect.stringContaining('USD 90.00, not USD 100.00') },
  ]);
  expect(await meta.writes()).toHaveLength(1);
});

test('resuming a campaign is blocked when one of its ad sets was raised in the meantime', async () => {
  const { agent, meta, campaign, adSet, approve } = await startApp();
  const target = await campaign('Bestsellers');
  const child = await adSet('Backpacks');
  await meta.post(target.entityId, { status: 'PAUSED' });
  const proposal = await agent.propose('campaigns_set_status', { ...target, status: 'ACTIVE' });
  expect(proposal.preview.dailySpend[0]?.change).toBe(140);
  await meta.post(child.entityId, { daily_budget: 500_000 });

  expect((await approve(proposal)).reasons).toMatchObject([{ code: 'drift' }]);
  expect(await meta.field(target.entityId, 'status')).toBe('PAUSED');
});

test('many approvals at once write once', async () => {
  const { agent, meta, campaign, decide, clock } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);

  const replies = await Promise.all(Array.from({ length: 8 }, () => decide(proposal)));
  expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(200));
  expect((await agent.finished(proposal)).status).toBe('landed');
  await clock.idle();
  expect(await meta.writes()).toHaveLength(1);
});

test('of two approved proposals for one budget, the second finds that it has moved', async () => {
  const { agent, meta, campaign, approve } = await startApp({ sandbox: { latencyMs: 30 } });
  const target = await campaign('Retargeting');
  const proposals = [await agent.shiftBudget(target, 10), await agent.shiftBudget(target, -20)];

  const outcomes = await Promise.all(proposals.map((proposal) => approve(proposal)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['blocked', 'landed']);
  expect(await meta.writes()).toHaveLength(1);
});

test('a signal sent straight to Temporal approves nothing', async () => {
  const { agent, meta, campaign, clock, temporal } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);
  const handle = temporal.workflow.getHandle(proposalWorkflowId(proposal.actionId));

  for (const name of [wakeSignal.name, 'approve'])
    await handle.signal(name, { decision: 'approve', planHash: proposal.planHash });
  await clock.idle();
  expect((await agent.status(proposal)).status).toBe('awaiting_approval');
  expect(await meta.writes()).toEqual([]);
});

test('a plan that was edited in the database after approval is not applied', async () => {
  const { agent, meta, campaign, decide, deps, stopWorker, runWorker } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);
  await stopWorker();
  await decide(proposal);
  const { plan } = await deps.db.selectFrom('proposals').select('plan').executeTakeFirstOrThrow();
  await deps.db
    .updateTable('proposals')
    .set({ plan: JSON.stringify(plan).replaceAll('120000000', '129000000') })
    .execute();
  await runWorker();

  expect((await agent.finished(proposal)).reasons).toMatchObject([{ code: 'not_approved' }]);
  expect(await meta.writes()).toEqual([]);
});

test('results are observed after 1, 3 and 7 days, against as many days before', async () => {
  const { agent, meta, campaign, approve, clock } = await startApp();
  const target = await campaign('Retargeting');
  const proposal = await approve(agent.shiftBudget(target, -30));
  const statuses = async () => (await agent.status(proposal)).observations.map(({ status }) => status);
  expect(await statuses()).toEqual(['pending', 'pending', 'pending']);

  // The mirror is behind at each due time, so the observation asks for a sync and looks again a minute later.
  const pass = async (days: number) => {
    await clock.advance(days * DAY);
    await clock.advance(5 * MINUTE);
  };
  await pass(1);
  expect(await statuses()).toEqual(['measured', 'pending', 'pending']);
  await pass(2);
  await clock.advance(10 * MINUTE);
  expect(await statuses()).toEqual(['measured', 'measured', 'pending']);
  await pass(4);
  await clock.advance(30 * MINUTE);

  const { actions } = await agent.call('actions_recent');
  const week = actions[0].preview.rows[0].observed.find(({ days }: { days: number }) => days === 7);
  for (const side of [week.before, week.after]) {
    const [truth] = await meta.list(`${target.entityId}/insights`, 'spend', {
      time_range: { since: side.from, until: side.to },
    });
    expect(side.spend).toBe(Number(truth.spend));
    expect((Date.parse(side.to) - Date.parse(side.from)) / DAY).toBe(6);
  }
  expect(week.after.spend).toBeLessThan(week.before.spend);
  expect(await clock.idle()).toEqual([]);
});

test('a change that was undone is not observed', async () => {
  const { agent, campaign, approve, clock } = await startApp();
  const proposal = await approve(agent.shiftBudget(await campaign('Retargeting'), -30));
  await approve(agent.call('actions_undo', { actionId: proposal.actionId }));

  await clock.advance(DAY);
  expect((await agent.status(proposal)).observations[0]).toMatchObject({ status: 'skipped' });
});
