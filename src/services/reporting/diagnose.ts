import type { AdAccount } from '../../domain/access/account.js';
import { nameOf } from '../../domain/campaigns/entity.js';
import { indexBy, unique } from '../../domain/collections.js';
import { addDays, dayIn, gapsIn, type Period } from '../../domain/days.js';
import { toMajor } from '../../domain/money.js';
import { Refusal } from '../../domain/refusal.js';
import { type ResultKind, resultKindOf, rounded } from '../../domain/reporting/figures.js';
import { changesBetween, checkPeriods, type Side } from '../../domain/reporting/findings/diagnosis.js';
import type { Contributor, Diagnosis } from '../../domain/reporting/findings/diagnosis-wording.js';
import type { Tally } from '../../domain/reporting/findings/snapshot.js';
import { listEntities } from '../../store/campaigns/entities.js';
import { countEdits } from '../../store/reporting/analysis-reads.js';
import { sumMetrics, type Totals, type TotalsQuery } from '../../store/reporting/metrics.js';
import { platformOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';

export interface DiagnosisQuery {
  before: Period;
  after: Period;
  campaignId?: string;
  actionType?: string;
}

/** An account has no objective, so its results are the first kind that it reports. */
function accountResultKind(
  { platform }: AdAccount,
  totals: (Totals | undefined)[],
  preferred: ResultKind | undefined,
): ResultKind {
  const own: ResultKind = platform === 'meta' ? 'purchases' : 'conversions';
  return [preferred ?? own, own, 'leads' as const].find((kind) => totals.some((row) => row?.[kind])) ?? own;
}

export async function diagnose(
  deps: Deps,
  account: AdAccount,
  query: DiagnosisQuery,
  clientKind: ResultKind | undefined,
): Promise<Diagnosis & { name: string; resultKind: ResultKind }> {
  const { db, clock } = deps;
  const { campaignId, actionType } = query;
  const today = dayIn(account.timeZone, clock.now());
  checkPeriods(query.before, query.after, today);
  const entities = await listEntities(
    db,
    campaignId ? { accountIds: [account.id], campaignId } : { accountIds: [account.id], type: 'campaign' },
  );
  const campaign = entities.find(({ type, id }) => type === 'campaign' && id === campaignId);
  if (campaignId && !campaign)
    throw new Refusal(
      'entity_not_found',
      `campaignId: the last sync of this account holds no campaign ${campaignId}. Use an id from reporting_overview.`,
    );

  const parts = indexBy(
    entities.filter(({ type }) => type === (campaign ? 'ad_group' : 'campaign')),
    ({ id }) => id,
  );
  const entityIds = campaign && [campaign.id];
  const read = async (period: Period) => {
    const sum = (of: Omit<TotalsQuery, 'spans'>) =>
      sumMetrics(db, { ...of, actionType, spans: [{ accountId: account.id, ...period }] });
    const [[whole], ofParts, [ofAds]] = await Promise.all([
      sum({ level: campaign ? 'campaign' : 'account', entityIds }),
      sum(campaign ? { level: 'ad_group', entityIds: [...parts.keys()] } : { level: 'campaign' }),
      campaign ? sum({ level: 'ad', rollUpTo: 'campaign', entityIds }) : [],
    ]);
    return { period, whole, ofAds, parts: indexBy(ofParts, ({ entityId }) => entityId) };
  };
  const [was, is, editCount] = await Promise.all([
    read(query.before),
    read(query.after),
    countEdits(db, account, { from: query.before.from, to: query.after.to }, campaignId),
  ]);

  const resultKind = campaign
    ? resultKindOf(campaign.fields.objective)
    : accountResultKind(account, [was.whole, is.whole], clientKind);
  const resultsOf = (row: Totals | undefined) => row?.[actionType ? 'actionCount' : resultKind] ?? 0;
  const tallyOf = (row: Totals): Tally => ({
    ...row,
    spend: toMajor(row.spend),
    revenue: toMajor(row.revenue),
    results: resultsOf(row),
  });
  // The day of the sync was still in progress.
  const wholeDays =
    account.coveredFrom && account.coveredTo ? { from: account.coveredFrom, to: addDays(account.coveredTo, -1) } : null;
  const [before, after] = [was, is].map(({ period, whole }) => ({
    period,
    gaps: gapsIn(period, wholeDays),
    tally: whole ? tallyOf(whole) : null,
  })) as [Side, Side];

  const outcomeOf = (row: Totals | undefined) =>
    row ? { spend: rounded(toMajor(row.spend)), results: rounded(resultsOf(row)) } : null;
  const contributors = unique([...was.parts.keys(), ...is.parts.keys()]).map((entityId): Contributor => {
    const entity = parts.get(entityId);
    const sides = { before: outcomeOf(was.parts.get(entityId)), after: outcomeOf(is.parts.get(entityId)) };
    return {
      entityType: campaign ? 'adset' : 'campaign',
      entityId,
      name: entity ? nameOf(entity) : entityId,
      ...sides,
    };
  });
  const weightOf = ({ before, after }: Contributor) => Math.abs((after?.results ?? 0) - (before?.results ?? 0));

  function doubt(): Diagnosis['doubt'] {
    if ([was, is].some(({ whole, ofAds }) => resultsOf(whole) === 0 && resultsOf(ofAds) > 0)) return 'figures_disagree';
    if (!was.whole || !is.whole || resultsOf(was.whole) + resultsOf(is.whole) > 0) return null;
    return actionType ? 'action_not_reported' : 'not_measured';
  }
  const doubted = doubt();
  const isOfResults = (metric: string) =>
    ['results', 'conversionRatePercent', 'costPerResult', 'revenue', 'roas'].includes(metric);
  const lagDays =
    resultKind === 'linkClicks' || resultKind === 'impressions'
      ? 0
      : platformOf(deps, account.platform).reporting.conversionLagDays;
  return {
    name: campaign ? nameOf(campaign) : account.name,
    resultKind,
    before,
    after,
    changes: changesBetween(before, after).map((change) =>
      doubted && isOfResults(change.metric)
        ? { metric: change.metric, before: change.before, after: change.after, changePercent: null }
        : change,
    ),
    contributors: contributors.sort((a, b) => weightOf(b) - weightOf(a) || a.entityId.localeCompare(b.entityId)),
    settledTo: addDays(account.coveredTo ?? today, -1 - lagDays),
    doubt: doubted,
    editCount,
  };
}
