import { describe, expect, test } from 'vitest';
import { monthlyLimit } from '../../src/domain/changes/policy/monthly-budget.js';
import { isTime, timesFor } from '../../src/domain/changes/schedule.js';
import { present } from '../../src/domain/collections.js';
import { fromMajor } from '../../src/domain/money.js';
import { DAY, HOUR, later, MINUTE, SECOND } from '../../src/domain/time.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import { requireMember, SANDBOX_OWNER } from '../../src/services/access/people.js';
import { setFreeze } from '../../src/services/changes/freeze.js';
import { prepareAgain } from '../../src/services/changes/prepare-again.js';
import { holdAfterRestore, resumeAfterRestore } from '../../src/services/installation/restore-hold.js';
import { wakeOverdue } from '../../src/services/sweep.js';
import { revokeGrant } from '../../src/store/access/credentials.js';
import { listScheduledRises, readLedgers } from '../../src/store/changes/ledger.js';
import { findProposal } from '../../src/store/changes/proposals.js';
import { decideByHook } from '../support/agent.js';
import { type App, type AppOptions, startApp } from '../support/app.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import { advanceWith } from './advance-with.js';

describe("times on an account's clock", () => {
  const account = { name: 'East', timeZone: 'America/New_York' };
  const read = (asked: object, now: string) => timesFor(asked, account, new Date(now));

  test('a weekend across the change of clocks is an hour shorter', () => {
    expect(read({ startAt: '2027-03-13', revertAt: '2027-03-15T00:00' }, '2027-03-01')).toEqual({
      start: new Date('2027-03-13T05:00Z'),
      revert: new Date('2027-03-15T04:00Z'),
      notes: [],
    });
  });

  test('a skipped time is refused, a repeated one is the first, and an offset is exact', () => {
    expect(() => read({ startAt: '2027-03-14T02:30' }, '2027-03-01')).toThrow(/^startAt: the clocks of "East".* skip/);
    expect(read({ startAt: '2027-11-07 01:30' }, '2027-11-01')).toMatchObject({
      start: new Date('2027-11-07T05:30Z'),
      notes: [expect.stringContaining('twice')],
    });
    expect(read({ startAt: '2027-11-07T01:30-05:00' }, '2027-11-01').start).toEqual(new Date('2027-11-07T06:30Z'));
  });

  test.each([
    [
      { startAt: '2027-02-28T18:00' },
      'startAt: 2027-02-28T18:00 has passed for "East", where it is Sun 2027-02-28 19:00',
    ],
    [{ revertAt: '2027-07-01' }, 'revertAt: give a time within 90 days'],
    [{ startAt: '2027-03-06', revertAt: '2027-03-05' }, 'revertAt: give a time at least 5 minutes after'],
  ])('%j is refused', (asked, message) => expect(() => read(asked, '2027-03-01')).toThrow(message));

  test.each([
    '2027-02-30',
    '2027-13-01',
    '2027-03-01T24:00',
    '2027-03-01T10:00:61',
    '2027-03-01T10:00+25:00',
    'Saturday',
    '',
  ])('"%s" is no time', (text) => expect(isTime(text)).toBe(false));
});

describe('a scheduled change', () => {
  /** Each test has its own, since each moves budgets, policy and time. */
  let app: App;
  async function start(sandbox: AppOptions['sandbox'] = {}) {
    app = await startApp({ sandbox });
    // Figures age as these tests skip days.
    await app.setPolicy({ increaseNeedsResults: false });
  }

  const inHours = (hours: number) => new Date(Number(app.clock.now()) + hours * HOUR).toISOString();
  const propose = (rows: object[], times: object) => app.agent.propose('changes_propose', { rows, ...times });
  const budgetOf = async ({ entityId }: { entityId: string }) => Number(await app.meta.field(entityId, 'daily_budget'));
  const skipPast = (time: string | undefined) =>
    app.clock.advance(Date.parse(present(time, 'time')) - Number(app.clock.now()) + MINUTE);

  /** Approves it, and returns its revert. */
  async function approve(proposal: ProposalSummary, extra?: object) {
    expect((await app.decide(proposal, extra)).status).toBe(200);
    await app.clock.idle();
    return present((await app.agent.status(proposal)).revert, 'revert');
  }

  test("is applied and put back at midnight on each account's clock, under one approval", async () => {
    await start({ metaAccounts: 3 });
    const { agent, meta, accounts, clock } = app;
    const [west, tokyo] = [await app.campaign('Retargeting'), await app.campaign('Retargeting', accounts[2])];
    const [saturday, monday] = [72, 120].map((hours) => inHours(hours).slice(0, 10));
    const proposal = await propose(
      [
        { ...west, dailyBudget: 130 },
        { ...tokyo, dailyBudget: 18_000 },
      ],
      { startAt: `${saturday}T00:00`, revertAt: monday },
    );
    const [westRow, tokyoRow] = proposal.preview.rows;
    expect(tokyoRow?.startAt).toBe(new Date(`${saturday}T00:00+09:00`).toISOString());
    const westClock = new Intl.DateTimeFormat('sv-SE', {
      timeZone: 'America/Los_Angeles',
      dateStyle: 'short',
      timeStyle: 'short',
    });
    expect(westClock.format(new Date(westRow?.revertAt ?? ''))).toBe(`${monday} 00:00`);
    expect(proposal.preview.schedule?.[1]).toMatch(`${saturday} 00:00 (Asia/Tokyo), and put back on`);

    const revert = await approve(proposal);
    const state = async () => [(await agent.status(proposal)).status, await budgetOf(west), await budgetOf(tokyo)];
    await clock.advance(Date.parse(tokyoRow?.startAt ?? '') - Number(clock.now()) - 5 * MINUTE);
    expect(await state()).toEqual(['scheduled', 10_000, 15_000]);
    await skipPast(tokyoRow?.startAt);
    await expect.poll(state).toEqual(['scheduled', 10_000, 18_000]);
    await skipPast(westRow?.startAt);
    await expect.poll(state).toEqual(['landed', 13_000, 18_000]);
    await expect(agent.call('changes_withdraw', { actionId: proposal.actionId })).rejects.toThrow(revert.actionId);
    await skipPast(tokyoRow?.revertAt);
    await expect.poll(state).toEqual(['landed', 13_000, 15_000]);
    await skipPast(westRow?.revertAt);
    await expect.poll(state).toEqual(['reverted', 10_000, 15_000]);
    expect(await agent.status(revert)).toMatchObject({ status: 'landed', undoes: proposal.actionId });
    expect(await meta.writes()).toHaveLength(4);
  });

  test('is applied and put back on Google Ads', async () => {
    await start({ googleAccounts: 1 });
    const google = new GoogleSide(app.meta.url);
    const accountId = app.accounts.find(({ platform }) => platform === 'google_ads')?.id;
    const read = () =>
      google.search(
        GOOGLE.us,
        "SELECT campaign.id, campaign.status, campaign_budget.amount_micros FROM campaign WHERE campaign_budget.explicitly_shared = FALSE AND campaign.status IN ('ENABLED', 'PAUSED')",
      );
    const before = await read();
    const [raised, paused] = before.filter(({ campaign }) => campaign.status === 'ENABLED');
    const micros = Number(raised.campaignBudget.amountMicros) + 1e6;
    const times = { startAt: inHours(30), revertAt: inHours(60) };
    const proposal = await propose(
      [
        { accountId, entityType: 'campaign', entityId: raised.campaign.id, dailyBudget: micros / 1e6 },
        { accountId, entityType: 'campaign', entityId: paused.campaign.id, status: 'PAUSED' },
      ],
      times,
    );
    const revert = await approve(proposal);
    expect(await read()).toEqual(before);
    await skipPast(times.startAt);
    expect((await app.agent.finished(proposal)).status).toBe('landed');
    expect(await read()).toEqual(
      expect.arrayContaining([
        { ...raised, campaignBudget: { ...raised.campaignBudget, amountMicros: String(micros) } },
        { ...paused, campaign: { ...paused.campaign, status: 'PAUSED' } },
      ]),
    );
    await skipPast(times.revertAt);
    expect((await app.agent.finished(revert)).status).toBe('landed');
    expect(await read()).toEqual(before);
  });

  test('restores a 30% cut, a pause and a link, and leaves out rows that were dropped or never applied', async () => {
    await start({ metaAccounts: 2 });
    const { agent, meta } = app;
    const [cut, paused, dropped, drifted] = await Promise.all(
      ['Prospecting', 'Guides', 'Test - No', 'Retargeting'].map((name) => app.campaign(name)),
    );
    const ad = await app.ad('Top sellers |', app.accounts[1]);
    const creative = await meta.field(ad.entityId, 'creative');
    const times = { startAt: inHours(30), revertAt: inHours(40) };
    const proposal = await propose(
      [
        { ...cut, dailyBudget: 140 },
        { ...paused, status: 'PAUSED' },
        { ...dropped, dailyBudget: 15 },
        { ...drifted, dailyBudget: 110 },
        { ...ad, link: 'https://shop.example.com/sale' },
      ],
      times,
    );
    const revert = await approve(proposal, { excludedRowIds: ['r3'] });
    await meta.post(drifted?.entityId ?? '', { daily_budget: 10_500 });
    await skipPast(times.startAt);
    const applied = await agent.finished(proposal);
    expect(applied).toMatchObject({ status: 'partial', reasons: [{ code: 'drift', rowId: 'r4' }] });
    expect(await meta.field(ad.entityId, 'creative')).not.toEqual(creative);

    await skipPast(times.revertAt);
    const back = await agent.finished(revert);
    expect(back).toMatchObject({ status: 'landed', preview: { rowsByState: { verified: 3, excluded: 1 } } });
    expect(back.alert).toBeUndefined();
    expect(await meta.field(cut?.entityId ?? '', 'daily_budget')).toBe('20000');
    expect(await meta.field(paused?.entityId ?? '', 'status')).toBe('ACTIVE');
    expect(await meta.field(ad.entityId, 'creative')).toEqual(creative);
  });

  test('can be withdrawn before its start, kept for good, or undone early', async () => {
    await start();
    const { agent } = app;
    const targets = await Promise.all(['Prospecting', 'Guides', 'Test - No'].map((name) => app.campaign(name)));
    const times = [{ startAt: inHours(1) }, {}, {}].map((start) => ({ ...start, revertAt: inHours(5) }));
    const proposals = await Promise.all(
      [190, 35, 18].map((dailyBudget, index) => propose([{ ...targets[index], dailyBudget }], times[index] ?? {})),
    );
    const reverts = [];
    for (const proposal of proposals) reverts.push(await approve(proposal));
    for (const { actionId } of reverts)
      await expect(agent.call('changes_withdraw', { actionId })).rejects.toThrow('keeps its change for good');
    await agent.call('changes_withdraw', { actionId: proposals[0]?.actionId });
    const keep = `${app.deps.publicUrl}/actions/${reverts[1]?.actionId}/withdraw`;
    const colleague = await app.signIn((await app.addMember('admin')).email);
    expect((await colleague.submit(keep)).status).toBe(403);
    await (await app.signIn()).submit(keep);
    await app.approve(agent.call('actions_undo', { actionId: proposals[2]?.actionId }));
    for (const revert of reverts) expect((await agent.finished(revert)).status).toBe('withdrawn');

    await app.clock.advance(6 * HOUR);
    expect(await Promise.all(targets.map(budgetOf))).toEqual([20_000, 3500, 2000]);
    expect(await agent.call('jobs_status')).not.toHaveProperty('alerts');
  });

  test('meets the freeze and the policy of its own time, and a revert that is blocked raises an alert', async () => {
    await start({ metaAccounts: 2 });
    const { agent, meta, accounts } = app;
    const [late, cut, edited, restored, paused] = await Promise.all(
      ['Prospecting', 'Guides', 'Retargeting', 'Test - No', 'Top sellers'].map((name) =>
        app.campaign(name, accounts[1]),
      ),
    );
    const shifted = async (target: typeof late, factor: number) => ({
      ...target,
      dailyBudget: Math.round(((await budgetOf(present(target, 'target'))) / 100) * factor),
    });
    const revertAt = inHours(5);
    const frozenOut = await propose([await shifted(late, 1.1)], { startAt: inHours(4) });
    await app.decide(frozenOut);
    const before = await budgetOf(present(paused, 'target'));
    const proposal = await propose(
      await Promise.all([shifted(edited, 1.1), shifted(restored, 1.1), shifted(paused, 1.1)]),
      { revertAt },
    );
    const resumed = await propose([await shifted(cut, 0.9)], { revertAt });
    const [revert, raise] = [await approve(proposal), await approve(resumed)];
    await Promise.all([agent.finished(proposal), agent.finished(resumed)]);
    await meta.post(edited?.entityId ?? '', { daily_budget: 12_300 });
    await meta.post(restored?.entityId ?? '', { daily_budget: 2000 });
    await meta.post(paused?.entityId ?? '', { status: 'PAUSED' });
    await agent.call('accounts_freeze', { reason: 'A test' });
    await skipPast(revertAt);

    expect(await agent.finished(frozenOut)).toMatchObject({ status: 'blocked', reasons: [{ code: 'frozen' }] });
    expect((await agent.finished(revert)).preview.rows.map(({ state }) => state)).toEqual([
      'blocked',
      'excluded',
      'verified',
    ]);
    expect(await budgetOf(present(paused, 'target'))).toBe(before);
    expect((await agent.status(proposal)).alert).toEqual({
      code: 'revert_blocked',
      message: expect.stringMatching(/did not put back "Retargeting - Site visitors"\. It changed on the platform/),
    });
    expect(await agent.finished(raise)).toMatchObject({
      status: 'blocked',
      alert: { message: expect.stringContaining('frozen') },
    });
    expect((await agent.call('jobs_status')).alerts).toHaveLength(2);
    const inbox = await (await app.signIn()).open(`${app.deps.publicUrl}/`);
    expect(inbox.html).toContain('The scheduled revert did not put back');
    const limited = await app.addMember('admin', { accountIds: [app.account.id] });
    expect(await limited.agent.call('jobs_status')).not.toHaveProperty('alerts');

    await setFreeze(app.deps, { workspaceId: app.workspace.id, accountIds: null, frozen: false, actor: 'operator' });
    await app.approve(agent.call('actions_undo', { actionId: resumed.actionId }));
    expect((await agent.status(resumed)).alert).toBeUndefined();
    expect((await agent.call('jobs_status')).alerts).toMatchObject([{ actionId: revert.actionId }]);
  });

  test('is not applied at all once its time to be put back has come', async () => {
    await start();
    const target = await app.campaign('Prospecting');
    const proposal = await propose([{ ...target, dailyBudget: 210 }], { startAt: inHours(1), revertAt: inHours(2) });
    const revert = await approve(proposal);
    const writes = await app.meta.writes();
    await app.clock.advance(3 * HOUR);
    expect(await app.agent.finished(proposal)).toMatchObject({ status: 'withdrawn', reasons: [{ code: 'lapsed' }] });
    expect(await app.agent.finished(revert)).not.toHaveProperty('alert');
    expect(await app.meta.writes()).toEqual(writes);
  });

  test('is soon tried again after a passing refusal, however long ago it was approved', async () => {
    await start();
    await app.stopWorker();
    const target = await app.campaign('Prospecting');
    const startAt = inHours(30);
    const proposal = await propose([{ ...target, dailyBudget: 190 }], { startAt });
    await app.decide(proposal);
    await app.meta.inject({ kind: 'revoked_token', path: target.entityId });
    const onTheDot = { ...app, deps: { ...app.deps, clock: { now: () => new Date(startAt) } } };

    expect(await advanceWith(onTheDot, proposal)).toEqual({ status: 'executing', waitMs: SECOND });
  });

  test('earns no room by putting back a budget that was paused meanwhile', async () => {
    await start();
    const { agent, deps, account, clock } = app;
    const target = await app.campaign('Retargeting');
    const revertAt = inHours(30);
    const raise = await propose([{ ...target, dailyBudget: 120 }], { revertAt });
    const revert = await approve(raise);
    await agent.finished(raise);
    await app.approve(propose([{ ...target, status: 'PAUSED' }], {}));
    await skipPast(revertAt);
    expect((await agent.finished(revert)).status).toBe('landed');
    const windows = [{ accountId: account.id, since: new Date(inHours(-24)), until: clock.now() }];
    expect((await readLedgers(deps.db, { windows, now: clock.now() })).get(account.id)?.spend).toEqual([]);
  });

  test('reserves room around its own time only', async () => {
    await start();
    const { agent } = app;
    await app.setPolicy({ accountIncreasePercent: 0, accountIncreaseAllowance: 'USD 45' });
    const [first, second] = [await app.campaign('Prospecting'), await app.campaign('Retargeting')];
    await app.decide(await propose([{ ...first, dailyBudget: 240 }], { startAt: inHours(100) }));
    const verdictAt = async (times: object) => {
      const rows = [{ ...second, dailyBudget: 125 }];
      const { reasons } = await agent.call('changes_propose', { rows, reason: 'A test', dryRun: true, ...times });
      return reasons[0]?.code;
    };
    const verdicts = await Promise.all(
      [{}, ...[70, 80, 120, 130].map((hours) => ({ startAt: inHours(hours) }))].map(verdictAt),
    );
    expect(verdicts).toEqual([undefined, undefined, 'account_increase_limit', 'account_increase_limit', undefined]);
    const { db } = app.deps;
    const rises = await listScheduledRises(db, {
      accountIds: [app.account.id],
      after: new Date(inHours(24)),
      now: app.clock.now(),
    });
    expect(rises).toMatchObject([{ rise: '40000000' }]);
  });

  test('counts against a monthly budget from the day that it starts', async () => {
    await start();
    const rows = [{ ...(await app.campaign('Prospecting')), dailyBudget: 240 }];
    const { actionId } = await propose(rows, { startAt: inHours(200) });
    const { plan } = present(await findProposal(app.deps.db, actionId), 'proposal');
    await app.agent.call('changes_withdraw', { actionId });
    const now = app.clock.now();
    // 40 more a day, from 8 days on.
    const codeWith = (daysLeft: number, room: number, scheduled: { startsAt: Date; rise: bigint }[] = []) => {
      const outlook = { projected: 0n, daysLeft, rateFrom: { from: '', to: '' } };
      const accounts = [{ id: app.account.id, outlook, unseen: 0n, scheduled, spending: new Map() }];
      return monthlyLimit(plan.rows, { id: '', amount: fromMajor(room), currency: 'USD', accounts }, now)?.code;
    };
    expect([codeWith(10, 80), codeWith(10, 79), codeWith(8, 0)]).toEqual([
      'within_monthly_budget',
      'monthly_budget_overrun',
      'starts_next_month',
    ]);
    const other = [{ startsAt: new Date(inHours(220)), rise: fromMajor(5) }];
    expect([codeWith(10, 85, other), codeWith(10, 84, other)]).toEqual([
      'within_monthly_budget',
      'monthly_budget_overrun',
    ]);
  });

  test('a revert that would spend more needs a person, and one above the ceiling is refused at once', async () => {
    await start();
    const rows = [{ ...(await app.campaign('Guides')), status: 'PAUSED' }];
    await app.setPolicy({ mode: 'automatic' });
    const proposal = await propose(rows, { revertAt: inHours(0.25) });
    expect(proposal).toMatchObject({ status: 'awaiting_approval', expiresAt: proposal.preview.rows[0]?.revertAt });
    await app.setPolicy({ mode: 'ask', dailyBudgetCeiling: 'USD 30' });
    expect(await propose(rows, { revertAt: inHours(5) })).toMatchObject({
      status: 'blocked',
      reasons: [{ code: 'above_ceiling', message: expect.stringMatching(/^It could not be put back/) }],
    });
  });

  test('keeps its times when it is prepared again, and its second approver for the revert', async () => {
    await start();
    const { agent, deps, workspace } = app;
    await app.setPolicy({ largeChangeFrom: 'USD 5', largeChangeApprover: 'second_person' });
    const times = { startAt: inHours(2), revertAt: inHours(4) };
    // Lowering a paused budget is no large change, though raising it is.
    const target = await app.campaign('Spring launch');
    const expired = await propose([{ ...target, dailyBudget: 60 }], times);
    await app.clock.advance(HOUR);
    const { userId } = await requireMember(deps, workspace, SANDBOX_OWNER);
    const actionId = await prepareAgain(
      deps,
      present(await findProposal(deps.db, expired.actionId), 'proposal'),
      userId,
    );
    const again = await agent.status({ actionId });
    expect(again.preview.rows).toMatchObject([times]);

    expect((await decideByHook((await app.addMember('admin')).hook, again)).status).toBe(200);
    await skipPast(times.startAt);
    await expect.poll(() => budgetOf(target)).toBe(6000);
    await skipPast(times.revertAt);
    await agent.until(again, ({ status }) => status === 'reverted');
  });

  test('raises its alert when a restore voids its revert or forgot its approval, unless it never ran', async () => {
    await start();
    const { agent, deps, meta, clock } = app;
    const [stands, unstarted, forgotten] = await Promise.all(
      ['Prospecting', 'Guides', 'Retargeting'].map(async (name, index) => {
        const target = await app.campaign(name);
        const cents = (await budgetOf(target)) - 100;
        const times = { revertAt: inHours(50), ...(index === 1 && { startAt: inHours(40) }) };
        return { ...(await propose([{ ...target, dailyBudget: cents / 100 }], times)), ...target, cents };
      }),
    );
    if (!stands || !unstarted || !forgotten) throw new Error('no proposals');
    const [, needless] = [await approve(stands), await approve(unstarted)];
    await agent.finished(stands);
    // It was approved and applied after the backup.
    await meta.post(forgotten.entityId, { daily_budget: forgotten.cents });
    const writes = await meta.writes();
    await holdAfterRestore(deps, 'operator');
    const alertOf = async (proposal: ProposalSummary) => (await agent.status(proposal)).alert?.code;
    await expect
      .poll(async () => {
        await clock.advance(MINUTE);
        await wakeOverdue(deps);
        return [await alertOf(stands), await alertOf(forgotten), (await agent.status(needless)).status];
      })
      .toEqual(['revert_blocked', 'revert_blocked', 'withdrawn']);
    expect([await alertOf(unstarted), (await agent.status(unstarted)).status]).toEqual([undefined, 'blocked']);
    await resumeAfterRestore(deps);
    await clock.advance(3 * DAY);
    expect(await meta.writes()).toEqual(writes);
  });

  test('is put back without the key or the role of its requester, and needs its approver only to raise spend', async () => {
    await start();
    const { agent, meta, clock } = app;
    const [revoked, departed] = [await app.addMember('admin'), await app.addMember('admin')];
    const revertAt = later(clock.now(), HOUR).toISOString();
    async function forAnHour(member: typeof revoked, budgets: Record<string, number>) {
      const rows = [];
      for (const [name, dailyBudget] of Object.entries(budgets))
        rows.push({ ...(await app.campaign(name)), dailyBudget });
      const proposal = await member.agent.propose('changes_propose', { rows, revertAt });
      await decideByHook(member.hook, proposal);
      return present((await agent.finished(proposal)).revert, 'revert');
    }
    const reverts = [
      await forAnHour(revoked, { Retargeting: 120, Guides: 30 }),
      await forAnHour(departed, { Prospecting: 220, 'Test - No': 18 }),
    ];
    const kept = await forAnHour(departed, { 'Spring launch': 45 });
    await revokeGrant(app.deps.db, 'credentials', revoked.keyId, clock.now());
    await departed.setRole(null);
    await (await app.signIn()).submit(`${kept.url}/withdraw`);
    await clock.advance(HOUR);

    expect(await Promise.all([...reverts, kept].map(agent.finished))).toMatchObject([
      { status: 'landed' },
      { status: 'partial', reasons: [{ code: 'approver_not_admin', rowId: 'r2' }], alert: { code: 'revert_blocked' } },
      { status: 'withdrawn' },
    ]);
    const budgetOf = async (name: string) => meta.field((await app.campaign(name)).entityId, 'daily_budget');
    const names = ['Retargeting', 'Guides', 'Prospecting', 'Test - No', 'Spring launch'];
    expect(await Promise.all(names.map(budgetOf))).toEqual(['10000', '4000', '20000', '1800', '4500']);
  });
});
