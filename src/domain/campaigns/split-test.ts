import type { Plan } from '../changes/plan.js';
import { addDays, dayIn, type Period, startOfDay } from '../days.js';
import { Refusal } from '../refusal.js';
import type { ResultKind } from '../reporting/figures.js';
import { HOUR, later, MINUTE } from '../time.js';
import type { EntityLevel } from './entity.js';
import { describeValue, differences, FIELD_LABELS, type FieldName, type Fields, pickFields } from './fields.js';
import type { GoogleDesign, GoogleVariable } from './google-ads/split-test.js';

export const LABELS = ['A', 'B', 'C', 'D'];

/** For each variable, the level that its variants are made at and the fields in which they may differ. */
export const VARIABLES = {
  audience: {
    level: 'ad_group',
    fields: [
      'countries',
      'regions',
      'cities',
      'ageMin',
      'ageMax',
      'genders',
      'languages',
      'interests',
      'audiences',
      'excludedAudiences',
      'audienceExpansion',
    ],
  },
  placements: { level: 'ad_group', fields: ['placements', 'positions'] },
  bidding: { level: 'ad_group', fields: ['bidStrategy', 'bid'] },
  ad_text: { level: 'ad', fields: ['primaryText', 'headline', 'description', 'callToAction'] },
  creative: { level: 'ad', fields: ['media'] },
} satisfies Record<string, { level: 'ad_group' | 'ad'; fields: FieldName[] }>;
export type Variable = keyof typeof VARIABLES;

export const METRICS = ['cpa', 'conversion_rate'] as const;
export type Metric = (typeof METRICS)[number];

export interface Variant {
  label: string;
  name: string;
  /** Of the audience, in percent. Null where the platform decides. */
  share: number | null;
  /** How it differs from A, in words. */
  change: string;
  /** The variant itself, then any ads in it: each is there already, or the result of a row or of one of its changes. */
  parts: { type: EntityLevel; id: string | null; rowId: string | null; changeId?: string }[];
}

/** What was approved. It never changes, so it is kept in the plan that creates the variants, whose id is the test's. */
export interface SplitTest {
  name: string;
  variable: Variable | GoogleVariable;
  metric: Metric;
  resultKind: ResultKind;
  durationDays: number;
  variants: Variant[];
  /** Only on Google Ads. */
  google?: GoogleDesign;
}

export type SplitTestPlan = Plan & { splitTest: SplitTest };

/** On Google Ads, where no study is created, a launch says itself when the test runs. */
export type LaunchPlan = Plan & { run?: { startAt: string; endAt: string } };

/** The step that puts variant B into an experiment's draft. */
export const TREATMENT_STEP = 'treatment';

export const splitTestIn = (plan: Plan): SplitTest | undefined => (plan as Partial<SplitTestPlan>).splitTest;

/** `all` begins with variant A. */
export function refuseTwins<Variant>(all: Variant[], unlike: (one: Variant, other: Variant) => unknown[]): void {
  for (const [index, own] of all.slice(1).entries()) {
    const twin = all.findIndex((other) => unlike(own, other).length === 0);
    if (twin > index) continue;
    const other = twin === 0 ? 'variant A' : `variants[${twin - 1}]`;
    throw new Refusal('invalid_variants', `variants[${index}]: it is the same as ${other}. Give a value that differs.`);
  }
}

/** How each new variant differs from A. Refuses one that would run just as another does. */
export function describeChanges(variable: Variable, a: Fields, others: Fields[], currency: string): string[] {
  const all = [a, ...others].map((fields) => pickFields(fields, VARIABLES[variable].fields));
  refuseTwins(all, differences);
  return all.slice(1).map((own) => {
    const change = (name: FieldName) =>
      `${FIELD_LABELS[name]}: ${describeValue(name, own[name], currency)} (A: ${describeValue(name, a[name], currency)})`;
    return differences(own, a).map(change).join('; ');
  });
}

const LEAST_SHARE = 10;

export function sharesFor(count: number, given: number[] | undefined): number[] {
  const even = Math.floor(100 / count);
  if (!given) return Array.from({ length: count }, (_, index) => (index === 0 ? 100 - even * (count - 1) : even));
  const total = given.reduce((sum, share) => sum + share, 0);
  if (given.length === count && total === 100 && given.every((share) => share >= LEAST_SHARE)) return given;
  throw new Refusal(
    'invalid_shares',
    `shares: give ${count} percentages, variant A's first, each at least ${LEAST_SHARE} and together 100. Leave it out for an even split.`,
  );
}

/** A study cannot start in the past, so it starts a while after it is proposed. It ends with a day of the account. */
export function scheduleFor(timeZone: string, now: Date, durationDays: number): { startAt: string; endAt: string } {
  const start = new Date(Math.ceil(later(now, HOUR).getTime() / MINUTE) * MINUTE);
  const end = startOfDay(timeZone, addDays(dayIn(timeZone, start), durationDays + 1));
  return { startAt: start.toISOString(), endAt: end.toISOString() };
}

/** An experiment of Google's runs for whole days of the account, from tomorrow. */
export function wholeDaysFor(timeZone: string, now: Date, durationDays: number): { startAt: string; endAt: string } {
  const after = (days: number) => startOfDay(timeZone, addDays(dayIn(timeZone, now), days)).toISOString();
  return { startAt: after(1), endAt: after(1 + durationDays) };
}

/** Reports come by the day, and on the day of the start A also has hours from before the split. */
export const measuredDays = (timeZone: string, startAt: Date, endAt: Date): Period => ({
  from: addDays(dayIn(timeZone, startAt), 1),
  to: addDays(dayIn(timeZone, endAt), -1),
});
