import { expect, test } from 'vitest';
import { type AdFigures, groupByAsset, weeksOf } from '../../src/domain/creatives/asset-figures.js';
import { judgeFatigue } from '../../src/domain/reporting/fatigue.js';

const ad = (accountId: string, image: string, spend: number, results: number, more: object = {}): AdFigures => ({
  ...{ accountId, currency: 'USD', id: accountId + image, name: image, asset: `image:${image}`, isActive: true },
  ...{ campaignId: null, resultKind: 'purchases', spend: `${spend}000000`, revenue: '0', results },
  ...{ impressions: 0, clicks: 0, earlier: undefined, recent: undefined, frequency: null, ...more },
});

const goalsOf = (ads: AdFigures[]) =>
  Object.fromEntries(groupByAsset(ads).map(({ asset, goals }) => [asset, goals[0]]));

test('an asset is held against its own account, where socks cost 5 a sale and sofas 200', () => {
  const goals = goalsOf([
    ad('socks', 'red', 1000, 200),
    ad('socks', 'blue', 1000, 200),
    ad('sofas', 'leather', 8000, 80),
    ad('sofas', 'velvet', 8000, 20),
    ad('lamps', 'alone', 1000, 500),
  ]);
  expect(goals).toMatchObject({
    'image:red': { verdict: 'no_clear_difference', expected: 200 },
    'image:leather': { verdict: 'cheaper', expected: 20, score: 6 },
    'image:velvet': { verdict: 'dearer', expected: 80 },
    'image:alone': { verdict: 'not_enough_data', expected: null },
  });
});

test('an asset in several accounts adds up what it gains in each, and gains nothing where it is alone', () => {
  const goals = goalsOf([
    ad('socks', 'shared', 1000, 300),
    ad('socks', 'blue', 1000, 200),
    ad('sofas', 'shared', 8000, 60),
    ad('sofas', 'velvet', 4000, 20),
    ad('lamps', 'shared', 9000, 7),
  ]);
  expect(goals['image:shared']).toMatchObject({ verdict: 'cheaper', expected: 200 + 40 + 7 });
});

test('delivery that moves to an audience which clicks less is not fatigue, and a fall in each audience is', () => {
  const week = (impressions: number, rate: number) => ({ impressions, clicks: impressions * rate });
  const judged = (fall: number) =>
    groupByAsset([
      ad('fans', 'hero', 1, 1, { earlier: week(90_000, 0.04), recent: week(10_000, 0.04 * fall) }),
      ad('strangers', 'hero', 1, 1, { earlier: week(10_000, 0.01), recent: week(90_000, 0.01 * fall) }),
    ]).map((asset) => judgeFatigue(weeksOf(asset)));
  expect(judged(1)).toMatchObject([{ verdict: 'steady', change: { value: expect.closeTo(1) } }]);
  expect(judged(0.5)).toMatchObject([{ verdict: 'declining', change: { value: expect.closeTo(0.5) } }]);
});
