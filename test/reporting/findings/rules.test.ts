import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { AdAccount } from '../../../src/domain/access/account.js';
import { VOICES } from '../../../src/domain/language.js';
import { presentFinding } from '../../../src/domain/reporting/findings/presenting.js';
import { findingsOf, RULES } from '../../../src/domain/reporting/findings/review.js';
import { DEFAULT_STANDARD } from '../../../src/domain/reporting/findings/standard.js';
import { type CampaignSketch, type Sketch, snapshotOf, TAGS } from './accounts.js';

type Group = NonNullable<CampaignSketch['groups']>[number];
const campaign = (sketch: CampaignSketch, rest?: Sketch): Sketch => ({ campaigns: [sketch, {}], ...rest });
const group = (sketch: Group, rest?: Sketch) => campaign({ groups: [sketch] }, rest);
const ad = (sketch: NonNullable<Group['ads']>[number], rest?: Sketch) => group({ ads: [sketch, {}] }, rest);
const google: Sketch = { platform: 'google_ads' };
const texts = (count: number) => Array.from({ length: count }, (_, index) => `Text ${index}`);
const edit = {
  id: 'e',
  at: '2026-03-26T09:00:00Z',
  actor: 'Account manager',
  via: null,
  entityType: 'campaign' as const,
  entityId: '1',
  entityName: '1',
  summary: '',
};
const rivals = (purchases: number) => group({ ads: [{ sums: { purchases } }, { sums: { purchases: 100 } }] });
const cheap = (spend: number) => campaign({ day: () => ({ spend, results: 30 }) });

/** For each rule: an account in which it alone fires, then accounts that come close and in which nothing does. */
const CASES: Record<string, [fires: Sketch, ...quiet: Sketch[]]> = {
  costly_ad: [
    rivals(20),
    rivals(60),
    group({ ads: [{ sums: { impressions: 35_000 } }, { sums: { purchases: 100 } }] }),
  ],
  unwanted_enhancements: [
    ad({ enhancements: ['text_generation', 'inline_comment'] }),
    ad({ enhancements: ['inline_comment'] }),
  ],
  weak_ad_strength: [ad({ adStrength: 'poor' }, google), ad({ adStrength: 'average' }, google)],
  too_few_texts: [
    ad({ headlines: texts(3), descriptions: texts(2) }, google),
    ad({ headlines: texts(5), descriptions: texts(2) }, google),
  ],
  missing_copy: [ad({ headline: null }), ad({ headline: null, format: 'carousel' })],
  too_few_ads: [
    group({ ads: [{}] }, { standard: { minAdsPerAdSet: 2 } }),
    group({ ads: [{}] }),
    group({ ads: [{}] }, { ...google, standard: { minAdsPerAdSet: 2 } }),
  ],

  blocked_keywords: [
    campaign({ negativeKeywords: ['repair'], groups: [{ keywords: ['[Boiler repair]'] }] }, google),
    campaign(
      { negativeKeywords: ['[repair]', 'pair', '"repair boiler"'], groups: [{ keywords: ['[boiler repair]'] }] },
      google,
    ),
  ],
  outside_countries: [
    group({ countries: ['US', 'BR'] }, { standard: { allowedCountries: ['US'] } }),
    group({ countries: ['BR'] }),
  ],
  goal_mismatch: [
    group({ optimizationGoal: 'link_clicks' }),
    campaign({ objective: 'traffic', groups: [{ optimizationGoal: 'link_clicks' }] }),
  ],
  unwanted_placements: [
    campaign({ networks: ['search', 'display'] }, google),
    campaign({ channel: 'display', networks: ['display'] }, google),
    group({ placements: 'automatic' }),
  ],
  unguided_broad_match: [
    campaign({ bidStrategy: 'manual_cpc', groups: [{ keywords: ['boots'] }] }, google),
    group({ keywords: ['boots'] }, google),
    campaign({ bidStrategy: 'manual_cpc', groups: [{ keywords: ['"boots"'] }] }, google),
  ],
  duplicate_keywords: [
    campaign({ groups: [{ keywords: ['[boots]'] }, { keywords: ['[Boots]'] }] }, google),
    campaign({ groups: [{ keywords: ['[boots]'] }, { keywords: ['"boots"'] }] }, google),
  ],
  same_audience: [
    campaign({ groups: [{ interests: ['1', '2'] }, { interests: ['2', '1'] }] }),
    campaign({
      groups: [{ interests: ['1'] }, { interests: ['1'], status: 'paused' }, { interests: ['1'], countries: ['FR'] }],
    }),
  ],

  conversions_stopped: [
    campaign({ day: (ago) => (ago <= 9 ? { results: 0 } : {}) }),
    // Too recent to tell from lag, and too rare to tell from chance.
    campaign({ day: (ago) => (ago <= 2 ? { results: 0 } : {}) }),
    campaign({ day: (ago) => ({ results: ago > 7 && ago % 2 === 0 ? 1 : 0 }) }),
  ],
  unexpected_pixel: [group({ pixelId: '8' }, { standard: { pixelIds: ['7'] } }), group({ pixelId: '8' })],
  figures_disagree: [
    campaign({ day: () => ({ results: 0 }), groups: [{ ads: [{ sums: { purchases: 9 } }] }] }),
    group({ ads: [{ sums: { purchases: 226 } }] }),
  ],
  missing_utm_tags: [
    ad({ urlTags: 'utm_source=mine&ref=1' }),
    ad({ urlTags: null, finalUrl: `https://example.com/?${TAGS}` }),
    ad({ urlTags: null, finalUrl: 'http://fb.me/' }),
    { ...google, campaigns: [{ groups: [{ ads: [{ urlTags: null }] }] }] },
  ],
  foreign_utm_tags: [
    ad({ urlTags: `${TAGS}&utm_content={{ad.name}}` }, google),
    ad({ urlTags: `${TAGS}&utm_content={{ad.name}}` }),
  ],
  missing_conversion_value: [
    campaign({ day: () => ({ revenue: 0 }) }),
    campaign({ day: () => ({ revenue: 0 }) }, google),
  ],
  insecure_link: [ad({ finalUrl: 'http://example.com/' }), ad({ finalUrl: 'https://example.com/?to=http://x' })],

  worn_out_ad: [
    ad({ frequency: 3, sums: { weekClicks: 400 } }),
    ad({ frequency: 3, sums: { weekClicks: 620 } }),
    ad({ frequency: 3, sums: { weekImpressions: null, weekClicks: null } }),
  ],
  falling_click_rate: [
    ad({ sums: { weekClicks: 400 } }, google),
    ad({ sums: { weekClicks: 8, earlierClicks: 14 } }, google),
  ],
  falling_conversion_rate: [
    campaign({ day: (ago) => ({ spend: 80, results: ago <= 7 ? 2 : 8 }) }),
    campaign({ day: (ago) => ({ results: ago <= 7 ? 6 : 8 }) }),
  ],
  high_frequency: [group({ frequency: 5 }), group({ frequency: 5, audiences: ['1'] })],
  rising_click_cost: [
    campaign({ day: (ago) => ({ spend: ago <= 7 ? 80 : 40 }) }),
    campaign({ day: (ago) => ({ spend: ago <= 7 ? 80 : 65 }) }),
  ],

  account_blocked: [campaign({}, { accountStatus: 'unsettled' }), campaign({}, { accountStatus: 'in_grace_period' })],
  rejected_ad: [
    ad({ review: 'disapproved', issues: ['Health claims'] }),
    ad({ review: 'pending' }),
    group({ status: 'paused', ads: [{ review: 'disapproved' }] }),
  ],
  platform_issue: [
    group({ issues: ['The audience was deleted'] }),
    campaign({ status: 'paused', issues: ['The audience was deleted'] }),
  ],
  no_delivery: [
    campaign({ day: (ago) => (ago <= 3 ? null : {}) }),
    campaign({ day: (ago) => (ago <= 2 ? null : {}) }),
    campaign({ day: () => null, updatedAt: '2026-03-28T10:00:00Z' }),
    campaign({ day: () => null, endAt: '2026-02-01T00:00:00Z' }),
    campaign({ day: () => null, groups: [{ ads: [] }] }),
    campaign({ day: () => null }, { isCovered: false }),
  ],
  spend_without_results: [
    campaign({ day: () => ({ results: 0 }) }),
    campaign({ day: () => ({ results: 0, spend: 1 }) }),
    campaign({ day: () => ({ results: 0 }), groups: [{ conversionEvent: 'add_to_cart' }] }),
  ],
  misses_target: [
    { campaigns: [{}], client: { targetCpa: '5000000' } },
    { campaigns: [{}], client: { targetCpa: '9000000' } },
    { campaigns: [{}], client: { targetCpa: '5000000', resultKind: 'leads' } },
  ],
  held_back_by_budget: [cheap(100), cheap(60)],
  learning_limited: [group({ deliveryLimits: ['learning_limited'] }), group({ deliveryLimits: ['learning'] })],
  outside_edit: [
    campaign(
      {},
      { outsideEdits: [{ ...edit, before: { dailyBudget: '60000000' }, after: { dailyBudget: '100000000' } }] },
    ),
    campaign({}, { outsideEdits: [{ ...edit, before: { name: 'Old' }, after: { name: 'New' } }] }),
  ],
};

const rulesFiredBy = (sketch: Sketch) => findingsOf(snapshotOf(sketch)).map(({ rule }) => rule);
const account = { id: 'a', name: 'Shop', currency: 'USD' } as AdAccount;
const shown = (sketch: Sketch, language: 'en' | 'fr' = 'en') =>
  findingsOf(snapshotOf(sketch)).map((finding) => presentFinding({ account, finding }, VOICES[language]));
const firing = (rule: string) => CASES[rule]?.[0] ?? {};

describe.each([...RULES.keys()])('%s', (rule) => {
  const [fires = {}, ...quiet] = CASES[rule] ?? [];

  it('fires, unless it is switched off or the campaigns are paused', () => {
    expect(rulesFiredBy(fires)).toEqual([rule]);
    expect(rulesFiredBy({ ...fires, standard: { ...fires.standard, disabledRules: [rule] } })).toEqual([]);
    expect(
      rulesFiredBy({ ...fires, campaigns: fires.campaigns?.map((one) => ({ ...one, status: 'paused' })) }),
    ).toEqual([]);
  });

  it('stays quiet on near misses', () => {
    expect(quiet.length).toBeGreaterThan(0);
    expect(quiet.map(rulesFiredBy)).toEqual(quiet.map(() => []));
  });

  it('speaks both languages', () => {
    const [en, fr] = [shown(fires), shown(fires, 'fr')].map(([one]) => `${one?.summary} ${one?.advice}`);
    expect(`${en} ${fr}`).not.toMatch(/undefined|null|NaN|Infinity|∞/);
    expect(en).not.toMatch(/[«éè]/);
    expect(fr).not.toMatch(/\b(the|is|has|of|and|its)\b/i);
  });
});

it('asks for tags on Google where the account relies on them, or the standard says so', () => {
  const untagged = { groups: [{ ads: [{ urlTags: null }] }] };
  expect(rulesFiredBy(campaign(untagged, google))).toEqual(['missing_utm_tags']);
  expect(rulesFiredBy(campaign(untagged, { ...google, standard: { googleNeedsUrlTags: 'never' } }))).toEqual([]);
  expect(rulesFiredBy({ ...google, campaigns: [untagged], standard: { googleNeedsUrlTags: 'always' } })).toEqual([
    'missing_utm_tags',
  ]);
});

it("does not take a campaign's missing results for a broken tag while its ads report them", () => {
  const stopped = (ago: number) => (ago <= 9 ? { results: 0 } : {});
  expect(shown(campaign({ day: stopped, groups: [{ ads: [{ sums: { purchases: 224 } }] }] }))).toMatchObject([
    { rule: 'figures_disagree', evidence: [{ campaignResults: 152, adResults: 224, attribution: '7-day click' }] },
  ]);
});

it.each([
  [
    'missing_utm_tags',
    'utm_tags',
    { urlTags: 'utm_source=mine&ref=1&utm_medium=paid_social&utm_campaign={{campaign.name}}' },
  ],
  ['foreign_utm_tags', 'utm_tags', { urlTags: `${TAGS}&utm_content={creative}` }],
  ['unwanted_enhancements', 'enhancements', { enhancements: ['inline_comment'] }],
  ['unwanted_placements', 'placements', { networks: ['search'] }],
  ['unexpected_pixel', 'tracking', { pixelId: '7' }],
  ['insecure_link', 'tracking', { finalUrl: 'https://example.com/' }],
])('fixes %s and keeps the rest', (rule, kind, set) => {
  expect(shown(firing(rule))[0]?.fix).toMatchObject({ kind, edits: [{ set }] });
});

it('offers no call that would stop an ad set or move a shared budget', () => {
  expect(shown(firing('worn_out_ad'))[0]?.fix).toMatchObject({
    calls: [{ tool: 'campaigns_pause', input: { entityId: '111' } }],
  });
  expect(shown(group({ ads: [400, 300].map((weekClicks) => ({ frequency: 3, sums: { weekClicks } })) }))).toMatchObject(
    [{ rule: 'worn_out_ad', fix: null }],
  );
  const sharing = { sharedBudgetId: '9', day: () => ({ spend: 50, results: 30 }) };
  expect(shown({ ...google, campaigns: [sharing, sharing, {}] })).toMatchObject([
    { rule: 'held_back_by_budget', budgetOwner: { type: 'shared_budget', ids: ['9'] }, fix: null },
  ]);
});

it('raises no alarm from chance alone in 500 small campaigns', () => {
  let state = 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const successes = (trials: number, chance: number) =>
    Array.from({ length: trials }, random).filter((draw) => draw < chance).length;
  const day = () => {
    const clicks = successes(400, 0.1);
    return { spend: 20, clicks, results: successes(clicks, 0.04) };
  };
  const noisyAd = () => ({
    frequency: 3,
    sums: { weekClicks: successes(1000, 0.1), earlierClicks: successes(1000, 0.1) },
  });
  const campaigns = Array.from({ length: 500 }, () => ({ day, groups: [{ ads: [noisyAd()] }] }));
  expect(rulesFiredBy({ campaigns, client: { targetCpa: '12500000' } })).toEqual([]);
});

it('documents every rule and setting', () => {
  const page = readFileSync(new URL('../../../docs/analysis.md', import.meta.url), 'utf8');
  expect([...RULES.keys(), ...Object.keys(DEFAULT_STANDARD)].filter((name) => !page.includes(`\`${name}\``))).toEqual(
    [],
  );
});
