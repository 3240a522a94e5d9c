import { z } from 'zod';
import { PLATFORMS } from '../access/account.js';
import { shapeFaults } from '../campaigns/documents.js';
import { unique } from '../collections.js';
import { explainIssue, text } from '../inputs.js';
import { Refusal } from '../refusal.js';
import { firstLines } from '../text.js';
import { AMOUNTS_FORM, amounts, condition, faultOf } from './conditions.js';
import { kindOf } from './fields.js';
import { schedule } from './schedule.js';

export const MOST_DEFINITION_KB = 12;
const MOST_COOLDOWN_HOURS = 60 * 24;
const FAULTS_SHOWN = 10;

const sourceId = z
  .string()
  .regex(/^[a-z][a-z0-9_]{0,39}$/, 'Use up to 40 small letters, digits and _, such as losing_ads');
const sourceIds = z.array(sourceId).min(1).max(5);

const ofEverySource = {
  id: sourceId.default('source'),
  conditions: z.array(condition).max(10).default([]),
  match: z.enum(['all', 'any']).default('all'),
};
const sourceOf = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({
    id: ofEverySource.id,
    type: z.literal(type),
    ...shape,
    conditions: ofEverySource.conditions,
    match: ofEverySource.match,
  });

export const source = z
  .discriminatedUnion('type', [
    sourceOf('ad_metrics', {
      level: z.enum(['account', 'campaign', 'ad_group', 'ad', 'budget']),
      days: z.int().min(0).max(30).default(7),
      includeToday: z.boolean().default(false),
      status: z.enum(['running', 'paused']).default('running'),
    }),
    sourceOf('findings', {}),
    sourceOf('pacing', {}),
    sourceOf('signals', {}),
    sourceOf('store', { days: z.int().min(1).max(30).default(1) }),
    sourceOf('search_terms', { days: z.int().min(7).max(60).default(30) }),
  ])
  .superRefine((given, context) => {
    const fault = (path: PropertyKey[], message: string) => context.addIssue({ code: 'custom', path, message });
    given.conditions.forEach((one, index) => {
      const found = faultOf(given.type, one);
      if (found) fault(['conditions', index, found[0]], found[1]);
    });
    if (given.type !== 'ad_metrics') return;
    if (given.days === 0 && !given.includeToday)
      fault(['days'], 'Give at least 1, or set includeToday for today alone');
    if (given.level === 'account' && given.status === 'paused')
      fault(['status'], 'An account is never paused. Leave it out');
  });
export type Source = z.infer<typeof source>;
export type SourceOf<Type extends Source['type']> = Extract<Source, { type: Type }>;

const gates = { onlyIf: sourceIds.optional(), unless: sourceIds.optional() };
const cooldownHours = (least: number) => z.int().min(least).max(MOST_COOLDOWN_HOURS);

const step = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('propose'),
    source: sourceId,
    change: z.enum(['pause', 'resume', 'budget', 'negative_keyword']),
    percent: z.number().min(-90).max(100).optional(),
    limit: z.union([z.number().positive().max(1e12), amounts], { error: `Give ${AMOUNTS_FORM}` }).optional(),
    maxChanges: z.int().min(1).max(50).default(10),
    cooldownHours: cooldownHours(1).default(24),
    ...gates,
  }),
  z.strictObject({
    type: z.literal('message'),
    channelId: z.string().max(64).optional(),
    text: text(1000).optional(),
    sources: sourceIds.optional(),
    cooldownHours: cooldownHours(0).default(24),
    always: z.boolean().default(false),
    ...gates,
  }),
  z.strictObject({
    type: z.literal('model'),
    prompt: text(4000),
    sources: sourceIds.optional(),
    always: z.boolean().default(false),
    ...gates,
  }),
]);
export type Step = z.infer<typeof step>;
export type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;

/** The accounts that an automation reads. With neither, all that its author reaches. */
export const scope = z.object({
  accountIds: z.array(z.string().min(1).max(64)).min(1).max(100).optional(),
  platform: z.enum(PLATFORMS).optional(),
});
export type AccountScope = z.infer<typeof scope>;

function faultOfProposing(
  { change, percent, limit }: StepOf<'propose'>,
  from: Source,
): [field: string, remedy: string] | undefined {
  const metrics = from.type === 'ad_metrics' && from.level !== 'account' ? from : undefined;
  const [suits, wanted] = (
    {
      pause: [metrics?.status === 'running' || from.type === 'findings', 'findings, or ad_metrics of what is running'],
      resume: [metrics?.status === 'paused', 'ad_metrics with the status "paused"'],
      budget: [metrics && metrics.level !== 'ad', 'ad_metrics at the level budget, campaign or ad_group'],
      negative_keyword: [from.type === 'search_terms', 'search_terms'],
    } as const
  )[change];
  if (!suits) return ['source', `The change "${change}" needs a source of ${wanted}`];
  if (from.conditions.length === 0 && from.type !== 'search_terms')
    return ['source', `"${from.id}" has no conditions, so this would change everything. Give it at least one`];
  if (change === 'budget' && !percent) return ['percent', 'Give the change in percent, such as 20 or -20'];
  if (change !== 'budget' && (percent ?? limit) !== undefined)
    return [percent === undefined ? 'limit' : 'percent', 'This goes with the change "budget" only'];
  if (typeof limit === 'object' && Object.values(limit).some((amount) => amount <= 0 || amount > 1e12))
    return ['limit', 'Give amounts above 0'];
  return undefined;
}

const definition = z
  .strictObject({
    schedule,
    ...scope.shape,
    sources: z.array(source).min(1).max(5),
    steps: z.array(step).min(1).max(5),
  })
  .superRefine(({ sources, steps }, context) => {
    const fault = (path: PropertyKey[], message: string) => context.addIssue({ code: 'custom', path, message });
    const ids = sources.map(({ id }) => id);
    ids.forEach((id, index) => {
      if (ids.indexOf(id) < index)
        fault(['sources', index, 'id'], `Another source is called "${id}". Give each its own id`);
    });
    steps.forEach((one, index) => {
      const own = one.type === 'propose' ? { source: [one.source] } : { sources: one.sources };
      for (const [field, named] of Object.entries({ ...own, onlyIf: one.onlyIf, unless: one.unless }))
        if (named?.some((id) => !ids.includes(id))) fault(['steps', index, field], `Choose among ${ids.join(', ')}`);
      const from = one.type === 'propose' && sources.find(({ id }) => id === one.source);
      const found = from && faultOfProposing(one, from);
      if (found) fault(['steps', index, found[0]], found[1]);
      if (one.type === 'model' && steps.findIndex(({ type }) => type === 'model') < index)
        fault(['steps', index], 'An automation has at most one model step');
    });
  });
export type Definition = z.infer<typeof definition>;
export type DefinitionInput = z.input<typeof definition>;

export const invalidAt = (path: string, remedy: string) => new Refusal('invalid_definition', `${path}: ${remedy}`);

/** Refuses with each fault by its path, which starts with `name`. */
export function parseAs<T>(name: string, shape: z.ZodType<T>, given: unknown): T {
  const parsed = z.object({ [name]: shape }).safeParse({ [name]: given }, { error: explainIssue });
  if (parsed.success) return parsed.data[name] as T;
  const faults = shapeFaults(parsed.error).map(({ path, message }) => `${path}: ${message}`);
  throw new Refusal('invalid_definition', firstLines(faults, FAULTS_SHOWN).join(' '));
}

export const parseDefinition = (given: unknown): Definition => parseAs('definition', definition, given);

/** A bare amount takes the accounts' one currency for good, so that an account added later cannot reinterpret it. */
function inCurrency(amount: number, currencies: string[], path: string) {
  const [only, ...others] = unique(currencies);
  if (only && others.length === 0) return { [only]: amount };
  const used = only ? `The accounts use ${[only, ...others].join(', ')}. ` : '';
  throw invalidAt(path, `${used}Give ${AMOUNTS_FORM}.`);
}

export function sourceInCurrency(given: Source, currencies: string[], path: string): Source {
  const conditions = given.conditions.map((one, index) =>
    kindOf(given.type, one.field) === 'money' && !one.times && typeof one.value === 'number' && one.value !== 0
      ? { ...one, value: inCurrency(one.value, currencies, `${path}.conditions[${index}].value`) }
      : one,
  );
  return { ...given, conditions };
}

export const withCurrencies = (given: Definition, currencies: string[]): Definition => ({
  ...given,
  sources: given.sources.map((one, index) => sourceInCurrency(one, currencies, `definition.sources[${index}]`)),
  steps: given.steps.map((one, index) =>
    one.type === 'propose' && typeof one.limit === 'number'
      ? { ...one, limit: inCurrency(one.limit, currencies, `definition.steps[${index}].limit`) }
      : one,
  ),
});

export const hasStep = ({ steps }: Definition, type: Step['type']): boolean => steps.some((one) => one.type === type);

export const channelIdsOf = ({ steps }: Definition): string[] =>
  steps.flatMap((step) => (step.type === 'message' && step.channelId) || []);
