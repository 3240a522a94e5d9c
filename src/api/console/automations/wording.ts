import { describeChange } from '../../../domain/automations/changes.js';
import { type Amounts, type Condition, isAmounts } from '../../../domain/automations/conditions.js';
import type { Source, Step } from '../../../domain/automations/definition.js';
import { kindOf, labelOf } from '../../../domain/automations/fields.js';
import { plural } from '../../../domain/text.js';
import { inWords, majorMoney } from '../ui/index.js';

const OPERATORS: Record<Condition['op'], string> = {
  '>': 'above',
  '>=': 'at least',
  '<': 'below',
  '<=': 'at most',
  '=': 'is',
  '!=': 'is not',
  in: 'is one of',
  contains: 'contains',
  not_contains: 'does not contain',
};

const amountsInWords = (amounts: Amounts) =>
  Object.entries(amounts)
    .map(([currency, amount]) => majorMoney(amount, currency))
    .join(' or ');

/** All of a condition but its value. */
export const questionOf = ({ field, op, value }: Condition): string =>
  inWords(`${labelOf(field)} ${op === '=' && typeof value !== 'string' ? 'exactly' : OPERATORS[op]}`);

export function conditionInWords({ type }: Source, condition: Condition): string {
  const { field, value, times } = condition;
  const kind = kindOf(type, field);
  const plain = [value].flat().map((one) => (kind === 'text' ? `"${one}"` : String(one).replaceAll('_', ' ')));
  const unit = times ? ` times the ${labelOf(times)}` : kind === 'percent' ? '%' : '';
  return `${questionOf(condition)} ${isAmounts(value) ? amountsInWords(value) : plain.join(', ')}${unit}`;
}

const LEVELS = { account: 'accounts', campaign: 'campaigns', ad_group: 'ad sets', ad: 'ads', budget: 'daily budgets' };
const SOURCES = {
  findings: 'Findings',
  pacing: "Each client's month",
  signals: 'The Signal',
  store: 'Stores',
  search_terms: 'Wasted search terms',
};

export const sourceInWords = (source: Source): string =>
  source.type === 'ad_metrics'
    ? inWords(`${source.level === 'account' ? 'ad' : source.status} ${LEVELS[source.level]}`)
    : SOURCES[source.type];

const hoursInWords = (hours: number) =>
  hours > 24 && hours % 24 === 0 ? plural(hours / 24, 'day') : plural(hours, 'hour');

/** What a step does, and then its terms. */
export function stepInWords(step: Step, channels: { id: string; name: string }[]): [string, string] {
  const named = (ids: string[]) => ids.map((id) => `"${inWords(id)}"`).join(' and ');
  const gates = [
    step.onlyIf && `Only if ${named(step.onlyIf)} finds something.`,
    step.unless && `Not if ${named(step.unless)} finds anything.`,
  ];
  const terms = (...sentences: (string | false | undefined)[]) => [...sentences, ...gates].filter(Boolean).join(' ');
  if (step.type === 'model') return ['Ask the model', terms(step.prompt)];
  if (step.type === 'propose') {
    const { source, maxChanges, cooldownHours, limit } = step;
    const bound = typeof limit === 'object' && `Never past ${amountsInWords(limit)}.`;
    const pace = `For what ${named([source])} finds: at most ${maxChanges} a run, and each once in ${hoursInWords(cooldownHours)}.`;
    return [`Propose: ${describeChange(step).toLowerCase()}`, terms(pace, bound)];
  }
  const channel = channels.find(({ id }) => id === step.channelId)?.name ?? 'a deleted channel';
  const repeats =
    step.cooldownHours > 0
      ? `When there is news. Each thing is told once in ${hoursInWords(step.cooldownHours)}.`
      : 'When anything is found.';
  return [
    step.channelId ? `Send a message to ${channel}` : 'Keep a message with the run',
    terms(step.always ? 'On every run.' : repeats),
  ];
}
