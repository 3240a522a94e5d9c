import { groupBy, unique } from '../../collections.js';
import { toMajor } from '../../money.js';
import { costInterval, type Interval } from '../intervals.js';
import { type BudgetOwner, ownersByCampaign } from './budget-owners.js';
import { hasSoundResults } from './results.js';
import type { Wording } from './rule.js';
import { type Campaign, countsConversions, perSnapshot, type Snapshot, type Tally, tally } from './snapshot.js';

/** The cost per result that something is held to. A ROAS target becomes a cost through the average order. */
export interface Benchmark {
  source: 'target_cpa' | 'target_roas' | 'account';
  cost: number;
}

/** The stricter of the client's targets that apply. */
export function targetFor(campaign: Campaign, own: Tally, { client, platform }: Snapshot): Benchmark | null {
  if (!client || !countsConversions(campaign)) return null;
  const isSameResult =
    client.resultKind === campaign.resultKind ||
    (platform === 'meta' && campaign.resultKind === 'purchases' && client.resultKind === 'conversions');
  const targets: Benchmark[] = [];
  if (client.targetCpa && isSameResult) targets.push({ source: 'target_cpa', cost: toMajor(client.targetCpa) });
  if (client.targetRoas && campaign.resultKind !== 'leads' && own.revenue > 0 && own.results > 0)
    targets.push({ source: 'target_roas', cost: own.revenue / own.results / client.targetRoas });
  return targets.sort((a, b) => a.cost - b.cost)[0] ?? null;
}

/** For each kind of result, the costs that are known well enough to compare with, cheapest first, and each budget's place. */
const peersIn = perSnapshot((snapshot) => {
  const peers = unique([...ownersByCampaign(snapshot).values()].flat())
    .filter(
      ({ isRunning, campaigns }) => isRunning && campaigns.every((campaign) => hasSoundResults(campaign, snapshot)),
    )
    .flatMap((owner) => {
      const [{ resultKind }] = owner.campaigns;
      const { spend, results } = tally(owner.slices, resultKind, snapshot.windows.settledMonth);
      return results >= snapshot.standard.minResults && spend > 0 ? { owner, resultKind, cost: spend / results } : [];
    })
    .sort((a, b) => a.cost - b.cost);
  const ofKind = groupBy(peers, ({ resultKind }) => resultKind);
  return {
    ofKind,
    places: new Map([...ofKind.values()].flatMap((ranked) => ranked.map(({ owner }, place) => [owner, place]))),
  };
});

/** Without a target, the median of the account's other budgets: an average would let one star condemn the rest. */
export function benchmarkFor(subject: Campaign | BudgetOwner, own: Tally, snapshot: Snapshot): Benchmark | null {
  const campaign = 'campaigns' in subject ? subject.campaigns[0] : subject;
  const target = targetFor(campaign, own, snapshot);
  if (target) return target;
  const { ofKind, places } = peersIn(snapshot);
  const peers = ofKind.get(campaign.resultKind) ?? [];
  const ownOwners = 'campaigns' in subject ? [subject] : (ownersByCampaign(snapshot).get(campaign.id) ?? []);
  const ownPlaces = ownOwners.flatMap((owner) => places.get(owner) ?? []).sort((a, b) => a - b);
  const otherAt = (place: number) => peers[ownPlaces.reduce((at, skipped) => (skipped <= at ? at + 1 : at), place)];
  const count = peers.length - ownPlaces.length;
  const [lower, upper] = [otherAt((count - 1) >> 1), otherAt(count >> 1)];
  return lower && upper ? { source: 'account', cost: (lower.cost + upper.cost) / 2 } : null;
}

export interface Standing {
  verdict: 'better' | 'worse' | 'unclear';
  cost: Interval | null;
}

/** Better or worse only when the whole interval is. Other campaigns do other jobs, so it takes a wider gap from them. */
export function standingOf(
  { spend, results }: Tally,
  benchmark: Benchmark | null,
  { standard }: Snapshot,
  z?: number,
): Standing {
  const cost = costInterval(spend, results, z);
  if (!cost || !benchmark) return { verdict: 'unclear', cost };
  const gap = 1 + standard.peerGapPercent / 100;
  const [good, bad] = benchmark.source === 'account' ? [1 / gap, gap] : [1, 1 + standard.targetTolerancePercent / 100];
  if (cost.low > benchmark.cost * bad) return { verdict: 'worse', cost };
  return { verdict: results >= standard.minResults && cost.high < benchmark.cost * good ? 'better' : 'unclear', cost };
}

export function benchmarkWords({ source, cost }: Benchmark, { say, money }: Wording): string {
  if (source === 'account')
    return say(`the account's median (${money(cost)})`, `la médiane du compte (${money(cost)})`);
  if (source === 'target_cpa') return say(`the target CPA (${money(cost)})`, `le CPA cible (${money(cost)})`);
  return say(`what the target ROAS allows (${money(cost)})`, `ce que permet le ROAS cible (${money(cost)})`);
}

/** How a cost compares, as a sentence without its full stop. */
export function standingWords(verdict: Standing['verdict'], benchmark: Benchmark | null, wording: Wording): string {
  const { say, result } = wording;
  if (!benchmark)
    return say(
      `There is no target and no other budget to compare its cost per ${result} with`,
      `Aucune cible ni autre budget ne permet de comparer son coût par ${result}`,
    );
  const relation = {
    better: say('is clearly lower', 'est nettement plus bas'),
    worse: say('is clearly higher', 'est nettement plus haut'),
    unclear: say('is neither clearly lower nor clearly higher', "n'est ni nettement plus bas ni nettement plus haut"),
  }[verdict];
  const mark = benchmarkWords(benchmark, wording);
  return say(`Its cost per ${result} ${relation} than ${mark}`, `Son coût par ${result} ${relation} que ${mark}`);
}
