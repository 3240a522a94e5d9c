import { defined } from '../../collections.js';
import { DAY, SECOND } from '../../time.js';
import { type AdSetSpec, MOST_AD_SETS_IN_A_CAMPAIGN } from '../description.js';
import type { Fields } from '../fields.js';
import { hasBudget } from '../fields.js';
import { checkAudience, DEFAULT_AUDIENCE, withAudience } from './audience.js';
import { budgetFactsOf, runOf, withAmounts, withoutBudget } from './budgets.js';
import { existingOf, offer, type Parent, type Spot, sourceOf } from './site.js';
import { composeName } from './templates.js';

const GOALS: Record<string, string> = {
  sales: 'offsite_conversions',
  leads: 'offsite_conversions',
  traffic: 'link_clicks',
  engagement: 'link_clicks',
  awareness: 'reach',
};
const NEEDS_PIXEL = ['offsite_conversions', 'value'];
const NEEDS_BID = ['lowest_cost_with_bid_cap', 'cost_cap'];

/** Platforms keep whole seconds, and the read-back compares instants. */
const toSecond = (instant: string | undefined) =>
  instant && new Date(Math.floor(Date.parse(instant) / SECOND) * SECOND).toISOString();

function withGoal(spot: Spot, spec: AdSetSpec, own: AdSetSpec, fields: Fields, { objective }: Fields): Fields {
  const { pixels } = spot.site.facts;
  const optimizationGoal = spec.optimizationGoal ?? fields.optimizationGoal ?? GOALS[objective ?? ''];
  if (!optimizationGoal) {
    if (objective)
      spot.fault('optimizationGoal', `a campaign for ${objective} has no default. Give one, or copy an ad set of it.`);
    return fields;
  }
  const { pixelId: sourcePixel, conversionEvent: sourceEvent } = fields;
  const pixelId = spec.pixelId ?? sourcePixel;
  if (!NEEDS_PIXEL.includes(optimizationGoal)) {
    // One given in the defaults may be meant for another campaign's ad sets.
    if (own.pixelId || own.conversionEvent)
      spot.fault(
        'pixelId',
        `it optimises for ${optimizationGoal}, which uses no pixel or conversionEvent. Leave both out, or choose sales or leads.`,
      );
    return { ...fields, optimizationGoal };
  }
  // A copy may count its conversions by other means, such as a custom conversion.
  if (!pixelId && optimizationGoal === fields.optimizationGoal) return fields;
  if (!pixelId) spot.fault('pixelId', `a ${objective} campaign needs one. ${offer(pixels)}`);
  spot.requireAmong('pixelId', spec.pixelId, pixels);
  const usual = sourcePixel ? undefined : objective === 'leads' ? 'lead' : 'purchase';
  return defined({
    ...fields,
    optimizationGoal,
    pixelId,
    conversionEvent: spec.conversionEvent ?? sourceEvent ?? usual,
  });
}

function withSpending(spot: Spot, spec: AdSetSpec, source: Fields, campaign: Fields): Fields {
  let fields = withAmounts(spot, spec, source);
  if (hasBudget(campaign)) {
    const field = (['dailyBudget', 'lifetimeBudget', 'bidStrategy'] as const).find((name) => spec[name]);
    const owner = `the campaign "${campaign.name}" owns the budget and the bid strategy`;
    if (field)
      spot.fault(field, `${owner}. Leave this out, or use a campaign without a budget.`, 'budget_owned_elsewhere');
    else if (hasBudget(source))
      spot.site.note(`"${source.name}"`, `Its source's budget is not copied, since ${owner}.`);
    const { bidStrategy: _, ...unowned } = withoutBudget(fields);
    fields = unowned;
  } else {
    if (!hasBudget(fields))
      spot.fault(
        'dailyBudget',
        `give the ad set a budget, since the campaign "${campaign.name}" has none.`,
        'budget_required',
      );
    fields.bidStrategy = spec.bidStrategy ?? fields.bidStrategy ?? 'lowest_cost_without_cap';
  }
  const strategy = fields.bidStrategy ?? campaign.bidStrategy ?? '';
  if (NEEDS_BID.includes(strategy)) {
    if (!fields.bid) spot.fault('bid', `the bid strategy ${strategy} needs one.`);
    return fields;
  }
  if (spec.bid) spot.fault('bid', `the bid strategy ${strategy} takes none. Leave it out, or choose cost_cap.`);
  else if (fields.bid)
    spot.site.note(`"${source.name}"`, `Its source's bid is not copied, since ${strategy} takes none.`);
  const { bid: _, ...unbid } = fields;
  return unbid;
}

/** Why Meta would not take an ad set's end. */
export function problemOfEnd(fields: Fields, campaign: Fields, now: Date): string | undefined {
  const run = runOf(fields, now);
  const isLifetime = fields.lifetimeBudget ?? campaign.lifetimeBudget;
  if (run === null) return isLifetime ? 'a lifetime budget needs an end.' : undefined;
  if (run > (isLifetime ? 0 : DAY)) return undefined;
  const needs = isLifetime ? 'it needs time' : 'a daily budget needs more than 24 hours';
  return `${needs} to run, from startAt or from now if that is later.`;
}

function underExisting(spot: Spot, own: AdSetSpec, campaign: Parent): Parent | undefined {
  const live = existingOf(spot, own);
  if (!live) return undefined;
  if (live.fields.campaignId !== campaign.existingId)
    spot.fault(
      'id',
      `"${live.fields.name}" belongs to the campaign ${live.fields.campaignId}. List it under a campaign with that id.`,
    );
  return {
    rowId: null,
    existingId: live.id,
    lineage: [...campaign.lineage, live.id],
    fields: live.fields,
    variables: { ...campaign.variables, ...variablesOf(live.fields), adset: live.fields.name ?? '', ...own.variables },
  };
}

const variablesOf = ({ countries }: Fields) => ({ countries: countries?.join('-') ?? '' });

/** `spec` is `own` over the description's defaults. */
export function planAdSet(
  spot: Spot,
  { own, spec, naming, isOnlyOne }: { own: AdSetSpec; spec: AdSetSpec; naming?: string; isOnlyOne: boolean },
  campaign: Parent,
): Parent | undefined {
  if (own.id) return underExisting(spot, own, campaign);
  const { site } = spot;
  const source = sourceOf(spot, spec);
  if (spec.copyOf && !source) return undefined;

  const { n, added } = site.countChild(campaign, spot.rowId);
  const there = site.facts.existing.get(`campaign:${campaign.existingId}`)?.adGroups.length ?? 0;
  if (there + added > MOST_AD_SETS_IN_A_CAMPAIGN)
    spot.fault(
      '',
      `a campaign holds at most ${MOST_AD_SETS_IN_A_CAMPAIGN} ad sets, and "${campaign.fields.name}" has ${there} already. Use another campaign.`,
      'campaign_full',
    );

  let fields = withAudience(spot, spec, source?.set ?? DEFAULT_AUDIENCE);
  fields = withSpending(spot, spec, fields, campaign.fields);
  fields = withGoal(spot, spec, own, fields, campaign.fields);
  const { beneficiary, payer = beneficiary } = spec;
  fields = {
    ...fields,
    ...defined({ startAt: toSecond(spec.startAt), endAt: toSecond(spec.endAt), beneficiary, payer }),
  };
  checkAudience(spot, fields, campaign.fields, Boolean(source));
  const endProblem = problemOfEnd(fields, campaign.fields, site.facts.now);
  if (endProblem) spot.fault('endAt', endProblem);

  const variables = { ...campaign.variables, ...variablesOf(fields), n: String(n), ...spec.variables };
  const fallback = isOnlyOne ? '{campaign} - Ad set' : '{campaign} - Ad set {n}';
  fields.name = composeName(spot, { own: spec.name, naming, source: source?.set.name, fallback }, variables);
  const budgets = budgetFactsOf(spot, fields, runOf(fields, site.facts.now));
  spot.create(campaign, { set: fields, carried: source?.carried }, { budgets });
  return {
    rowId: spot.rowId,
    existingId: null,
    lineage: campaign.lineage,
    fields,
    variables: { ...variables, adset: fields.name },
  };
}
