import type { AdAccount } from '../../domain/access/account.js';
import { groupBy, sumOf, unique } from '../../domain/collections.js';
import { assetRefOf } from '../../domain/creatives/asset.js';
import {
  type AdFigures,
  type AssetFigures,
  type AssetGoal,
  groupByAsset,
  weeksOf,
} from '../../domain/creatives/asset-figures.js';
import { metadataOf } from '../../domain/creatives/metadata.js';
import { VOICES } from '../../domain/language.js';
import { sum, toMajor } from '../../domain/money.js';
import type { CostVerdict } from '../../domain/reporting/cost-comparison.js';
import { type FatigueLimits, judgeFatigue } from '../../domain/reporting/fatigue.js';
import { ratio, roundCount } from '../../domain/reporting/figures.js';
import { dataCaveats } from '../../domain/reporting/findings/data-state.js';
import { standardFor } from '../../domain/reporting/findings/standard.js';
import { clipped, plural } from '../../domain/text.js';
import { earliest } from '../../domain/time.js';
import { listAdFigures } from '../../store/creatives/asset-figures.js';
import { currentStandard } from '../../store/reporting/standards.js';
import type { Deps } from '../deps.js';
import { inBatches } from '../reporting/batches.js';
import { clickRatePercent, presentFatigue, spansOf, WINDOW_DAYS } from './window.js';

const HIGHLIGHTS = 5;
const IDS_SHOWN = 5;
const NAME_LENGTH = 100;

const LIMITS = [
  'A verdict compares the cost of a result with that of the other assets in the same accounts, for the same kind of result, at 99.9%. ' +
    'Audience, copy and budget differ too, so it does not show that the asset is the cause. Broken tracking also makes a loser: see findings_review.',
  'The last days may still gain conversions. Meta gives each upload of a video its own id, so two uploads are two assets.',
  'Ungrouped ads are carousels, flexible ads, existing posts and ads that were deleted before they were read.',
  'Metadata is read from tokens in ad names, such as "angle:durability offer:free-returns".',
];

const amountOf = (ads: AdFigures[], key: 'spend' | 'revenue') => toMajor(sum(ads.map((ad) => BigInt(ad[key] ?? 0))));

function performanceOf({ currency, resultKind, ads, expected, verdict }: AssetGoal) {
  const count = (key: 'impressions' | 'clicks' | 'results') => sumOf(ads, (ad) => ad[key]);
  const [spend, revenue, results] = [amountOf(ads, 'spend'), amountOf(ads, 'revenue'), roundCount(count('results'))];
  const clicked = { impressions: count('impressions'), clicks: count('clicks') };
  return {
    currency,
    resultKind,
    spend,
    results,
    revenue,
    ...clicked,
    ctrPercent: clickRatePercent(clicked),
    roas: ratio(revenue, spend),
    costPerResult: ratio(spend, results),
    othersCostPerResult: ratio(spend, expected ?? 0),
    verdict,
  };
}

function fatigueOf(asset: AssetFigures, limits: FatigueLimits) {
  const weeks = weeksOf(asset);
  return presentFatigue(judgeFatigue(weeks, limits), weeks.frequency);
}

function identityOf({ asset, ads }: AssetFigures) {
  const { kind, id } = assetRefOf(asset);
  return { type: kind, assetId: id, topAdName: clipped(ads[0]?.name ?? '', NAME_LENGTH) };
}

const accountIdsOf = ({ ads }: AssetFigures) => unique(ads.map(({ accountId }) => accountId));

const useOf = (asset: AssetFigures) => ({
  adCount: asset.ads.length,
  activeAdCount: asset.ads.filter(({ isActive }) => isActive).length,
  campaignCount: unique(asset.ads.flatMap(({ campaignId }) => campaignId ?? [])).length,
  accountCount: accountIdsOf(asset).length,
});

const inFull = (asset: AssetFigures, limits: FatigueLimits) => ({
  ...identityOf(asset),
  ...useOf(asset),
  adIds: asset.ads.slice(0, IDS_SHOWN).map(({ id }) => id),
  accountIds: accountIdsOf(asset).slice(0, IDS_SHOWN),
  performance: asset.goals.map(performanceOf).sort((a, b) => a.currency.localeCompare(b.currency) || b.spend - a.spend),
  fatigue: fatigueOf(asset, limits),
  ...metadataOf(asset.ads.map(({ name }) => name)),
});

const clearest = (all: AssetFigures[], wanted: CostVerdict) =>
  all
    .flatMap((asset) => asset.goals.filter(({ verdict }) => verdict === wanted).map((goal) => ({ asset, goal })))
    .sort((a, b) => Math.abs(b.goal.score) - Math.abs(a.goal.score))
    .slice(0, HIGHLIGHTS)
    .map(({ asset, goal }) => ({ ...identityOf(asset), ...performanceOf(goal) }));

const mostTired = (all: AssetFigures[], limits: FatigueLimits) =>
  all
    .map((asset) => ({ asset, fatigue: fatigueOf(asset, limits) }))
    .filter(({ fatigue: { verdict } }) => verdict === 'fatigued' || verdict === 'declining')
    .sort((a, b) => (a.fatigue.clickRateChangePercent ?? 0) - (b.fatigue.clickRateChangePercent ?? 0))
    .slice(0, HIGHLIGHTS)
    .map(({ asset, fatigue }) => ({ ...identityOf(asset), ...fatigue, activeAdCount: useOf(asset).activeAdCount }));

function totalsOf(all: AdFigures[]) {
  const spendOf = (ads: AdFigures[]) => (ads.some(({ spend }) => spend !== null) ? amountOf(ads, 'spend') : undefined);
  return [...groupBy(all, ({ currency }) => currency)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([currency, ads]) => {
      const ungrouped = ads.filter(({ asset }) => asset === null);
      return {
        currency,
        adCount: ads.length,
        spend: spendOf(ads),
        ungroupedAdCount: ungrouped.length,
        ungroupedSpend: spendOf(ungrouped),
      };
    });
}

/** Meta's ads, by the image or video that they show. */
export async function assetInsights({ db, clock }: Deps, workspaceId: string, inReach: AdAccount[], limit: number) {
  const accounts = inReach.filter(({ platform }) => platform === 'meta');
  const spans = spansOf(accounts);
  // An asset can run in several accounts, so one account's own standard applies only when it is alone.
  const limits = standardFor(
    await currentStandard(db, workspaceId),
    accounts.length === 1 ? accounts[0]?.id : undefined,
  );
  const ads = await inBatches(spans, (batch) => listAdFigures(db, batch));
  const all = groupByAsset(ads);
  const reused = all.filter((asset) => asset.ads.length > 1).sort((a, b) => b.ads.length - a.ads.length);
  const assets = all.slice(0, limit).map((asset) => inFull(asset, limits));
  const [winners, losers, fatigued] = [clearest(all, 'cheaper'), clearest(all, 'dearer'), mostTired(all, limits)];

  const [best, tired] = [winners[0], fatigued[0]];
  const money = (amount: number | null, currency: string) => VOICES.en.money(amount ?? 0, currency);
  const untagged = assets.filter(({ missingMetadata }) => missingMetadata.length > 0).length;
  const summary = [
    `${plural(all.length, 'asset')} in ${plural(spans.length, 'Meta account')}, over ${WINDOW_DAYS} days; ${reused.length} in more than one ad.`,
    best
      ? `The clearest winner is the ${best.type} of "${best.topAdName}", at ${money(best.costPerResult, best.currency)} a result` +
        (best.othersCostPerResult === null
          ? ' where the others in the same accounts have none.'
          : ` against ${money(best.othersCostPerResult, best.currency)} for the others in the same accounts.`)
      : 'There is not enough data to call any asset a winner.',
    tired &&
      `The click rate of the ${tired.type} of "${tired.topAdName}" has fallen by ${-(tired.clickRateChangePercent ?? 0)}% in three weeks.`,
    untagged > 0 && `Metadata is missing for ${untagged} of the ${assets.length} most shown.`,
  ];
  const syncs = accounts.flatMap(({ syncedAt }) => syncedAt ?? []);
  return {
    answer:
      all.length > 0
        ? summary.filter(Boolean).join(' ')
        : 'There is not enough data: no synced Meta account in this call has an ad with one image or video.',
    assetCount: all.length,
    repeatedCount: reused.length,
    periods: [...groupBy(spans, ({ from }) => from).values()].flatMap(([span, ...alike]) =>
      span ? { from: span.from, to: span.to, accountCount: alike.length + 1 } : [],
    ),
    oldestSyncAt: syncs.length > 0 ? earliest(syncs).toISOString() : null,
    totals: totalsOf(ads),
    winners,
    losers,
    fatigued,
    repeated: reused.slice(0, HIGHLIGHTS).map((asset) => ({ ...identityOf(asset), ...useOf(asset) })),
    assets,
    notes: [
      ...dataCaveats(accounts, clock.now(), VOICES.en),
      ...(accounts.length < inReach.length
        ? ['Google Ads accounts are left out. creative_review reads their ads.']
        : []),
    ],
    limits: LIMITS,
  };
}
