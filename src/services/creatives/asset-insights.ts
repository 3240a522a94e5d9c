import type { AdAccount } from '../../domain/access/account.js';
import { groupBy } from '../../domain/collections.js';
import { metadataOf } from '../../domain/creatives/metadata.js';
import { VOICES } from '../../domain/language.js';
import { toMajor } from '../../domain/money.js';
import { compareCosts } from '../../domain/reporting/cost-comparison.js';
import { type FatigueLimits, judgeFatigue } from '../../domain/reporting/fatigue.js';
import { ratio, roundCount } from '../../domain/reporting/figures.js';
import { dataCaveats } from '../../domain/reporting/findings/data-state.js';
import { standardFor } from '../../domain/reporting/findings/standard.js';
import { Z_999 } from '../../domain/reporting/intervals.js';
import { clipped, plural } from '../../domain/text.js';
import { earliest } from '../../domain/time.js';
import { type AssetFigures, type AssetGoal, surveyAssets } from '../../store/creatives/asset-figures.js';
import { currentStandard } from '../../store/reporting/standards.js';
import type { Deps } from '../deps.js';
import { clickRatePercent, presentFatigue, spansOf, WINDOW_DAYS } from './window.js';

const HIGHLIGHTS = 5;
const ACCOUNTS_NAMED = 5;
const NAME_LENGTH = 100;

const LIMITS = [
  'A verdict compares the cost of a result with that of all other assets in the same currency and kind of result, at 99.9%. ' +
    'Audience, copy and budget differ too, so it does not show that the asset is the cause.',
  'The last days may still gain conversions. Meta gives each upload of a video its own id, so two uploads are two assets.',
  'Ungrouped ads are carousels, flexible ads, existing posts and ads that were deleted before they were read.',
  'Metadata is read from tokens in ad names, such as "angle:durability offer:free-returns".',
];

function performanceOf(goal: AssetGoal) {
  const { currency, resultKind, impressions, clicks } = goal;
  const own = { spend: toMajor(goal.spend), results: roundCount(goal.results) };
  const others = {
    spend: toMajor(BigInt(goal.cohortSpend) - BigInt(goal.spend)),
    results: roundCount(goal.cohortResults - goal.results),
  };
  return {
    currency,
    resultKind,
    ...own,
    revenue: toMajor(goal.revenue),
    impressions,
    clicks,
    ctrPercent: clickRatePercent(goal),
    roas: ratio(toMajor(goal.revenue), own.spend),
    costPerResult: ratio(own.spend, own.results),
    othersCostPerResult: ratio(others.spend, others.results),
    verdict: compareCosts(own, others, resultKind, Z_999),
  };
}

function fatigueOf(asset: AssetFigures, limits: FatigueLimits) {
  const week = (impressions: number | null, clicks: number | null) =>
    impressions === null ? undefined : { impressions, clicks: clicks ?? 0 };
  const earlier = week(asset.earlierImpressions, asset.earlierClicks);
  const recent = week(asset.recentImpressions, asset.recentClicks);
  return presentFatigue(judgeFatigue({ earlier, recent, frequency: asset.frequency }, limits), asset.frequency);
}

function identityOf({ asset, name }: AssetFigures) {
  const [type = '', assetId = ''] = asset.split(':');
  return { type, assetId, topAdName: clipped(name, NAME_LENGTH) };
}

const useOf = ({ adCount, activeAdCount, campaignCount, accountIds }: AssetFigures) => ({
  adCount,
  activeAdCount,
  campaignCount,
  accountCount: accountIds.length,
});

/** Meta's ads, by the image or video that they show. */
export async function assetInsights({ db, clock }: Deps, workspaceId: string, inReach: AdAccount[], limit: number) {
  const accounts = inReach.filter(({ platform }) => platform === 'meta');
  const spans = spansOf(accounts);
  // An asset can run in several accounts, so one account's own standard applies only when it is alone.
  const limits = standardFor(
    await currentStandard(db, workspaceId),
    accounts.length === 1 ? accounts[0]?.id : undefined,
  );
  const survey = await surveyAssets(db, spans, { limit, highlights: HIGHLIGHTS, fatigue: limits });
  const { assetCount, repeatedCount } = survey;

  const assets = survey.assets.slice(0, limit).map((asset) => ({
    ...identityOf(asset),
    ...useOf(asset),
    adIds: asset.adIds,
    accountIds: asset.accountIds.slice(0, ACCOUNTS_NAMED),
    performance: (asset.goals ?? []).map(performanceOf),
    fatigue: fatigueOf(asset, limits),
    ...metadataOf(asset.names ?? []),
  }));
  const byScore = survey.assets
    .flatMap((asset) => (asset.goals ?? []).map((goal) => ({ asset, goal })))
    .sort((a, b) => Math.abs(b.goal.score ?? 0) - Math.abs(a.goal.score ?? 0))
    .map(({ asset, goal }) => ({ ...identityOf(asset), ...performanceOf(goal) }));
  const [winners = [], losers = []] = ['cheaper', 'dearer'].map((wanted) =>
    byScore.filter(({ verdict }) => verdict === wanted).slice(0, HIGHLIGHTS),
  );
  const fatigued = survey.assets
    .map((asset) => ({ ...identityOf(asset), ...fatigueOf(asset, limits), activeAdCount: asset.activeAdCount }))
    .filter(({ verdict }) => verdict === 'fatigued' || verdict === 'declining')
    .sort((a, b) => (a.clickRateChangePercent ?? 0) - (b.clickRateChangePercent ?? 0))
    .slice(0, HIGHLIGHTS);
  const repeated = survey.assets
    .filter(({ adCount }) => adCount > 1)
    .sort((a, b) => b.adCount - a.adCount)
    .slice(0, HIGHLIGHTS)
    .map((asset) => ({ ...identityOf(asset), ...useOf(asset) }));

  const [best, tired] = [winners[0], fatigued[0]];
  const money = (amount: number | null, currency: string) => VOICES.en.money(amount ?? 0, currency);
  const untagged = assets.filter(({ missingMetadata }) => missingMetadata.length > 0).length;
  const summary = [
    `${plural(assetCount, 'asset')} in ${plural(spans.length, 'Meta account')}, over ${WINDOW_DAYS} days; ${repeatedCount} in more than one ad.`,
    best
      ? `The clearest winner is the ${best.type} of "${best.topAdName}", at ${money(best.costPerResult, best.currency)} a result` +
        (best.othersCostPerResult === null
          ? ' where the others have none.'
          : ` against ${money(best.othersCostPerResult, best.currency)} for the others.`)
      : 'There is not enough data to call any asset a winner.',
    tired &&
      `The click rate of the ${tired.type} of "${tired.topAdName}" has fallen by ${-(tired.clickRateChangePercent ?? 0)}% in three weeks.`,
    untagged > 0 && `Metadata is missing for ${untagged} of the ${assets.length} most shown.`,
  ];
  const syncs = accounts.flatMap(({ syncedAt }) => syncedAt ?? []);
  return {
    answer:
      assetCount > 0
        ? summary.filter(Boolean).join(' ')
        : 'There is not enough data: no synced Meta account in this call has an ad with one image or video.',
    assetCount,
    repeatedCount,
    periods: [...groupBy(spans, ({ from }) => from).values()].flatMap(([span, ...alike]) =>
      span ? { from: span.from, to: span.to, accountCount: alike.length + 1 } : [],
    ),
    oldestSyncAt: syncs.length > 0 ? earliest(syncs).toISOString() : null,
    totals: survey.totals.map((total) => ({
      ...total,
      spend: total.spend === null ? undefined : toMajor(total.spend),
      ungroupedSpend: total.ungroupedSpend === null ? undefined : toMajor(total.ungroupedSpend),
    })),
    winners,
    losers,
    fatigued,
    repeated,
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
