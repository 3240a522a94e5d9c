import { z } from 'zod';
import { text } from '../inputs.js';
import { FIELDS, isNumeric, kindOf, type SourceType } from './fields.js';

export const NUMBER_OPERATORS = ['>', '>=', '<', '<=', '=', '!='] as const;
export const TEXT_OPERATORS = ['=', '!=', 'in', 'contains', 'not_contains'] as const;

const figure = z.number().min(-1e15).max(1e15);

/** An amount in each currency that it applies to. Nothing is ever converted. */
export const amounts = z
  .record(z.string().regex(/^[A-Z]{3}$/), figure)
  .refine((given) => Object.keys(given).length > 0);
export type Amounts = z.infer<typeof amounts>;
export const AMOUNTS_FORM = 'an amount for each currency, such as {"USD": 50, "EUR": 45}';

export const condition = z.strictObject({
  field: z.string().max(40),
  op: z.enum([...NUMBER_OPERATORS, 'in', 'contains', 'not_contains']),
  value: z.union([figure, text(200), z.array(text(200)).min(1).max(50), amounts], {
    error: `Give a number, a text, a list of texts, or ${AMOUNTS_FORM}`,
  }),
  /** The value is a multiple of this other field. */
  times: z.string().max(40).optional(),
});
export type Condition = z.infer<typeof condition>;

export const isAmounts = (value: Condition['value']): value is Amounts =>
  typeof value === 'object' && !Array.isArray(value);

/** The part of a condition that its source cannot answer, and the remedy. */
export function faultOf(
  type: SourceType,
  { field, op, value, times }: Condition,
): [keyof Condition, string] | undefined {
  const kind = kindOf(type, field);
  if (!kind) return ['field', `Choose among ${Object.keys(FIELDS[type]).join(', ')}`];
  const operators: readonly string[] = isNumeric(kind) ? NUMBER_OPERATORS : TEXT_OPERATORS;
  if (!operators.includes(op)) return ['op', `${field} takes ${operators.join(', ')}`];
  if (times !== undefined && (!isNumeric(kind) || kindOf(type, times) !== kind))
    return ['times', `Name another figure of the same kind as ${field}, or leave it out`];
  if (isNumeric(kind)) {
    const takesAmounts = kind === 'money' && !times;
    if (typeof value === 'number' || (takesAmounts && isAmounts(value))) return undefined;
    return ['value', `Give ${takesAmounts ? AMOUNTS_FORM : 'a number'}`];
  }
  if (op === 'in' ? !Array.isArray(value) : typeof value !== 'string')
    return ['value', op === 'in' ? 'Give a list of texts' : 'Give a text'];
  const isChoice = typeof kind !== 'string' && !op.endsWith('contains');
  if (isChoice && [value].flat().some((one) => !kind.includes(String(one))))
    return ['value', `Choose among ${kind.join(', ')}`];
  return undefined;
}

export type Value = number | string | null;

export interface Judged {
  currency?: string;
  /** Null where it is not known, which is never a zero. */
  get(field: string): Value;
}

/** What kept a row from being judged. */
export type Unknown = { field: string } | { currency: string };

const COMPARE: Record<string, (a: number, b: number) => boolean> = {
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '=': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

/** Without a float's noise, so that 3 times 0.1 is 0.3. */
const exact = (value: number) => Math.round(value * 1e6) / 1e6;

function test(row: Judged, { field, op, value, times }: Condition): boolean | Unknown {
  const own = row.get(field);
  if (own === null) return { field };
  if (typeof own === 'string') {
    const [said, wanted] = [own.toLowerCase(), [value].flat().map((one) => String(one).toLowerCase())];
    const isFound = op.endsWith('contains') ? wanted.some((part) => said.includes(part)) : wanted.includes(said);
    return isFound !== (op === '!=' || op === 'not_contains');
  }
  const stated = isAmounts(value) ? value[row.currency ?? ''] : Number(value);
  if (stated === undefined) return { currency: row.currency ?? '' };
  const unit = times ? row.get(times) : 1;
  if (unit === null) return { field: times ?? field };
  return COMPARE[op]?.(exact(own), exact(stated * Number(unit))) ?? false;
}

/** An unknown figure decides nothing: it neither meets a condition nor fails it. */
export function judgeRow(row: Judged, conditions: Condition[], match: 'all' | 'any'): boolean | Unknown {
  const decisive = match === 'any' && conditions.length > 0;
  let unknown: Unknown | undefined;
  for (const one of conditions) {
    const outcome = test(row, one);
    if (outcome === decisive) return decisive;
    if (typeof outcome === 'object') unknown ??= outcome;
  }
  return unknown ?? !decisive;
}
