import fc from 'fast-check';
import { expect, test } from 'vitest';
import { amountIn } from '../../src/domain/changes/policy/amounts.js';
import { shiftByPercent } from '../../src/domain/changes/update-row.js';
import { addDays, dayIn, gapsIn, lengthOf } from '../../src/domain/days.js';
import { abs, formatMoney, fromMajor, parseMajor, percentOf, toMajor } from '../../src/domain/money.js';
import { budgetUnitOf } from '../../src/providers/meta/currency.js';
import { ACCOUNT, budgets, CENT } from '../support/arbitraries.js';

test('any amount in cents survives the trip through major units', () => {
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 14n), 10n ** 14n), (cents) => fromMajor(toMajor(cents * CENT)) === cents * CENT),
  );
});

test('decimals are read exactly, where floats would not be', () => {
  expect(['0.1', '19.99', '1.005', '12345678901234.567891'].map(parseMajor)).toEqual([
    100_000n,
    19_990_000n,
    1_005_000n,
    12_345_678_901_234_567_891n,
  ]);
  expect(fromMajor(0.1 + 0.2)).toBe(300_000n);
  expect(() => parseMajor('1,5')).toThrow(RangeError);
});

test('two different amounts never read alike', () => {
  const amounts = fc.bigInt(0n, 10n ** 12n);
  fc.assert(
    fc.property(
      amounts,
      amounts,
      fc.constantFrom('USD', 'JPY', 'HUF'),
      (a, b, currency) => (a === b) === (formatMoney(a, currency) === formatMoney(b, currency)),
    ),
  );
  expect([formatMoney(1_200_500_000n, 'USD'), formatMoney(7_000_000_000n, 'JPY')]).toEqual([
    'USD 1,200.50',
    'JPY 7,000',
  ]);
});

test('a shift by a percentage is a whole step, in the right direction, and never more than asked', () => {
  fc.assert(
    fc.property(budgets, fc.integer({ min: -9999, max: 9999 }), (budget, hundredths) => {
      const percent = hundredths / 100;
      const shift = shiftByPercent(ACCOUNT, budget, percent) - budget;
      const asked = percentOf(budget, percent);
      return shift % CENT === 0n && shift * asked >= 0n && abs(shift) <= abs(asked) && abs(asked - shift) < CENT;
    }),
  );
});

test.each([
  ['EUR', 280, '28000'],
  ['JPY', 7000, '7000'],
  ['HUF', 7000, '7000'],
  ['IDR', 50_000, '50000'],
  ['BHD', 12.5, '1250'],
])('%s %d is %s to Meta', (currency, amount, units) => {
  expect(budgetUnitOf(currency)?.fromMicros(String(fromMajor(amount)))).toBe(units);
});

test("Meta's units convert both ways without loss, and an unknown currency is not guessed", () => {
  fc.assert(
    fc.property(
      fc.bigInt(1n, 10n ** 12n).map(String),
      fc.constantFrom('USD', 'JPY', 'HUF', 'VND', 'JOD'),
      (units, currency) => {
        const unit = budgetUnitOf(currency);
        return unit?.fromMicros(unit.toMicros(units) ?? '') === units;
      },
    ),
  );
  expect(budgetUnitOf('XTS')).toBeUndefined();
});

test('every currency that Meta accounts can have has a default ceiling', () => {
  const supported = Intl.supportedValuesOf('currency').filter((currency) => budgetUnitOf(currency));
  expect(supported.length).toBeGreaterThan(55);
  for (const currency of supported) expect(amountIn(currency, 'USD 1000')).toBeGreaterThan(0n);
  expect(() => amountIn('XTS', 'USD 1000')).toThrow('No limit can be set in XTS');
  expect(amountIn('EUR', 'EUR 299.99')).toBe(299_990_000n);
});

test("yesterday depends on the account's time zone", () => {
  const instant = new Date('2026-11-02T03:00:00Z');
  expect(['America/Los_Angeles', 'Pacific/Auckland'].map((zone) => addDays(dayIn(zone, instant), -1))).toEqual([
    '2026-10-31',
    '2026-11-01',
  ]);
});

test('the gaps of a period are exactly its days that are not covered', () => {
  const periods = fc
    .tuple(fc.nat(60), fc.nat(30))
    .map(([start, length]) => ({ from: addDays('2028-02-01', start), to: addDays('2028-02-01', start + length) }));
  fc.assert(
    fc.property(periods, periods, (period, covered) => {
      const days = Array.from({ length: lengthOf(period) }, (_, index) => addDays(period.from, index));
      const uncovered = days.filter((day) => day < covered.from || day > covered.to);
      return gapsIn(period, covered).reduce((total, gap) => total + lengthOf(gap), 0) === uncovered.length;
    }),
  );
});
