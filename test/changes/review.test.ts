import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { DAY, MINUTE } from '../../src/domain/time.js';
import { startApp } from '../support/app.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import type { Json } from '../support/meta.js';

const namesIn = (rows: Json[]) => rows.map(({ entityName, cause }) => [entityName.split(' ')[0], cause]);

test("measured results are the platform's own, apart from what is pending, failed or skipped", async () => {
  const { agent, meta, account, campaign, approve, decide, clock, sync } = await startApp();
  const review = (input: object = {}) =>
    agent.call('changes_review', { language: 'en', accountId: account.id, ...input });
  expect((await review()).answer).toContain('not enough data');

  const [cut, refused, dropped] = [await campaign('Retargeting'), await campaign('Guides'), await campaign('Test')];
  await meta.inject({ kind: 'refusal', method: 'POST', path: refused.entityId });
  const rows = [
    { ...cut, dailyBudget: 70 },
    { ...refused, status: 'PAUSED' },
    { ...dropped, status: 'PAUSED' },
  ];
  const { actionId } = await approve(agent.propose('changes_propose', { rows }), { excludedRowIds: ['r3'] });
  await decide(await agent.propose('campaigns_pause', await campaign('Seasonal')), { decision: 'decline' });
  const early = await review();
  expect(early.measured).toEqual([]);
  expect(early.pending).toMatchObject([
    { cause: 'not_yet_observed', pendingObservations: [{ days: 1 }, { days: 3 }, { days: 7 }] },
  ]);
  expect(early.pending[0]).not.toHaveProperty('observations');

  await clock.advance(3 * DAY + 5 * MINUTE);
  await sync();
  await clock.advance(DAY / 4);
  await agent.until({ actionId }, ({ observations }) => observations[1]?.status === 'measured');
  await agent.propose('campaigns_pause', await campaign('Newsletter'));

  const later = await review();
  expect(namesIn(later.pending)).toEqual([['Newsletter', 'awaiting_approval']]);
  expect(later.failed).toMatchObject([{ entityId: refused.entityId, cause: 'failed', reason: expect.any(String) }]);
  expect(namesIn(later.skipped).sort()).toEqual([
    ['Seasonal', 'declined'],
    ['Test', 'excluded'],
  ]);
  const [measured] = later.measured;
  expect(later.measured).toMatchObject([
    {
      changes: [{ field: 'dailyBudget', before: 100, after: 70 }],
      appliedAt: early.pending[0].appliedAt,
      observations: [{ days: 1 }, { days: 3 }],
      pendingObservations: [{ days: 7 }],
    },
  ]);
  expect(Date.parse(measured.appliedAt)).toBeLessThan(clock.now().getTime() - 3 * DAY);
  for (const side of [measured.baseline, measured.observations[1].before, measured.observations[1].after]) {
    const [truth] = await meta.list(`${cut.entityId}/insights`, 'spend,actions', {
      time_range: { since: side.from, until: side.to },
    });
    const purchases = truth.actions.find(({ action_type }: Json) => action_type === 'omni_purchase');
    expect(side).toMatchObject({ spend: Number(truth.spend), results: Number(purchases?.value ?? 0) });
  }
  expect(later.answer).toContain('1 measured, 1 pending, 1 failed, 0 unconfirmed, 2 skipped');
  expect(later.answer).toContain('does not show that the change was the cause');

  const french = await review({ language: 'fr' });
  const said = ['measured', 'pending', 'failed', 'skipped'].flatMap((list) =>
    french[list].flatMap(({ summary, reason }: Json) => [summary, reason]),
  );
  expect([french.answer, ...french.limits, ...said].join(' ')).not.toMatch(/\b(the|is|was|of|and|for)\b/i);
  expect(await review({ responseMode: 'answer' })).toEqual({
    answer: later.answer,
    actionCount: 3,
    nextOffset: null,
    sandbox: true,
  });

  expect(await review({ limit: 2 })).toMatchObject({ nextOffset: 2, actions: [{}, {}] });
  expect(await review({ limit: 2, offset: 2 })).toMatchObject({ nextOffset: null, actions: [{}] });
  expect(await review({ actionId, limit: 1, offset: 1 })).toMatchObject({
    nextOffset: 2,
    measured: [],
    failed: [{ rowId: 'r2' }],
  });
});

test("only the account's own rows are shown, and nothing of an action beyond the member's reach", async () => {
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const { agent, account, accounts, campaign, approve } = app;
  const [own, foreign] = [await campaign('Guides'), await campaign('Guides', accounts[1])];
  const both = await agent.propose('changes_propose', {
    rows: [own, foreign].map((target) => ({ ...target, status: 'PAUSED' })),
  });
  const elsewhere = await agent.shiftBudget(await campaign('Retargeting', accounts[1]), -10);
  const undone = await approve(agent.shiftBudget(await campaign('Retargeting'), -10));
  const undo = await approve(agent.call('actions_undo', { actionId: undone.actionId }));
  const input = { language: 'en', accountId: account.id };

  const all = await agent.call('changes_review', input);
  expect(all.actionCount).toBe(3);
  expect(JSON.stringify(all)).not.toMatch(new RegExp(`${foreign.entityId}|${foreign.accountId}|EUR`));
  expect(all.skipped).toMatchObject([
    { actionId: undone.actionId, cause: 'undone', undoneBy: undo.actionId, pendingObservations: [] },
  ]);

  const limited = (await app.addMember('member', { accountIds: [account.id] })).agent;
  const seen = await limited.call('changes_review', input);
  expect(seen.actionCount).toBe(2);
  expect(JSON.stringify(seen)).not.toContain(both.actionId);
  for (const actionId of [both.actionId, elsewhere.actionId, randomUUID(), 'nonsense'])
    await expect(limited.call('changes_review', { ...input, actionId })).rejects.toThrow(/^not_found: actionId/);
});

test('a Google change is measured in conversions', async () => {
  const { agent, meta, accounts, approve, clock, sync } = await startApp({ sandbox: { googleAccounts: 1 } });
  const google = new GoogleSide(meta.url);
  const accountId = present(
    accounts.find(({ platform }) => platform === 'google_ads'),
    'Google account',
  ).id;
  const entityId = await google.idOf(GOOGLE.us, 'campaign', 'Top sellers');
  const proposal = await approve(agent.shiftBudget({ accountId, entityType: 'campaign', entityId }, -20));
  const edit = (...changes: object[]) => approve(agent.propose('google_ads_edit', { accountId, changes }));
  const other = await google.idOf(GOOGLE.us, 'campaign', 'Bestsellers');
  await clock.advance(MINUTE);
  const single = await edit({ campaignId: entityId, set: { targetCpa: 21 }, add: { callouts: ['Ships today'] } });
  await edit({ campaignId: entityId, set: { name: 'Top' } }, { campaignId: other, set: { name: 'Best' } });
  await clock.advance(DAY + 5 * MINUTE);
  await sync();
  await clock.advance(DAY / 4);
  for (const one of [proposal, single])
    await agent.until(one, ({ observations }) => observations[0]?.status === 'measured');

  const { measured, skipped } = await agent.call('changes_review', { language: 'en', accountId });
  expect(measured).toMatchObject([{ actionId: single.actionId, entityId }, { actionId: proposal.actionId }]);
  expect(measured[0].changes).toContainEqual({ field: 'Target CPA', before: null, after: 'USD 21.00' });
  expect(skipped).toMatchObject([{ cause: 'no_single_subject', changes: [{ after: 'Top' }, { after: 'Best' }] }]);
  const [{ before, after }] = measured[0].observations;
  const costOn = async (day: string) => {
    const query = `SELECT metrics.cost_micros FROM campaign WHERE campaign.id = ${entityId} AND segments.date = '${day}'`;
    return (await google.search(GOOGLE.us, query))[0].metrics.costMicros / 1e6;
  };
  expect(measured[0].resultKind).toBe('conversions');
  expect([before.spend, after.spend]).toEqual([await costOn(before.from), await costOn(after.from)]);
});
