import { afterAll, beforeAll, expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 4 } }, cleanup);
});
afterAll(() => cleanup.run());

const accountIn = (currency: string) =>
  present(
    app.accounts.find((account) => account.currency === currency),
    currency,
  );

test.each([
  ['EUR', 'Prospecting', 'increase', 49.99, '24999'],
  ['JPY', 'Guides', 'increase', 1000, '7000'],
  ['HUF', 'Retargeting', 'decrease', 7000, '28000'],
])("an amount in %s reaches Meta in Meta's unit", async (currency, name, direction, value, expected) => {
  const target = await app.campaign(name, accountIn(currency));
  const outcome = await app.approve(
    app.agent.propose('campaigns_change_budget', { ...target, direction, unit: 'amount', value }),
  );
  expect(outcome.status).toBe('landed');
  expect(await app.meta.field(target.entityId, 'daily_budget')).toBe(expected);
});

test('an amount finer than the currency allows is refused, not rounded', async () => {
  const target = await app.campaign('Prospecting', accountIn('HUF'));
  const proposal = app.agent.propose('campaigns_change_budget', {
    ...target,
    direction: 'increase',
    unit: 'amount',
    value: 10.5,
  });
  await expect(proposal).rejects.toThrow(/amount_too_fine.*multiple of HUF 1/);
});

test('a lifetime budget is not cut to what Meta would refuse after approval', async () => {
  const target = await app.campaign('Seasonal');
  const cents = async (field: string) => Number(await app.meta.field(target.entityId, field));
  const least = Math.ceil((((await cents('lifetime_budget')) - (await cents('budget_remaining'))) * 11) / 10);
  const cutTo = (amount: number) =>
    app.agent.propose('changes_propose', { rows: [{ ...target, lifetimeBudget: amount / 100 }], dryRun: true });
  const written = (least / 100).toLocaleString('en', { minimumFractionDigits: 2 });
  await expect(cutTo(least - 1)).rejects.toThrow(`Use at least USD ${written}.`);
  expect((await cutTo(least)).preview.rows[0]?.changes[0]?.after).toBe(least / 100);
});

test('a retry tells nothing of a proposal whose account the caller has lost', async () => {
  const { agent, setRole } = await app.addMember('admin');
  const call = { input: { ...(await app.campaign('Guides')), reason: 'Stop' }, idempotencyKey: 'lost-account' };
  expect((await agent.raw('campaigns_pause', call)).result.status).toBe('awaiting_approval');
  await setRole('admin', [accountIn('JPY').id]);
  expect((await agent.raw('campaigns_pause', call)).error.code).toBe('proposal_unavailable');
});

test('30% of an awkward budget is rounded so that it stays within 30%', async () => {
  const target = await app.campaign('Prospecting');
  await app.meta.post(target.entityId, { daily_budget: 3333 });
  const [up, down] = [await app.agent.shiftBudget(target, 30), await app.agent.shiftBudget(target, -30)];
  expect([up, down].map(({ status, preview }) => [status, preview.rows[0]?.changes[0]?.after])).toEqual([
    ['awaiting_approval', 43.32],
    ['awaiting_approval', 23.34],
  ]);
});

test('a budget that is owned elsewhere is refused, naming its owner', async () => {
  await expect(app.agent.shiftBudget(await app.adSet('Visitors'), 10)).rejects.toThrow(
    /budget_owned_elsewhere.*campaign "Retargeting/,
  );
  await expect(app.agent.shiftBudget(await app.campaign('Bestsellers'), 10)).rejects.toThrow(
    /ad set "Backpacks".*ad set "Jackets"/,
  );
  await expect(app.agent.shiftBudget(await app.campaign('Seasonal'), 10)).rejects.toThrow(/has a lifetime budget/);
});

test("a budget under the account's minimum is refused before anyone approves it", async () => {
  const target = await app.campaign('Guides');
  await app.meta.post(target.entityId, { daily_budget: 110 });
  await expect(app.agent.shiftBudget(target, -20)).rejects.toThrow(/amount_too_low.*at least USD 1.00/);
});

test('an entity of another account, another type or none is not found', async () => {
  const foreign = await app.campaign('Prospecting', accountIn('EUR'));
  const own = await app.campaign('Retargeting');
  for (const target of [
    { ...foreign, accountId: app.account.id },
    { ...own, entityType: 'ad' },
    { ...own, entityId: '404' },
  ]) {
    await expect(app.agent.propose('campaigns_pause', target)).rejects.toThrow(/entity_not_found/);
  }
});

test('what is archived, or already so, gives nothing to propose', async () => {
  await expect(app.agent.propose('campaigns_pause', await app.campaign('Clearance'))).rejects.toThrow(/entity_closed/);
  await expect(app.agent.propose('campaigns_pause', await app.campaign('Spring launch'))).rejects.toThrow(
    /no_change.*already paused/,
  );
});

test('an undo never overwrites a later change, and needs something applied', async () => {
  const target = await app.campaign('Retargeting');
  const proposal = await app.agent.shiftBudget(target, -10);
  const undo = () => app.agent.call('actions_undo', { actionId: proposal.actionId });
  await expect(undo()).rejects.toThrow(/not_reversible/);

  await app.approve(proposal);
  await app.meta.post(target.entityId, { daily_budget: 7700 });
  await expect(undo()).rejects.toThrow(/changed_since.*USD 77.00, not USD 90.00/);
});
