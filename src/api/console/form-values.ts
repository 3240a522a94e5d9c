import { Refusal } from '../../domain/refusal.js';

/** Of a form or a query. Postgres cannot store or compare a NUL, and no person means one. */
export const fieldsOf = (encoded: string | URLSearchParams): URLSearchParams =>
  new URLSearchParams([...new URLSearchParams(encoded)].map(([name, value]) => [name, value.replaceAll('\0', '')]));

export function oneOf<T extends string>(form: URLSearchParams, field: string, choices: readonly T[]): T {
  const choice = choices.find((one) => one === form.get(field));
  if (!choice) throw new Refusal('invalid_form', `${field}: choose one of ${choices.join(', ')}.`);
  return choice;
}

/** Those of `choices` that were ticked, in their own order. */
export const someOf = <T extends string>(form: URLSearchParams, field: string, choices: readonly T[]): T[] =>
  choices.filter((one) => form.getAll(field).includes(one));

/** A field's text, or undefined if it was left blank. */
export const textOf = (form: URLSearchParams, field: string): string | undefined =>
  form.get(field)?.trim() || undefined;

/** A field's number, or undefined if it was left blank. */
export function numberOf(form: URLSearchParams, field: string): number | undefined {
  const text = textOf(form, field);
  if (text === undefined) return undefined;
  if (/^-?(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new Refusal('invalid_form', `${field}: write a number in digits, with a point for decimals.`);
}

export function wholeNumberOf(
  form: URLSearchParams,
  field: string,
  { least, most }: { least: number; most: number },
): number | undefined {
  const number = numberOf(form, field);
  if (number === undefined || (Number.isInteger(number) && number >= least && number <= most)) return number;
  throw new Refusal('invalid_form', `${field}: give a whole number from ${least} to ${most}.`);
}
