import { z } from 'zod';
import type { EntityLevel } from '../../domain/campaigns/entity.js';
import { type FieldName, type Fields, hasBudget, namesIn, pickFields } from '../../domain/campaigns/fields.js';
import type { PlacedAd, Source, SourceAd, SourceAdGroup, SourceCampaign } from '../../domain/campaigns/source.js';
import { groupBy, omit, pick } from '../../domain/collections.js';
import { together } from '../../domain/promises.js';
import { words } from '../../domain/text.js';
import { DAY, SECOND } from '../../domain/time.js';
import { toEntity } from './entities.js';
import type { Params } from './graph.js';
import { adLabels, adNode, FIELDS, isSet, LISTED_STATUSES } from './nodes.js';
import { type MetaAccount, readNode } from './read-entity.js';
import { WHOLE_CREATIVE_FIELDS, wholeCreative } from './source-creative.js';
import { writableTargeting } from './source-targeting.js';
import { targetingFields } from './targeting-fields.js';

/** `/copies` is of no use here: it takes no label to find a lost copy by, and fails on ads with `standard_enhancements`. */

/** Settings that read back as they are written. Budgets, bids and times go by way of `Fields`. */
const KEPT = {
  campaign: words(`
    buying_type special_ad_categories special_ad_category_country spend_cap promoted_object pacing_type
    is_skadnetwork_attribution`),
  ad_group: words(`
    optimization_goal optimization_sub_event billing_event destination_type promoted_object targeting attribution_spec
    adset_schedule pacing_type bid_adjustments bid_constraints frequency_control_specs daily_min_spend_target
    daily_spend_cap lifetime_min_spend_target lifetime_spend_cap min_budget_spend_percentage max_budget_spend_percentage
    existing_customer_budget_percentage is_dynamic_creative is_incremental_attribution_enabled dsa_beneficiary dsa_payor
    multi_optimization_goal_weight placement_soft_opt_out regional_regulated_categories regional_regulation_identities
    value_rule_set_id value_rules_applied`),
  ad: words('ad_schedule_start_time ad_schedule_end_time engagement_audience creative_asset_groups_spec'),
};

/** Read only to say that a copy goes without them. */
const LOST = {
  is_budget_schedule_enabled: 'its scheduled budget increases',
  creative_sequence: 'its sequence of ads',
  time_based_ad_rotation_intervals: 'its rotation of ads by time',
};

const SPENDING: FieldName[] = ['dailyBudget', 'lifetimeBudget', 'bidStrategy', 'bid'];
const CLOSED_CAMPAIGN_TYPES = ['AUTOMATED_SHOPPING_ADS', 'SMART_APP_PROMOTION'];
const OBJECTIVES = words('awareness traffic engagement leads app_promotion sales');

const selection = (...lists: (string | string[])[]) => [...new Set(lists.flat().join().split(','))].join();
const SELECTED = {
  campaign: selection(
    FIELDS.campaign,
    KEPT.campaign,
    'adlabels,smart_promotion_type,is_adset_budget_sharing_enabled,is_budget_schedule_enabled',
  ),
  ad_group: selection(FIELDS.ad_group, KEPT.ad_group, 'adlabels', Object.keys(LOST)),
  ad: `${selection('id,account_id,name,status,effective_status,campaign_id,adset_id,conversion_domain,tracking_specs,adlabels', KEPT.ad)},creative{${WHOLE_CREATIVE_FIELDS}}`,
};

const whole = z.looseObject({ id: z.string(), account_id: z.string() });
type Whole = z.infer<typeof whole>;

/** Those of `names` that have a value. */
const valuesOf = (fields: Fields, names: FieldName[]): Fields =>
  pickFields(
    fields,
    names.filter((name) => fields[name] !== undefined && fields[name] !== null),
  );

/** Meta reads an unused setting as `"0"`, `"NONE"` or `"UNDEFINED"`, and refuses some of those in a write. */
const keptOf = (node: Params, names: string[]): Params =>
  Object.fromEntries(
    Object.entries(pick(node, names)).filter(([, value]) => !['0', 'NONE', 'UNDEFINED'].includes(value as string)),
  );

const identityOf = (id: string, { name, status }: Fields): Pick<Source, 'id' | 'name' | 'status'> => ({
  id,
  name: name ?? id,
  status: status ?? 'paused',
});

/** An inherited marker would make the copy look like a second result of the step that made the source. */
const ownLabels = (node: Params) =>
  adLabels
    .parse(node.adlabels)
    .filter(({ name }) => !name?.startsWith('countersign_'))
    .map(({ id }) => ({ id }));

const lossesOf = (node: Params) =>
  Object.entries(LOST).flatMap(([name, what]) => (isSet(node[name]) ? `Not copied: ${what}.` : []));

/** A copy cannot start in the past, and one that would end within a day could never be switched on in time. */
function scheduleOf({ startAt, endAt }: Fields, needsEnd: boolean, now: Date): { set: Fields; notes: string[] } {
  const start = startAt && new Date(startAt) > now ? { startAt } : {};
  if (!endAt) return { set: start, notes: [] };
  if (Date.parse(endAt) > now.getTime() + DAY) return { set: { ...start, endAt }, notes: [] };
  const over = `Its end, ${endAt}, has passed or is less than a day away`;
  if (!needsEnd) return { set: start, notes: [`${over}, so the copy has none.`] };
  const run = Math.max(2 * DAY, Date.parse(endAt) - Date.parse(startAt ?? endAt));
  const end = new Date(Math.floor((now.getTime() + run) / SECOND) * SECOND).toISOString();
  return { set: { endAt: end }, notes: [`${over}. A lifetime budget needs one, so the copy ends at ${end}.`] };
}

const trackingSpecs = z.array(z.looseObject({})).default([]);

function toAd({ unit }: MetaAccount, node: Whole): SourceAd {
  const { fields, review } = toEntity('ad', adNode.parse(node), unit);
  const tracking = trackingSpecs.parse(node.tracking_specs);
  return {
    ...identityOf(node.id, fields),
    adGroupId: String(fields.adGroupId),
    isRejected: review === 'disapproved',
    isFlexible: Boolean(node.creative_asset_groups_spec),
    set: valuesOf(fields, ['conversionDomain']),
    carried: {
      ...pick(node, KEPT.ad),
      source_ad_id: node.id,
      // Meta adds tracking of an ad's own post by itself.
      ...(tracking.length > 0 && { tracking_specs: tracking.filter((spec) => !spec.post) }),
      adlabels: ownLabels(node),
    },
    notes: review === 'disapproved' ? ['Meta rejected it, and is likely to reject its copy.'] : [],
    ...wholeCreative(node.creative),
  };
}

function toAdGroup({ unit }: MetaAccount, node: Whole, campaign: Fields, ads: SourceAd[], now: Date): SourceAdGroup {
  const placed = writableTargeting(node.targeting, campaign.objective === 'sales');
  const parsed = adNode.parse({ ...node, ...placed.params });
  const { fields, remainingBudget } = toEntity('ad_group', parsed, unit);
  const ownsBudget = hasBudget(fields);
  const schedule = scheduleOf(fields, Boolean(fields.lifetimeBudget ?? campaign.lifetimeBudget), now);
  return {
    ...identityOf(node.id, fields),
    set: {
      ...valuesOf(fields, ownsBudget ? SPENDING : ['bid']),
      ...valuesOf(fields, ['optimizationGoal', 'pixelId', 'conversionEvent', 'beneficiary', 'payer']),
      ...valuesOf(fields, namesIn(targetingFields(parsed.targeting ?? {}))),
      ...schedule.set,
    },
    carried: {
      ...keptOf(node, KEPT.ad_group),
      ...placed.params,
      bid_strategy: ownsBudget ? node.bid_strategy : undefined,
      start_time: schedule.set.startAt,
      end_time: schedule.set.endAt,
      source_adset_id: node.id,
      adlabels: ownLabels(node),
    },
    notes: [...lossesOf(node), ...placed.notes, ...schedule.notes],
    remainingBudget,
    isDynamic: node.is_dynamic_creative === true,
    ads,
  };
}

function obstacleOf(node: Whole, { objective }: Fields): string | undefined {
  if (CLOSED_CAMPAIGN_TYPES.includes(String(node.smart_promotion_type)))
    return 'Meta has closed its kind of Advantage+ campaign to copies';
  if ((node.buying_type ?? 'AUCTION') !== 'AUCTION') return 'it is bought by reservation, which has to be booked anew';
  return OBJECTIVES.includes(objective ?? '') ? undefined : `Meta has retired its objective, ${node.objective}`;
}

function toCampaign(account: MetaAccount, node: Whole, now: Date): Source {
  const { id } = node;
  const { fields } = toEntity('campaign', adNode.parse(node), account.unit);
  const ownsBudget = hasBudget(fields);
  // Without a budget, a campaign's times only reflect those of its ad sets.
  const schedule = scheduleOf(ownsBudget ? fields : {}, Boolean(fields.lifetimeBudget), now);
  const objective = `OUTCOME_${fields.objective?.toUpperCase()}`;
  const renamed = `Meta has retired its objective, ${node.objective}, so the copy has ${objective}.`;
  return {
    ...identityOf(id, fields),
    obstacle: obstacleOf(node, fields),
    set: {
      ...valuesOf(fields, ['objective', 'specialAdCategories', ...(ownsBudget ? SPENDING : [])]),
      ...schedule.set,
    },
    carried: {
      special_ad_categories: [],
      ...omit(keptOf(node, KEPT.campaign), ownsBudget ? [] : ['pacing_type']),
      objective,
      ...(ownsBudget
        ? { bid_strategy: node.bid_strategy, start_time: schedule.set.startAt, stop_time: schedule.set.endAt }
        : { is_adset_budget_sharing_enabled: node.is_adset_budget_sharing_enabled ?? false }),
      source_campaign_id: id,
      adlabels: ownLabels(node),
    },
    notes: [...lossesOf(node), ...schedule.notes, ...(objective === node.objective ? [] : [renamed])],
  };
}

export async function readCampaign(
  account: MetaAccount,
  id: string,
  now: Date,
  adGroupId?: string,
): Promise<SourceCampaign | null> {
  const node = await readNode(account, id, SELECTED.campaign, whole);
  if (!node) return null;
  const list = (path: string, level: 'ad_group' | 'ad') =>
    account.graph.all(path, { fields: SELECTED[level], effective_status: LISTED_STATUSES[level] }, whole);
  const [adSets, adNodes] = await together(list(`${id}/adsets`, 'ad_group'), list(`${adGroupId ?? id}/ads`, 'ad'));
  const ads = groupBy(
    adNodes.map((ad) => toAd(account, ad)),
    (ad) => ad.adGroupId,
  );

  const campaign = toCampaign(account, node, now);
  const adGroups = adSets
    .filter((adSet) => !adGroupId || adSet.id === adGroupId)
    .map((adSet) => toAdGroup(account, adSet, campaign.set, ads.get(adSet.id) ?? [], now));
  return { ...campaign, adGroups };
}

const ABOVE_AD = 'campaign{id,smart_promotion_type},adset{status,is_dynamic_creative,promoted_object}';
const adInPlace = whole.extend({
  campaign: z.object({ id: z.string(), smart_promotion_type: z.string().default('') }),
  adset: adNode.pick({ status: true, promoted_object: true }).extend({ is_dynamic_creative: z.boolean().optional() }),
});

function obstacleBeside({ campaign, adset }: z.infer<typeof adInPlace>): string | undefined {
  if (adset.status === 'ARCHIVED' || adset.status === 'DELETED')
    return `its ad set is ${adset.status.toLowerCase()}, and takes no new ad`;
  if (CLOSED_CAMPAIGN_TYPES.includes(campaign.smart_promotion_type))
    return 'Meta has closed its kind of Advantage+ campaign to changes';
  return adset.is_dynamic_creative ? 'its ad set uses dynamic creative, and can hold only one ad' : undefined;
}

export async function readAd(account: MetaAccount, id: string): Promise<PlacedAd | null> {
  const node = await readNode(account, id, `${SELECTED.ad},${ABOVE_AD}`, adInPlace);
  if (!node) return null;
  const { campaign, adset } = node;
  const place = { campaignId: campaign.id, pixelId: adset.promoted_object?.pixel_id, obstacle: obstacleBeside(node) };
  return { ...toAd(account, node), place };
}

export async function readSource(account: MetaAccount, { type, id }: { type: EntityLevel; id: string }, now: Date) {
  const fields = type === 'ad_group' ? `${SELECTED[type]},campaign{${FIELDS.campaign}}` : SELECTED[type];
  const node = await readNode(account, id, fields, whole);
  if (!node) return null;
  if (type === 'ad') return toAd(account, node);
  if (type === 'campaign') return toCampaign(account, node, now);
  return toAdGroup(account, node, toEntity('campaign', adNode.parse(node.campaign), account.unit).fields, [], now);
}
