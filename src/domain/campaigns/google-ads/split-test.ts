import { labelOf, type Wording } from '../../changes/atomic-preview.js';
import { refuseTwins } from '../split-test.js';
import { ASSET_LISTS, type Part, pickValues, unlikeValues, type ValueName, type Values } from './parts.js';

export type Subject = Part & { kind: 'campaign' | 'ad_group' | 'ad' };

const COPY: ValueName[] = ['headlines', 'descriptions'];
const TARGETS: ValueName[] = ['targetCpa', 'targetRoas'];

/** For each variable, what variant A can be, and the values in which a variant of that may differ. */
export const GOOGLE_VARIABLES = {
  search_ad_text: { ad: [...COPY, 'path1', 'path2'] },
  ad_text: { ad: [...COPY, 'longHeadlines'] },
  google_creative: { ad: [...ASSET_LISTS] },
  bidding: { campaign: ['bidStrategy', ...TARGETS, 'maxCpc'], ad_group: TARGETS },
  placements: { campaign: ['searchPartners', 'displayNetwork'] },
} satisfies Record<string, Partial<Record<Subject['kind'], ValueName[]>>>;
export type GoogleVariable = keyof typeof GOOGLE_VARIABLES;

export const isGoogleVariable = (variable: string): variable is GoogleVariable =>
  Object.hasOwn(GOOGLE_VARIABLES, variable);

export const testedValues = (variable: GoogleVariable, kind: Subject['kind']): ValueName[] =>
  (GOOGLE_VARIABLES[variable] as Partial<Record<Subject['kind'], ValueName[]>>)[kind] ?? [];

/** Variant B of an experiment: the draft's counterpart of `a`, with other values. */
export interface Treatment {
  /** As it was when the test was planned. */
  a: Subject;
  set: Values;
}

/**
 * An `experiment` is Google's own random split of a campaign, which has two sides. In a `rotation` the variants are
 * ads beside A in its ad group, and Google chooses among them.
 */
export type GoogleDesign = { method: 'experiment'; treatment: Treatment } | { method: 'rotation' };

/** Another strategy takes the old one's target away. */
export function valuesWith(values: Values, set: Values): Values {
  const isOtherStrategy = set.bidStrategy && set.bidStrategy !== values.bidStrategy;
  return { ...values, ...(isOtherStrategy && { targetCpa: null, targetRoas: null, maxCpc: null }), ...set };
}

/** A line for every value of the kind that any test can change, by which a treatment is shown and read back. */
export function treatmentLines({ kind, values }: Subject, wording: Wording): string[] {
  const variables = Object.keys(GOOGLE_VARIABLES).filter(isGoogleVariable);
  return [...new Set(variables.flatMap((variable) => testedValues(variable, kind)))]
    .filter((name) => values[name] && wording.value(name, values).length > 0)
    .map((name) => `${labelOf(name)}: ${wording.value(name, values).sort().join(' | ')}`);
}

/** How each new variant differs from A. Refuses one that would run just as another does. */
export function describeVariants(names: ValueName[], a: Values, others: Values[], wording: Wording): string[] {
  const all = [a, ...others].map((values) => pickValues(values, names));
  const inWords = (name: ValueName, values: Values) => wording.value(name, values).join(' | ') || 'none';
  refuseTwins(all, unlikeValues);
  return all.slice(1).map((own) =>
    unlikeValues(own, a)
      .map((name) => `${labelOf(name)}: ${inWords(name, own)} (A: ${inWords(name, a)})`)
      .join('; '),
  );
}
