import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import { holdAfterRestore, resumeAfterRestore } from '../../src/services/installation/restore-hold.js';
import { revokeGrant } from '../../src/store/access/credentials.js';
import { updateWorkspace } from '../../src/store/access/workspaces.js';
import { decideByHook } from '../support/agent.js';
import { startApp } from '../support/app.js';
import { draftInput } from '../support/drafts.js';

const codesOf = ({ status, reasons }: ProposalSummary) => [status, ...reasons.map(({ code }) => code)];

test('a change of over 30% is blocked, and cannot be approved', async () => {
  const { agent, campaign, decide, meta } = await startApp();
  const target = await campaign('Retargeting');
  const proposal = await agent.shiftBudget(target, 31);

  expect(codesOf(proposal)).toEqual(['blocked', 'change_too_large']);
  expect(codesOf(await agent.shiftBudget(target, -31))).toEqual(['blocked', 'change_too_large']);
  expect((await decide(proposal)).status).toBe(409);
  expect(await meta.writes()).toEqual([]);
});

test('an increase needs recent spend and results; a decrease does not', async () => {
  const { agent, campaign, clock } = await startApp();
  const [unproven, paused, proven] = [
    await campaign('Test - No sales'),
    await campaign('Spring launch'),
    await campaign('Retargeting'),
  ];

  expect(codesOf(await agent.shiftBudget(unproven, 10))).toEqual(['blocked', 'no_measured_results']);
  expect(codesOf(await agent.shiftBudget(paused, 10))).toEqual(['blocked', 'no_measured_results']);
  expect(codesOf(await agent.shiftBudget(unproven, -10))).toEqual(['awaiting_approval']);
  await clock.advance(96 * HOUR);
  expect((await agent.shiftBudget(proven, 10)).reasons[0]?.message).toContain('has no recent figures');
});

test('three raises of 30% cannot slip through, until the window has passed', async () => {
  const { agent, campaign, approve, clock } = await startApp();
  const target = await campaign('Retargeting');
  await approve(agent.shiftBudget(target, 30));
  await approve(agent.shiftBudget(target, 30));

  expect(codesOf(await agent.shiftBudget(target, 30))).toEqual(['blocked', 'entity_increase_limit']);
  await clock.advance(25 * HOUR);
  expect(codesOf(await agent.shiftBudget(target, 30))).toEqual(['awaiting_approval']);
});

test('ten raises proposed at once share one allowance, which declining and expiry give back', async () => {
  const app = await startApp();
  const target = await app.campaign('Retargeting');
  const agents = [];
  for (let count = 0; count < 10; count++) agents.push((await app.addMember('admin')).agent);
  await app.setPolicy({ approver: 'any_admin' });

  const open = (await Promise.all(agents.map((agent) => agent.shiftBudget(target, 30)))).filter(
    ({ status }) => status === 'awaiting_approval',
  );
  expect(open).toHaveLength(2);
  await app.decide(open[0] as ProposalSummary, { decision: 'decline' });
  expect((await app.agent.shiftBudget(target, 30)).status).toBe('awaiting_approval');
  expect((await app.agent.shiftBudget(target, 30)).status).toBe('blocked');
  await app.clock.idle();
  app.clock.advanceWithoutTimers(31 * MINUTE);
  expect((await app.agent.shiftBudget(target, 30)).status).toBe('awaiting_approval');
});

test('raises across an account add up, and a pending decrease earns nothing until it has landed', async () => {
  const { agent, campaign, approve, setPolicy } = await startApp();
  await setPolicy({ accountIncreasePercent: 0, accountIncreaseAllowance: 'USD 70' });
  const [broad, retargeting] = [await campaign('Prospecting'), await campaign('Retargeting')];
  expect(codesOf(await agent.shiftBudget(broad, 30))).toEqual(['awaiting_approval']);

  const pause = await agent.propose('campaigns_pause', await campaign('Guides'));
  expect(codesOf(await agent.shiftBudget(retargeting, 30))).toEqual(['blocked', 'account_increase_limit']);
  await approve(pause);
  expect(codesOf(await agent.shiftBudget(retargeting, 30))).toEqual(['awaiting_approval']);
});

test('the default ceiling covers a raise, a resume and a create, in every currency', async () => {
  const { agent, campaign, meta, accounts } = await startApp({ sandbox: { metaAccounts: 4 } });
  for (const account of accounts) {
    const draft = await draftInput(meta, account);
    const huge = draft.dailyBudget * 1000;
    const [running, paused] = [await campaign('Retargeting', account), await campaign('Spring launch', account)];
    for (const { entityId } of [running, paused]) await meta.post(entityId, { daily_budget: huge * 100 });

    expect(codesOf(await agent.shiftBudget(running, 1))).toContain('above_ceiling');
    expect(codesOf(await agent.propose('campaigns_set_status', { ...paused, status: 'ACTIVE' }))).toContain(
      'above_ceiling',
    );
    expect(codesOf(await agent.propose('campaigns_create_draft', { ...draft, dailyBudget: huge }))).toContain(
      'above_ceiling',
    );
    expect(codesOf(await agent.shiftBudget(running, -10))).toEqual(['awaiting_approval']);
  }
});

test('an undo is exempt from the percentage limit, but not from the ceiling', async () => {
  const { agent, campaign, approve, setPolicy } = await startApp();
  const { actionId } = await approve(agent.shiftBudget(await campaign('Retargeting'), -30));

  await setPolicy({ dailyBudgetCeiling: 'USD 80' });
  expect(codesOf(await agent.call('actions_undo', { actionId }))).toEqual(['blocked', 'above_ceiling']);
  await setPolicy({ dailyBudgetCeiling: undefined });
  expect((await approve(agent.call('actions_undo', { actionId }))).status).toBe('landed');
});

test("protecting a campaign protects what is under it, and an account's override leaves other accounts alone", async () => {
  const { agent, campaign, adSet, setPolicy, account, accounts } = await startApp({ sandbox: { metaAccounts: 2 } });
  await setPolicy({ protectedEntities: [(await campaign('Bestsellers')).entityId] });
  await setPolicy({ maxChangePercent: 5, protectedEntities: [] }, account.id);

  expect(codesOf(await agent.propose('campaigns_pause', await adSet('Backpacks')))).toEqual([
    'blocked',
    'protected_entity',
  ]);
  expect(codesOf(await agent.shiftBudget(await campaign('Retargeting'), 10))).toEqual(['blocked', 'change_too_large']);
  expect(await agent.shiftBudget(await campaign('Retargeting', accounts[1]), 10)).toMatchObject({
    status: 'awaiting_approval',
    policy: { version: 2 },
  });
});

test('suggest-only mode ends at approval, even if the mode is changed after proposing', async () => {
  const { agent, campaign, approve, setPolicy, meta, clock } = await startApp();
  await setPolicy({ mode: 'suggest' });
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 10);
  await setPolicy({ mode: 'ask' });

  expect((await approve(proposal)).status).toBe('suggested');
  await clock.idle();
  expect(await meta.writes()).toEqual([]);
});

test('automatic mode applies only small changes that cannot raise spend', async () => {
  const { agent, campaign, setPolicy, meta } = await startApp();
  await setPolicy({ mode: 'automatic', largeChangeFrom: 'USD 150' });

  const cut = await agent.shiftBudget(await campaign('Retargeting'), -10);
  expect(await agent.finished(cut)).toMatchObject({ status: 'landed', decision: { via: 'policy' } });
  const others = [
    await agent.shiftBudget(await campaign('Guides'), 1),
    await agent.propose('campaigns_set_status', { ...(await campaign('Spring launch')), status: 'ACTIVE' }),
    await agent.propose('campaigns_pause', await campaign('Prospecting')),
    await agent.call('actions_undo', { actionId: cut.actionId }),
  ];
  expect(others.map(({ status }) => status)).toEqual(Array(4).fill('awaiting_approval'));
  expect(await meta.writes()).toHaveLength(1);
});

test('after a restore automatic mode asks a person for a week, and says why, so a retried cut is not applied twice', async () => {
  const { agent, campaign, setPolicy, meta, deps, clock, approve } = await startApp();
  await setPolicy({ mode: 'automatic' });
  const target = await campaign('Retargeting');
  const input = { ...target, direction: 'decrease', unit: 'percent', value: 10, reason: 'Too dear' };
  const cut = async (): Promise<ProposalSummary> =>
    (await agent.raw('campaigns_change_budget', { input, idempotencyKey: 'the-one-cut' })).result;
  expect((await agent.finished(await cut())).status).toBe('landed');
  // As a backup from before the call has it.
  await deps.db.deleteFrom('operations').execute();
  await holdAfterRestore(deps, 'operator');
  const askUntil = await resumeAfterRestore(deps);

  expect(await cut()).toMatchObject({
    status: 'awaiting_approval',
    mode: 'ask',
    preview: { notes: [expect.stringMatching(`restored from a backup.*until ${askUntil.toISOString()}.*may repeat`)] },
  });
  expect(await meta.field(target.entityId, 'daily_budget')).toBe('9000');
  const pause = async (name: string) => agent.propose('campaigns_pause', await campaign(name));
  clock.advanceWithoutTimers(7 * DAY - HOUR);
  expect(await approve(pause('Guides'))).toMatchObject({ status: 'landed', decision: { via: 'hook' } });
  clock.advanceWithoutTimers(HOUR);
  expect(await agent.finished(await pause('Bestsellers'))).toMatchObject({
    status: 'landed',
    decision: { via: 'policy' },
    preview: { notes: [] },
  });
});

test('who may approve follows the rule for the size of the change', async () => {
  const { agent, campaign, setPolicy, addMember, decide } = await startApp();
  const [admin, member] = [await addMember('admin'), await addMember('member')];
  const small = () => campaign('Guides').then((target) => agent.shiftBudget(target, -1));

  const own = await small();
  expect((await decideByHook(admin.hook, own)).status).toBe(403);
  expect((await decideByHook(admin.hook, own, { decision: 'decline' })).status).toBe(403);

  await setPolicy({ approver: 'any_admin', largeChangeFrom: 'USD 50', largeChangeApprover: 'second_person' });
  expect((await decideByHook(member.hook, own)).status).toBe(403);
  expect((await decideByHook(admin.hook, own)).status).toBe(200);

  const large = await agent.shiftBudget(await campaign('Prospecting'), 25);
  expect(await decide(large)).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining('other than the person') },
  });
  expect((await decideByHook(admin.hook, large)).status).toBe(200);
  expect((await agent.finished(large)).status).toBe('landed');
});

test('policy and authority are checked again just before writing', async () => {
  const app = await startApp();
  const [demoted, revoked, approver] = [
    await app.addMember('admin'),
    await app.addMember('admin'),
    await app.addMember('admin'),
  ];
  await app.setPolicy({ approver: 'any_admin' });
  const proposals = [
    await demoted.agent.shiftBudget(await app.campaign('Retargeting'), -5),
    await revoked.agent.shiftBudget(await app.campaign('Guides'), -5),
    await app.agent.shiftBudget(await app.campaign('Prospecting'), -20),
  ];
  const approvedByOther = await app.agent.propose('campaigns_pause', await app.campaign('Bestsellers'));
  await app.stopWorker();
  for (const proposal of proposals) await app.decide(proposal);
  await decideByHook(approver.hook, approvedByOther);

  await demoted.setRole('member');
  await approver.setRole(null);
  await revokeGrant(app.deps.db, 'credentials', revoked.keyId, app.clock.now());
  await app.setPolicy({ maxChangePercent: 10 });
  await app.runWorker();

  expect((await Promise.all([...proposals, approvedByOther].map(app.agent.finished))).map(codesOf)).toEqual([
    ['blocked', 'requester_not_admin'],
    ['blocked', 'credential_revoked'],
    ['blocked', 'change_too_large'],
    ['blocked', 'approver_not_admin'],
  ]);
  expect(await app.meta.writes()).toEqual([]);
});

test('a workspace in preview takes no proposals, and approves none', async () => {
  const { agent, campaign, deps, workspace, decide } = await startApp();
  const target = await campaign('Retargeting');
  const earlier = await agent.shiftBudget(target, -5);
  await updateWorkspace(deps.db, workspace.id, { plan: 'preview' });

  await expect(agent.shiftBudget(target, -5)).rejects.toThrow(/plan_inactive/);
  expect((await decide(earlier)).status).toBe(403);
});

test('a freeze stops queued work, admits pauses and undos that lower spend, and only a person lifts it', async () => {
  const app = await startApp();
  const { agent, campaign, approve } = app;
  const raise = await approve(agent.shiftBudget(await campaign('Retargeting'), 10));
  const cut = await approve(agent.shiftBudget(await campaign('Guides'), -10));
  const broad = await campaign('Prospecting');
  const queued = await agent.shiftBudget(broad, 10);
  await app.stopWorker();
  await app.decide(queued);

  await agent.call('accounts_freeze', { accountId: app.account.id, reason: 'Spend looks wrong' });
  await app.runWorker();
  expect(codesOf(await agent.finished(queued))).toEqual(['blocked', 'frozen']);
  expect(codesOf(await agent.shiftBudget(broad, -10))).toEqual(['blocked', 'frozen']);
  expect(codesOf(await agent.call('actions_undo', { actionId: cut.actionId }))).toEqual(['blocked', 'frozen']);
  expect((await approve(agent.call('actions_undo', { actionId: raise.actionId }))).status).toBe('landed');
  expect((await approve(agent.propose('campaigns_pause', await campaign('Bestsellers')))).status).toBe('landed');

  const unfreeze = async (email?: string) =>
    (await app.signIn(email)).submit(`${app.ready.url}/workspaces/${app.workspace.id}/accounts/unfreeze`, {
      id: app.account.id,
    });
  expect((await unfreeze((await app.addMember('member')).email)).status).toBe(403);
  expect((await agent.call('accounts_list')).accounts[0].frozen).toBe(true);
  await unfreeze();
  expect(codesOf(await agent.shiftBudget(broad, -10))).toEqual(['awaiting_approval']);

  await agent.call('accounts_freeze', { reason: 'Everything' });
  expect(codesOf(await agent.shiftBudget(broad, -10))).toEqual(['blocked', 'frozen']);
});

test('pausing and resuming, however it is arranged, makes no room for other increases', async () => {
  const { agent, meta, campaign, adSet, approve, setPolicy, clock, sync } = await startApp();
  await setPolicy({ accountIncreasePercent: 0, accountIncreaseAllowance: 'USD 70' });
  const family = [await campaign('Bestsellers'), await adSet('Backpacks'), await adSet('Jackets')];
  const [guides, idle] = [await campaign('Guides'), await campaign('Test - No sales')];
  const setAll = (targets: object[], status: string) =>
    approve(agent.propose('changes_propose', { rows: targets.map((target) => ({ ...target, status })) }));
  const oldPause = await setAll([guides], 'PAUSED');
  await clock.advance(25 * HOUR);
  await meta.post((await adSet('Untested')).entityId, { status: 'PAUSED' });
  await sync();

  await approve(agent.call('actions_undo', { actionId: oldPause.actionId }));
  await setAll([guides, idle], 'PAUSED');
  for (let round = 0; round < 2; round++)
    for (const status of ['PAUSED', 'ACTIVE']) expect((await setAll(family, status)).status).toBe('landed');
  const rows = [
    { ...(await campaign('Prospecting')), dailyBudget: 260 },
    { ...(await campaign('Retargeting')), dailyBudget: 111 },
  ];
  expect((await agent.propose('changes_propose', { rows })).reasons[0]?.message).toContain('would rise by USD 71.00');
});

test('resuming the only ad set or ad under a budget counts as starting that budget', async () => {
  const { agent, meta, campaign, adSet, ad, approve, sync } = await startApp();
  const [only, onlyAd, oneOfTwo] = [
    await adSet('Visitors'),
    await ad('Interested in hiking'),
    await adSet('Lookalike'),
  ];
  for (const { entityId } of [only, onlyAd, oneOfTwo]) await meta.post(entityId, { status: 'PAUSED' });
  for (const name of ['Retargeting', 'Prospecting'])
    await meta.post((await campaign(name)).entityId, { daily_budget: 5_000_000 });
  await sync();
  const resume = (target: object) => agent.propose('campaigns_set_status', { ...target, status: 'ACTIVE' });

  expect(codesOf(await resume(only))).toEqual(['blocked', 'above_ceiling']);
  expect(await resume(oneOfTwo)).toMatchObject({
    status: 'awaiting_approval',
    preview: { dailySpend: [{ change: 0 }] },
  });
  const proposal = await resume(onlyAd);
  expect(proposal.preview.dailySpend[0]?.change).toBe(30);
  await meta.post((await adSet('Interested in hiking')).entityId, { daily_budget: 5_000_000 });
  expect(codesOf(await approve(proposal))).toEqual(['blocked', 'drift']);
});

test('a batch that lowers spend on balance lands whole, even when the account has no room left', async () => {
  const { agent, meta, campaign, approve } = await startApp();
  const paused = await campaign('Spring launch');
  await meta.post(paused.entityId, { daily_budget: 90_000 });
  expect((await agent.propose('campaigns_set_status', { ...paused, status: 'ACTIVE' })).status).toBe(
    'awaiting_approval',
  );

  const rows = [
    { ...(await campaign('Prospecting')), dailyBudget: 160 },
    { ...(await campaign('Retargeting')), dailyBudget: 130 },
  ];
  expect((await approve(agent.propose('changes_propose', { rows }))).status).toBe('landed');
});

test('a paused budget that is raised and then resumed counts once', async () => {
  const { agent, campaign, approve, setPolicy } = await startApp();
  await setPolicy({ accountIncreasePercent: 0, accountIncreaseAllowance: 'USD 70', increaseNeedsResults: false });
  const paused = await campaign('Spring launch');
  expect((await approve(agent.shiftBudget(paused, 20))).status).toBe('landed');
  expect((await approve(agent.propose('campaigns_set_status', { ...paused, status: 'ACTIVE' }))).status).toBe('landed');
  expect((await agent.shiftBudget(await campaign('Retargeting'), 11)).reasons[0]?.message).toContain('USD 71.00');
});
