import type { AdAccount } from '../../../domain/access/account.js';
import { type Part, type PartKind, type Values, writtenKeyword } from '../../../domain/campaigns/google-ads/parts.js';
import { type Change, isNewId } from '../../../domain/changes/atomic.js';
import { groupBy, indexBy, unique } from '../../../domain/collections.js';
import { dayIn, daysBefore } from '../../../domain/days.js';
import { groupKey, impactOf, type NegativeImpact, type Scope } from '../../../domain/reporting/search-terms/impact.js';
import type { Atomic } from '../../../providers/atomic.js';
import { sumMetrics } from '../../../store/reporting/metrics.js';
import type { Deps } from '../../deps.js';
import { sumTerms } from './mirror.js';

const DAYS_LOOKED_BACK = 30;

const created = (changes: Change[], kind: PartKind): Values[] =>
  changes.flatMap((change) => (change.action === 'create' && change.kind === kind ? change.set : []));

/** The parts of one kind that the account will have, of those that were read. */
function afterwards(changes: Change[], kind: PartKind, read: Part[]): Values[] {
  const changed = indexBy(
    changes.filter((change) => change.kind === kind),
    ({ id }) => id,
  );
  const kept = read.flatMap(({ id, values }) => {
    const change = changed.get(id);
    return change?.action === 'remove' ? [] : { ...values, ...(change?.action === 'update' && change.set) };
  });
  return [...kept, ...created(changes, kind)];
}

const existing = (ids: (string | null | undefined)[]) => unique(ids.flatMap((id) => (id && !isNewId(id) ? id : [])));

/** The keywords of lists, as those of each campaign that uses them. */
function through(uses: Values[], keywords: Values[]): Values[] {
  const byList = groupBy(keywords, ({ listId }) => listId);
  return uses.flatMap(({ campaignId, listId }) =>
    (byList.get(listId) ?? []).map((keyword) => ({ ...keyword, campaignId })),
  );
}

const isNegative = ({ negative, keyword }: Values) => negative && keyword;

/** The negatives that these campaigns have and keep, their own and their lists'. */
async function keptNegatives(atomic: Atomic, changes: Change[], campaignIds: string[]): Promise<Values[]> {
  const removals = changes.filter(({ action }) => action === 'remove');
  const kept = async (kind: PartKind, by: 'campaignId' | 'listId', ids: string[]) =>
    afterwards(removals, kind, await atomic.list(kind, by, ids));
  const [own, links] = await Promise.all([
    kept('campaign_criterion', 'campaignId', campaignIds),
    kept('campaign_list', 'campaignId', campaignIds),
  ]);
  const onLists = await kept('list_keyword', 'listId', existing(links.map(({ listId }) => listId)));
  return [...own.filter(isNegative), ...through(links, onLists)];
}

/** Every negative that will newly apply to a campaign: its own, a new one on a list that it uses, and all of a list that it takes up. */
async function campaignNegatives(atomic: Atomic, changes: Change[]): Promise<Values[]> {
  const newOnLists = created(changes, 'list_keyword');
  const newLinks = created(changes, 'campaign_list').filter(({ campaignId }) => !isNewId(campaignId));
  const [links, onLists] = await Promise.all([
    atomic.list('campaign_list', 'listId', existing(newOnLists.map(({ listId }) => listId))),
    atomic.list('list_keyword', 'listId', existing(newLinks.map(({ listId }) => listId))),
  ]);
  return [
    ...created(changes, 'campaign_criterion').filter(isNegative),
    ...through(afterwards(changes, 'campaign_list', links), newOnLists),
    ...through(newLinks, afterwards(changes, 'list_keyword', onLists)),
  ];
}

/**
 * What the negatives among `changes` would have blocked in the last 30 days, and the keywords that they work against.
 * Undefined when none of them reaches a campaign or an ad group that already exists.
 */
export async function negativeImpact(
  deps: Deps,
  account: AdAccount,
  atomic: Atomic,
  changes: Change[],
): Promise<NegativeImpact | undefined> {
  const ofGroups = groupBy(created(changes, 'ad_group_criterion').filter(isNegative), ({ adGroupId }) => adGroupId);
  const [negatives, negated] = await Promise.all([
    campaignNegatives(atomic, changes),
    atomic.list('ad_group', 'id', existing([...ofGroups.keys()])),
  ]);
  const ofCampaigns = groupBy(negatives, ({ campaignId }) => campaignId);
  const campaignIds = existing([...ofCampaigns.keys(), ...negated.map(({ values }) => values.campaignId)]);
  if (campaignIds.length === 0) return undefined;

  const period = daysBefore(dayIn(account.timeZone, deps.clock.now()), DAYS_LOOKED_BACK);
  const totalsOf = (level: 'campaign' | 'ad_group', entityIds: string[]) =>
    sumMetrics(deps.db, { spans: [{ accountId: account.id, ...period }], level, entityIds });
  const concerned = new Set(campaignIds);
  const [campaigns, adGroups, criteria, kept, campaignTotals, groupTotals, { sums, coverage }] = await Promise.all([
    atomic.list('campaign', 'id', existing([...ofCampaigns.keys()])),
    atomic.list('ad_group', 'campaignId', campaignIds),
    atomic.list('ad_group_criterion', 'campaignId', campaignIds),
    keptNegatives(atomic, changes, campaignIds),
    totalsOf('campaign', campaignIds),
    totalsOf(
      'ad_group',
      negated.map(({ id }) => id),
    ),
    sumTerms(deps, account, period, (group) => (concerned.has(group.campaignId) ? groupKey(group) : undefined)),
  ]);

  const scopeOf = ({ kind, id, values }: Part): Scope => {
    const isCampaign = kind === 'campaign';
    return {
      campaignId: values.campaignId ?? id,
      adGroupId: isCampaign ? null : id,
      name: `${isCampaign ? 'campaign' : 'ad group'} "${values.name}"`,
      negatives: unique(((isCampaign ? ofCampaigns : ofGroups).get(id) ?? []).map(writtenKeyword)),
      allConversions:
        (isCampaign ? campaignTotals : groupTotals).find(({ entityId }) => entityId === id)?.conversions ?? 0,
    };
  };
  const groups = indexBy(adGroups, ({ id }) => id);
  const ofAdGroups = afterwards(changes, 'ad_group_criterion', criteria);
  const byOwner = groupBy([...kept, ...ofAdGroups.filter(isNegative)], ({ campaignId, adGroupId = null }) =>
    groupKey({ campaignId: String(campaignId), adGroupId }),
  );
  const standing = new Map([...byOwner].map(([key, own]) => [key, own.map(writtenKeyword)]));
  const keywords = ofAdGroups.flatMap((values) => {
    const group = groups.get(values.adGroupId ?? '');
    if (!group || !values.keyword || values.negative || values.status === 'paused') return [];
    return {
      written: writtenKeyword(values),
      campaignId: String(group.values.campaignId),
      adGroupId: group.id,
      adGroupName: String(group.values.name),
    };
  });
  return impactOf(
    [...campaigns, ...negated].map(scopeOf),
    { period, missingDays: coverage.missingDays, sums, standing },
    keywords,
  );
}
