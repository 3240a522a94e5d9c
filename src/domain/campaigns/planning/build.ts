import type { PlanRow } from '../../changes/plan.js';
import { defined } from '../../collections.js';
import { digestOf } from '../../digest.js';
import { type AdSetSpec, type CampaignDescription, type CampaignSpec, MOST_ADS } from '../description.js';
import { hasBudget } from '../fields.js';
import type { Fault, Placed } from '../launch.js';
import { overDefaults, planAd } from './ad.js';
import { planAdSet } from './ad-set.js';
import { budgetFactsOf, runOf, withAmounts } from './budgets.js';
import { type AccountFacts, existingOf, type Parent, Site, type Spot, sourceOf } from './site.js';
import { composeName } from './templates.js';

function adSetOverDefaults(own: AdSetSpec, { defaults }: CampaignDescription): AdSetSpec {
  if (own.id) return own;
  const { dailyBudget: _d, lifetimeBudget: _l, ...budgetless } = defaults?.adSet ?? {};
  return {
    ...(hasBudget(own) ? budgetless : defaults?.adSet),
    ...defined(own),
    targeting: { ...defaults?.adSet?.targeting, ...defined(own.targeting ?? {}) },
    variables: { ...defaults?.adSet?.variables, ...own.variables },
  };
}

/** Every ad set and ad, with the defaults filled in. */
export function specsIn(description: CampaignDescription) {
  const adSets = description.campaigns.flatMap(({ adSets }) =>
    adSets.map((own) => adSetOverDefaults(own, description)),
  );
  return { adSets, ads: adSets.flatMap(({ ads }) => ads.map((own) => overDefaults(own, description.defaults?.ad))) };
}

/** What is refused before the account is asked anything. */
export function faultsOfSize(description: CampaignDescription): Fault[] {
  return Object.entries(specsIn(description))
    .filter(([, specs]) => specs.length > MOST_ADS)
    .map(([name, { length }]) => ({
      path: 'campaigns',
      code: 'launch_too_large',
      message: `one launch takes at most ${MOST_ADS} ${name === 'ads' ? name : 'ad sets'}, and this has ${length}. Split it.`,
    }));
}

function planCampaign(spot: Spot, spec: CampaignSpec, description: CampaignDescription, n: number): Parent | undefined {
  const { now, day } = spot.site.facts;
  const variablesOf = (objective?: string | null) => ({
    date: day,
    n: String(n),
    objective: objective ?? '',
    ...description.variables,
    ...spec.variables,
  });
  if (spec.id) {
    const { id, fields } = existingOf(spot, spec) ?? {};
    if (!id || !fields) return undefined;
    const variables = { ...variablesOf(fields.objective), campaign: fields.name ?? '' };
    return { rowId: null, existingId: id, lineage: [id], fields, variables };
  }
  const source = sourceOf(spot, spec);
  if (spec.copyOf && !source) return undefined;

  const fields = withAmounts(spot, spec, source?.set ?? { specialAdCategories: [] });
  if (source && spec.objective && spec.objective !== fields.objective)
    spot.fault(
      'objective',
      `a copy keeps its source's, which is ${fields.objective}. Leave it out, or build a new campaign.`,
    );
  fields.objective ??= spec.objective;
  if (!fields.objective) spot.fault('objective', 'give one, such as sales, leads or traffic.');
  if (spec.specialAdCategories) fields.specialAdCategories = spec.specialAdCategories.map((one) => one.toUpperCase());
  if (hasBudget(fields)) fields.bidStrategy = spec.bidStrategy ?? fields.bidStrategy ?? 'lowest_cost_without_cap';
  else if (spec.bidStrategy)
    spot.fault('bidStrategy', 'it goes with the budget. Give it on the ad sets, or give the campaign a budget.');

  const variables = variablesOf(fields.objective);
  fields.name = composeName(
    spot,
    { own: spec.name, naming: description.naming?.campaign, source: source?.set.name },
    variables,
  );
  const runs = [
    fields,
    ...spec.adSets.map((own) => ({ ...own.source?.set, ...timesOf(adSetOverDefaults(own, description)) })),
  ];
  const budgets = budgetFactsOf(spot, fields, Math.max(...runs.map((times) => runOf(times, now) ?? 0)));
  spot.create(null, defined({ set: fields, carried: source?.carried }), { budgets });
  return {
    rowId: spot.rowId,
    existingId: null,
    lineage: [],
    fields,
    variables: { ...variables, campaign: fields.name },
  };
}

const timesOf = ({ startAt, endAt }: AdSetSpec) => defined({ startAt, endAt });

export interface Built {
  rows: PlanRow[];
  placed: Placed[];
  faults: Fault[];
  notes: string[];
  roots: string[];
}

/** Turns a description into rows, finding every fault on the way. Uploads come last, as they are of least interest. */
export function buildLaunch(description: CampaignDescription, facts: AccountFacts): Built {
  const site = new Site(facts);
  const { currency } = facts.account;
  const { naming, defaults } = description;
  if (description.currency && description.currency !== currency)
    site.faults.push({
      path: 'currency',
      code: 'invalid_campaign',
      message: `the account bills in ${currency}. Give amounts in it.`,
    });

  for (const [c, spec] of description.campaigns.entries()) {
    const top = site.spot('campaign', null, c, spec);
    const campaign = planCampaign(top, spec, description, c + 1);
    if (!campaign) continue;
    for (const [s, own] of spec.adSets.entries()) {
      const middle = site.spot('ad_group', top, s, own);
      const adSet = planAdSet(
        middle,
        { own, spec: adSetOverDefaults(own, description), naming: naming?.adSet, isOnlyOne: spec.adSets.length === 1 },
        campaign,
      );
      if (!adSet) continue;
      for (const [a, ad] of own.ads.entries()) {
        const spot = site.spot('ad', middle, a, ad);
        planAd(
          spot,
          { own: ad, spec: overDefaults(ad, defaults?.ad), naming: naming?.ad, isOnlyOne: own.ads.length === 1 },
          adSet,
        );
      }
    }
  }

  const notes = [...site.notes].map(([sentence, subjects]) => {
    const [first, ...others] = new Set(subjects);
    return `${first}${others.length > 0 ? ` and ${others.length} more` : ''}: ${sentence}`;
  });
  const roots = site.roots.map((root) => digestOf(root).slice(0, 16));
  return { rows: [...site.rows, ...site.uploads.values()], placed: site.placed, faults: site.faults, notes, roots };
}
