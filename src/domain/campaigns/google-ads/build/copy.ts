import { Changes } from '../../../changes/atomic.js';
import { groupBy } from '../../../collections.js';
import { dayIn } from '../../../days.js';
import { formatMoney } from '../../../money.js';
import { Refusal } from '../../../refusal.js';
import { AD_FORMATS } from '../limits.js';
import { identityOf, isEntityKind, isLinkKind, KINDS, type Part, type PartKind, type Values } from '../parts.js';
import { channelOf } from './campaign.js';
import { GROUP_TYPES } from './groups.js';

/** Parents come before what they hold, and a campaign's brand before its asset groups. */
const HOLDS: Partial<Record<PartKind, PartKind[]>> = {
  campaign: ['campaign_asset', 'campaign_criterion', 'campaign_list', 'ad_group', 'asset_group'],
  ad_group: ['ad_group_criterion', 'ad_group_asset', 'ad'],
  asset_group: ['asset_group_asset', 'signal'],
};

/** Google no longer creates these. Each is the same as its successor with a target. */
const SUCCESSORS: Record<string, string> = {
  target_cpa: 'maximize_conversions',
  target_roas: 'maximize_conversion_value',
};

const SETTABLE = [
  'maximize_conversions',
  'maximize_conversion_value',
  'target_spend',
  'manual_cpc',
  'target_impression_share',
];

const NOT_READ =
  "The copy has the account's conversion goals. It has none of these, if the source does: frequency caps, AI Max, automatic asset settings, brand colours, product feeds and labels.";

export interface Copy {
  changes: Changes;
  notes: string[];
  /** The ids, in the request, of the copies of groups and ads that are paused in the source. */
  staysPaused: string[];
}

interface Setting {
  name: string;
  currency: string;
  timeZone: string;
  now: Date;
}

function campaignValues({ values }: Part, { name, currency, timeZone, now }: Setting, notes: string[]): Values {
  const refuse = (why: string) =>
    new Refusal('source_not_copyable', `entityId: "${values.name}" ${why}. Copy it in Google Ads.`);
  const channel = channelOf(values);
  if (!channel) throw refuse(`is a ${values.channel} campaign, which Countersign does not build`);
  const { bidStrategy: old, portfolioId } = values;
  const bidStrategy = portfolioId ? old : (SUCCESSORS[old ?? ''] ?? SETTABLE.find((one) => one === old));
  if (!bidStrategy) throw refuse(`bids by ${old}, which Countersign cannot set`);
  const ahead = (time: string | null | undefined) => (time && time >= dayIn(timeZone, now) ? time : undefined);
  const endsAt = ahead(values.endsAt);
  if (values.lifetimeBudget && !endsAt) throw refuse('has a total budget, and has ended');
  if (values.endsAt && !endsAt) notes.push(`The source ended on ${values.endsAt.slice(0, 10)}. The copy has no end.`);
  if (values.sharedBudget)
    notes.push(
      `The source shares its budget. The copy gets ${formatMoney(values.dailyBudget ?? '0', currency)} a day of its own.`,
    );
  if (portfolioId) notes.push("The copy joins the source's portfolio bid strategy.");
  if (values.euPoliticalAds === undefined)
    notes.push('The source does not declare whether it has EU political ads. The copy declares that it has none.');
  return {
    ...values,
    ...(channel !== 'search' && { googleSearch: undefined, searchPartners: undefined, displayNetwork: undefined }),
    name,
    bidStrategy,
    startsAt: ahead(values.startsAt),
    endsAt,
    sharedBudget: undefined,
    dailyBudget: values.lifetimeBudget ? undefined : values.dailyBudget,
    euPoliticalAds: values.euPoliticalAds ?? false,
    brandGuidelines: channel === 'performance_max' ? Boolean(values.brandGuidelines) : undefined,
    targetsByGroup: channel === 'demand_gen' ? Boolean(values.targetsByGroup) : undefined,
  };
}

/** Why a part is not copied: a kind of thing to name in a note, or true if Google makes it by itself. */
function obstacleTo({ kind, values }: Part, campaign: Values): string | boolean {
  const type = (values.type ?? values.format ?? '').replaceAll('_', ' ');
  if (kind === 'ad') return !AD_FORMATS.includes(values.format ?? '') && `ads of the type ${type}`;
  if (kind === 'ad_group') {
    const usual = GROUP_TYPES[channelOf(campaign) ?? 'search'];
    return Boolean(usual && values.type !== usual) && `ad groups of the type ${type}`;
  }
  if (values.source === 'automatically_created' || (values.type === 'device' && (values.bidModifier ?? 1) === 1))
    return true;
  const isKnown = isLinkKind(kind) || KINDS[kind].key.some((name) => name !== 'negative' && values[name]);
  return !isKnown && (type ? `targeting by ${type}` : `${KINDS[kind].noun}s of other kinds`);
}

/** The changes that make a paused twin of a campaign, from all that it holds. */
export function copyOf(source: Part, contents: Part[], setting: Setting): Copy {
  const copy: Copy = { changes: new Changes(), notes: [], staysPaused: [] };
  const children = groupBy(contents, ({ kind, values }) => `${kind} ${values[KINDS[kind].parent ?? 'campaignId']}`);
  const [leftOut, seen] = [[] as string[], new Set<string>()];

  function add(part: Part, values: Values, owner: string, campaignId?: string) {
    const { kind } = part;
    const set = { ...values, imageUrl: undefined, ...(isEntityKind(kind) && { status: 'paused' as const }) };
    const path = `${KINDS[kind].noun} ${part.id}`;
    const id = copy.changes.create(kind, set, { path, owner });
    if (kind !== 'campaign' && isEntityKind(kind) && part.values.status === 'paused') copy.staysPaused.push(id);
    for (const held of HOLDS[kind] ?? []) {
      let place = 0;
      for (const child of children.get(`${held} ${part.id}`) ?? []) {
        const own = { ...child.values, campaignId: campaignId ?? id, [KINDS[held].parent ?? 'campaignId']: id };
        const identity = identityOf(held, own, isLinkKind(held));
        const obstacle =
          obstacleTo(child, source.values) || (seen.has(identity) && `${KINDS[held].noun}s that repeat another`);
        seen.add(identity);
        if (typeof obstacle === 'string') leftOut.push(obstacle);
        if (!obstacle) add(child, own, ownerOf(child, values, ++place) ?? owner, campaignId ?? id);
      }
    }
  }

  add(source, campaignValues(source, setting, copy.notes), `Campaign "${setting.name}"`);
  for (const [what, all] of groupBy(leftOut, String)) copy.notes.push(`Not copied: ${what} (${all.length}).`);
  // A source that has never been switched on says nothing of what should stay off.
  if (!contents.some(({ kind, values }) => isEntityKind(kind) && values.status === 'active')) copy.staysPaused = [];
  if (copy.staysPaused.length > 0)
    copy.notes.push(
      `Groups and ads that are paused in the source (${copy.staysPaused.length}) stay paused when the copy is activated.`,
    );
  copy.notes.push(NOT_READ);
  return copy;
}

function ownerOf({ kind, values }: Part, parent: Values, place: number): string | undefined {
  if (kind === 'ad') return `New ad ${place} in "${parent.name}"`;
  return isEntityKind(kind) ? `${kind === 'ad_group' ? 'Ad' : 'Asset'} group "${values.name}"` : undefined;
}
