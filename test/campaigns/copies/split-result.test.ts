import { expect, test } from 'vitest';
import { scoreFor } from '../../../src/domain/reporting/intervals.js';
import { judgeSplit } from '../../../src/domain/reporting/split-result.js';

const spending = (...results: number[]) => results.map((count) => ({ spend: 1000, linkClicks: 2000, results: count }));
const OVER = { isOver: true, days: 14 };

test('scores agree with the normal table', () => {
  for (const [chance, score] of [
    [0.05, 1.96],
    [0.01, 2.576],
    [0.001, 3.291],
  ] as const)
    expect(scoreFor(chance)).toBeCloseTo(score, 2);
});

test('a lead that wins at the end is not enough on the way, or among four', () => {
  expect(judgeSplit(spending(100, 135), 'cpa', OVER)).toMatchObject({ verdict: 'winner', winner: 1 });
  expect(judgeSplit(spending(100, 135), 'cpa', { ...OVER, isOver: false }).verdict).toBe('too_early');
  expect(judgeSplit(spending(100, 135, 100, 100), 'cpa', OVER).verdict).toBe('no_clear_winner');
  expect(judgeSplit(spending(100, 300, 295), 'cpa', OVER).verdict).toBe('no_clear_winner');
});

test('few results, or a variant without a report, are not enough data', () => {
  expect(judgeSplit(spending(0, 25), 'cpa', OVER).verdict).toBe('not_enough_data');
  expect(judgeSplit([...spending(500), null], 'cpa', OVER)).toMatchObject({
    verdict: 'not_enough_data',
    variants: [{}, { value: null }],
  });
});

test('the metric decides who wins', () => {
  const tallies = [
    { spend: 1000, linkClicks: 8000, results: 200 },
    { spend: 1000, linkClicks: 1000, results: 100 },
  ];
  expect(judgeSplit(tallies, 'cpa', OVER)).toMatchObject({
    winner: 0,
    variants: [{ value: { value: 5 } }, { againstA: { value: expect.closeTo(2) } }],
  });
  expect(judgeSplit(tallies, 'conversion_rate', OVER)).toMatchObject({
    winner: 1,
    variants: [{}, { againstA: { value: expect.closeTo(4) } }],
  });
});

test.each([2, 4])(
  'of %i equal variants, looked at every day, one is named the winner in at most 5% of tests',
  (count) => {
    let seed = 1;
    const random = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    };
    const resultsOfADay = () => Array.from({ length: 100 }, random).filter((draw) => draw < 0.08).length;
    const namesOne = () => {
      const totals: number[] = Array(count).fill(0);
      return Array.from({ length: 14 }).some((_, day) => {
        for (const index of totals.keys()) totals[index] = (totals[index] ?? 0) + resultsOfADay();
        return judgeSplit(spending(...totals), 'cpa', { isOver: day === 13, days: 14 }).verdict === 'winner';
      });
    };
    expect(Array.from({ length: 1500 }, namesOne).filter(Boolean).length).toBeLessThanOrEqual(75);
  },
);
