import type { EntityLevel } from '../../campaigns/entity.js';
import type { Fields } from '../../campaigns/fields.js';
import { sumOf, unique } from '../../collections.js';
import type { ResultKind } from '../figures.js';
import { rounded } from '../figures.js';
import { type Benchmark, benchmarkFor, standingOf } from './benchmark.js';
import { type BudgetOwner, ownerName, ownersByCampaign } from './budget-owners.js';
import { CREATIVE_RULES } from './creative-rules.js';
import { FATIGUE_RULES } from './fatigue-rules.js';
import { HEALTH_RULES } from './health-rules.js';
import { hasSoundResults } from './results.js';
import { type Evidence, FAMILIES, type Family, type Hit, type Rule } from './rule.js';
import { type Campaign, type Snapshot, tallyOf } from './snapshot.js';
import { TARGETING_RULES } from './targeting-rules.js';
import { TRACKING_RULES } from './tracking-rules.js';

const RULES_OF: Record<Family, Rule[]> = {
  creative: CREATIVE_RULES,
  targeting: TARGETING_RULES,
  tracking: TRACKING_RULES,
  fatigue: FATIGUE_RULES,
  health: HEALTH_RULES,
};

export const RULES = new Map(
  FAMILIES.flatMap((family) => RULES_OF[family].map((rule) => [rule.id, { ...rule, family }])),
);

/** A stored or shown finding names this many entities, and counts the rest. */
const ENTITIES_SHOWN = 5;

export interface OwnerRef {
  type: BudgetOwner['type'];
  /** Several where the ad sets that it concerns each have a budget. */
  ids: string[];
  name?: string;
}

/** What one rule found in one campaign. */
export interface Finding {
  rule: string;
  campaignId: string;
  campaignName: string;
  objective: string | null;
  resultKind: ResultKind;
  budgetOwner: OwnerRef | null;
  /** The campaign's part of its account's spend in the last week, which ranks findings across currencies. */
  spendShare: number;
  entityCount: number;
  entities: { type: EntityLevel; id: string; name: string; evidence: Evidence; set?: Fields; isManual?: boolean }[];
}

export interface CampaignReview {
  id: string;
  name: string;
  state: 'running' | 'paused' | 'outside_dates';
  objective: string | null;
  resultKind: ResultKind;
  /** What its ad sets optimise for, or a Google campaign's bid strategy. */
  goals: string[];
  budgetOwner: OwnerRef | null;
  /** Of the fortnight. Null when the platform reported nothing. */
  figures: { days: number; spend: number; results: number; revenue: number } | null;
  standing: 'better' | 'worse' | 'unclear' | 'not_enough_data' | 'no_benchmark' | 'not_measured' | 'doubtful_results';
  benchmark: Benchmark | null;
}

export interface Review {
  findings: Finding[];
  campaigns: CampaignReview[];
}

/** The same for as long as the rule finds something in that campaign. */
export const findingId = (accountId: string, { campaignId, rule }: Pick<Finding, 'campaignId' | 'rule'>): string =>
  `${accountId}:${campaignId}:${rule}`;

function ownerOf(campaign: Campaign, snapshot: Snapshot, concerned: Hit['entity'][] = [campaign]): OwnerRef | null {
  const all = ownersByCampaign(snapshot).get(campaign.id) ?? [];
  const ids = new Set(concerned.flatMap(({ id, fields }) => [id, fields.adGroupId]));
  const owners = all.filter(
    ({ type, id, isRunning }) =>
      type !== 'adset' || ids.has(id) || (ids.has(campaign.id) && isRunning === campaign.isRunning),
  );
  const [first] = owners;
  if (!first) return null;
  return {
    type: first.type,
    ids: owners.slice(0, 20).map(({ id }) => id),
    name: owners.length === 1 ? ownerName(first) : undefined,
  };
}

/** Paused and finished campaigns have no findings. */
export function findingsOf(snapshot: Snapshot, mostEntities = ENTITIES_SHOWN): Finding[] {
  const { standard, isCovered, campaigns, windows } = snapshot;
  const rules = [...RULES.values()].filter(
    ({ id, needsFigures }) => !standard.disabledRules.includes(id) && (isCovered || !needsFigures),
  );
  const spendOf = (campaign: Campaign) => tallyOf(campaign, windows.week).spend;
  const accountSpend = sumOf(campaigns, spendOf);
  return campaigns
    .filter(({ isRunning }) => isRunning)
    .flatMap((campaign) =>
      rules.flatMap((rule) => {
        const hits = rule.find(campaign, snapshot);
        if (hits.length === 0) return [];
        return {
          rule: rule.id,
          campaignId: campaign.id,
          campaignName: campaign.fields.name ?? campaign.id,
          objective: campaign.fields.objective ?? null,
          resultKind: campaign.resultKind,
          budgetOwner: ownerOf(
            campaign,
            snapshot,
            hits.map(({ entity }) => entity),
          ),
          spendShare: accountSpend && rounded(spendOf(campaign) / accountSpend),
          entityCount: hits.length,
          entities: hits
            .slice(0, mostEntities)
            .map(({ entity: { type, id, fields }, ...hit }) => ({ type, id, name: fields.name ?? id, ...hit })),
        };
      }),
    );
}

function reviewCampaign(campaign: Campaign, snapshot: Snapshot): CampaignReview {
  const { id, fields, resultKind } = campaign;
  const { days, spend, results, revenue } = tallyOf(campaign, snapshot.windows.fortnight);
  const settled = tallyOf(campaign, snapshot.windows.settledFortnight);
  const benchmark = benchmarkFor(campaign, settled, snapshot);
  function standing(): CampaignReview['standing'] {
    if (!campaign.isMeasured) return 'not_measured';
    if (!snapshot.isCovered) return 'not_enough_data';
    if (!hasSoundResults(campaign, snapshot)) return 'doubtful_results';
    const { verdict } = standingOf(settled, benchmark, snapshot);
    if (verdict !== 'unclear') return verdict;
    if (settled.results < snapshot.standard.minResults) return 'not_enough_data';
    return benchmark ? verdict : 'no_benchmark';
  }
  const groups = campaign.isRunning ? campaign.adGroups : campaign.idleAdGroups;
  const goals =
    snapshot.platform === 'meta'
      ? groups.map((group) => group.fields.conversionEvent ?? group.fields.optimizationGoal)
      : [fields.bidStrategy];
  return {
    id,
    name: fields.name ?? id,
    state: campaign.isRunning ? 'running' : fields.status === 'paused' ? 'paused' : 'outside_dates',
    objective: fields.objective ?? null,
    resultKind,
    goals: unique(goals.flatMap((goal) => goal ?? [])),
    budgetOwner: ownerOf(campaign, snapshot),
    figures: days > 0 ? { days, spend: rounded(spend), results: rounded(results), revenue: rounded(revenue) } : null,
    standing: standing(),
    benchmark: benchmark && { ...benchmark, cost: rounded(benchmark.cost) },
  };
}

export const reviewOf = (snapshot: Snapshot): Review => ({
  findings: findingsOf(snapshot),
  campaigns: snapshot.campaigns.map((campaign) => reviewCampaign(campaign, snapshot)),
});
