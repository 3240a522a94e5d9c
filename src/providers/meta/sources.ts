import { z } from 'zod';
import type { EntityLevel } from '../../domain/campaigns/entity.js';
import { type FieldName, type Fields, hasBudget, namesIn, pickFields } from '../../domain/campaigns/fields.js';
import type { Source, SourceAd, SourceAdGroup, SourceCampaign } from '../../domain/campaigns/source.js';
import { groupBy, omit, pick } from '../../domain/collections.js';
import { together } from '../../domain/promises.js';
import { words } from '../../domain/text.js';
import { DAY, SECOND } from '../../domain/time.js';
import { adParams, CLOSED_CAMPAIGN_TYPES, ownLabels, SOURCE_AD_FIELDS } from './ad-copy.js';
import { toEntity } from './entities.js';
import type { Params } from './graph.js';
import { adNode, FIELDS, LISTED_STATUSES } from './nodes.js';
import { type MetaAccount, readNode } from './read-entity.js';
import { WHOLE_CREATIVE_FIELDS, wholeCreative } from './revise-creative.js';
import { targetingFields } from './targeting-fields.js';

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
};

/** Read only to say that a copy goes without them. */
const LOST = {
  is_budget_schedule_enabled: 'its scheduled budget increases',
  creative_sequence: 'its sequence of ads',
  time_based_ad_rotation_intervals: 'its rotation of ads by time',
};

const SPENDING: FieldName[] = ['dailyBudget', 'lifetimeBudget', 'bidStrategy', 'bid'];
const OBJECTIVES = words('awareness traffic engagement leads app_promotion sales');

const selection = (...lists: (string | string[])[]) => [...new Set(lists.flat().join().split(','))].join();
const SELECTED = {
  campaign: selection(
    FIELDS.campaign,
    KEPT.campaign,
    'adlabels,smart_promotion_type,is_adset_budget_sharing_enabled,is_budget_schedule_enabled',
  ),
  ad_group: selection(FIELDS.ad_group, KEPT.ad_group, 'adlabels', Object.keys(LOST)),
  ad: `${selection(SOURCE_AD_FIELDS, 'effective_status,adset_id')},creative{${WHOLE_CREATIVE_FIELDS}}`,
};

const whole = z.looseObject({ id: z.string(), account_id: z.string() });
type Whole = z.infer<typeof whole>;

/** Those of `names` that have a value. */
const valuesOf = (fields: Fields, names: FieldName[]): Fields =>
  pickFields(
    fields,
    names.filter((name) => fields[name] !== undefined && fields[name] !== null),
  );

const isSet = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value) && value !== '0');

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

const lossesOf = (node: Params) =>
  Object.entries(LOST).flatMap(([name, what]) => (isSet(node[name]) ? `Not copied: ${what}.` : []));

/** Older ad sets still list these, and Meta takes them on no new one. */
const RETIRED = { facebook_positions: 'video_feeds', instagram_positions: 'explore', messenger_positions: 'story' };
const DEVICE_LIMITS = ['device_platforms', 'user_os', 'user_device', 'excluded_user_device'];

const positions = z.array(z.string()).optional();
const wholeTargeting = z.looseObject({
  targeting_automation: z.looseObject({ individual_setting: z.looseObject({}).optional() }).optional(),
  facebook_positions: positions,
  instagram_positions: positions,
  messenger_positions: positions,
});

function writableTargeting(given: unknown, isForSales: boolean): { params: Params; notes: string[] } {
  const targeting = wholeTargeting.parse(given ?? {});
  const notes: string[] = [];
  for (const key of ['facebook_positions', 'instagram_positions', 'messenger_positions'] as const) {
    const others = targeting[key]?.filter((position) => position !== RETIRED[key]);
    // An empty list would mean every position.
    if (!others?.length || others.length === targeting[key]?.length) continue;
    targeting[key] = others;
    notes.push(
      `Removed: the placement ${RETIRED[key]} of ${key.replace('_positions', '')}, which Meta no longer accepts.`,
    );
  }
  // Left out, Meta would switch it on for the copy.
  targeting.targeting_automation = { advantage_audience: 0, ...targeting.targeting_automation };
  const settings = targeting.targeting_automation.individual_setting;
  // A new Sales ad set takes its devices as a hint unless told otherwise.
  if (isForSales && DEVICE_LIMITS.some((name) => isSet(targeting[name])))
    targeting.targeting_automation.individual_setting = { device: 0, ...settings };
  return { params: { targeting }, notes };
}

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

function toAd({ unit }: MetaAccount, node: Whole): SourceAd {
  const { fields, review } = toEntity('ad', adNode.parse(node), unit);
  return {
    ...identityOf(node.id, fields),
    adGroupId: String(fields.adGroupId),
    isRejected: review === 'disapproved',
    isFlexible: Boolean(node.creative_asset_groups_spec),
    set: valuesOf(fields, ['conversionDomain']),
    carried: { ...adParams(node), ...pick(node, ['creative_asset_groups_spec']) },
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

export async function readAd(account: MetaAccount, id: string): Promise<SourceAd | null> {
  const node = await readNode(account, id, SELECTED.ad, whole);
  return node && toAd(account, node);
}

export async function readSource(account: MetaAccount, { type, id }: { type: EntityLevel; id: string }, now: Date) {
  if (type === 'ad') return readAd(account, id);
  const node = await readNode(
    account,
    id,
    `${SELECTED[type]}${type === 'ad_group' ? `,campaign{${FIELDS.campaign}}` : ''}`,
    whole,
  );
  if (!node) return null;
  if (type === 'campaign') return toCampaign(account, node, now);
  return toAdGroup(account, node, toEntity('campaign', adNode.parse(node.campaign), account.unit).fields, [], now);
}
