import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { PlanRow } from '../../src/domain/changes/plan.js';
import { approvalTerms } from '../../src/domain/changes/policy/approval.js';
import { type AccountFacts, EMPTY_LEDGER, type LedgerLine } from '../../src/domain/changes/policy/cumulative-rules.js';
import { judge } from '../../src/domain/changes/policy/judge.js';
import { NO_POLICY, type PolicySettings } from '../../src/domain/changes/policy/settings.js';
import { dailySpendChange } from '../../src/domain/changes/spend.js';
import { shiftByPercent } from '../../src/domain/changes/update-row.js';
import { abs, fromMajor, sum } from '../../src/domain/money.js';
import { ACCOUNT, campaignWith, changes, NOW, rowFor } from '../support/arbitraries.js';

const policyWith = (workspace: Partial<PolicySettings>) => ({ ...NO_POLICY, workspace });

const verdictOn = (rows: PlanRow[], facts: Partial<AccountFacts> = {}, settings: Partial<PolicySettings> = {}) =>
  judge(rows, {
    now: NOW,
    policy: policyWith(settings),
    accounts: new Map([
      [ACCOUNT.id, { enabled: true, frozen: false, activeDailyBudget: 0n, ledger: EMPTY_LEDGER, ...facts }],
    ]),
  });

const rowsOf = (maxLength: number) =>
  fc
    .array(changes, { minLength: 1, maxLength })
    .map((all) => all.map(({ fields, set }, index) => rowFor(campaignWith(String(index), fields), set)));

test('the defaults allow a lone change exactly when it is within 30% and opens nothing above the ceiling', () => {
  fc.assert(
    fc.property(changes, ({ fields, set }) => {
      const [before, after] = [BigInt(fields.dailyBudget), BigInt(set.dailyBudget ?? fields.dailyBudget)];
      const opens = after > before || set.status === 'active';
      const expected = abs(after - before) * 100n <= before * 30n && !(opens && after > fromMajor(1000));
      const { allowed, reasons } = verdictOn([rowFor(campaignWith('1', fields), set)]);
      return allowed === expected && reasons.length > 0;
    }),
    { numRuns: 2000 },
  );
});

test('no order of proposing and applying lifts an entity or an account past its limit', () => {
  const moves = fc.array(
    fc.record({ entity: fc.nat(5), percent: fc.integer({ min: -30, max: 30 }).filter(Boolean), applied: fc.boolean() }),
    { maxLength: 60, size: 'max' },
  );
  fc.assert(
    fc.property(moves, (sequence) => {
      const start = fromMajor(400);
      const current: bigint[] = Array(6).fill(start);
      const lines: LedgerLine[] = current.map((_, entity) => ({ id: String(entity), applied: 0n, promised: 0n }));
      const ledger = { budget: lines, bid: [], spend: lines };
      for (const { entity, percent, applied } of sequence) {
        const [before, line] = [current[entity] as bigint, lines[entity] as LedgerLine];
        const after = shiftByPercent(ACCOUNT, before, percent);
        if (after === before) continue;
        const row = rowFor(campaignWith(line.id, { status: 'active', dailyBudget: String(before) }), {
          dailyBudget: String(after),
        });
        if (!verdictOn([row], { ledger, activeDailyBudget: sum(current) }).allowed) continue;
        if (applied) [current[entity], line.applied] = [after, after - start];
        else if (after > before) line.promised += after - before;
      }
      // The worst case: every pending increase lands, and no pending decrease does.
      const worst = lines.map(({ applied, promised }) => start + applied + promised);
      return worst.every((budget) => budget * 100n <= start * 175n) && sum(worst) * 100n <= start * 6n * 125n;
    }),
    { numRuns: 500 },
  );
});

test('a pending increase never helps a verdict', () => {
  const lenient = { maxChangePercent: 10_000, dailyBudgetCeiling: 'USD 1000000' };
  fc.assert(
    fc.property(rowsOf(4), fc.bigInt(1n, 10n ** 10n), (rows, promised) => {
      const lines = [{ id: '0', applied: 0n, promised }];
      return (
        verdictOn(rows, {}, lenient).allowed ||
        !verdictOn(rows, { ledger: { budget: lines, bid: [], spend: lines } }, lenient).allowed
      );
    }),
  );
});

test('neither automatic mode nor a freeze lets through anything that raises spend', () => {
  const lenient = { mode: 'automatic', maxChangePercent: 10_000, largeChangeFrom: 'USD 1000000' } as const;
  fc.assert(
    fc.property(fc.array(changes, { minLength: 1, maxLength: 3 }), (all) => {
      const rows = all.map(({ fields, set }, index) => rowFor(campaignWith(String(index), fields), set));
      const raises = all.some(
        ({ fields, set }) => set.status === 'active' || BigInt(set.dailyBudget ?? 0) > BigInt(fields.dailyBudget),
      );
      const isAutomatic = approvalTerms(rows, policyWith(lenient), 'admin').mode === 'automatic';
      return (
        isAutomatic === !raises &&
        !(verdictOn(rows, { frozen: true }, lenient).allowed && (raises || dailySpendChange(rows) > 0n))
      );
    }),
    { numRuns: 1000 },
  );
});

test('across accounts the strictest terms hold, and a large change cannot be split among them', () => {
  const pause = rowFor(campaignWith('1', { status: 'active', dailyBudget: String(fromMajor(300)) }), {
    status: 'paused',
  });
  const elsewhere = { ...pause, id: 'r2', account: { ...pause.account, id: 'other' } };
  const policy = {
    version: 1,
    workspace: { approver: 'any_admin', largeChangeApprover: 'second_person' },
    accounts: { other: { mode: 'suggest', expiryMinutes: 5 } },
  } as const;

  expect(approvalTerms([pause], policy, 'admin')).toEqual({ mode: 'ask', approver: 'any_admin', expiryMinutes: 30 });
  expect(approvalTerms([pause, elsewhere], policy, 'admin')).toEqual({
    mode: 'suggest',
    approver: 'second_person',
    expiryMinutes: 5,
  });
});

test('in a currency of unknown size, a person can approve a pause, and nothing can be raised', () => {
  const inTenge = (row: PlanRow) => ({ ...row, account: { ...row.account, currency: 'KZT' } });
  const campaign = campaignWith('1', { status: 'active', dailyBudget: String(fromMajor(100)) });
  const pause = inTenge(rowFor(campaign, { status: 'paused' }));
  expect(verdictOn([pause]).allowed).toBe(true);
  expect(approvalTerms([pause], policyWith({ mode: 'automatic' }), 'admin').mode).toBe('ask');
  expect(() => verdictOn([inTenge(rowFor(campaign, { dailyBudget: String(fromMajor(110)) }))])).toThrow(
    'No limit can be set in KZT',
  );
});
