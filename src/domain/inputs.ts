import { z } from 'zod';
import { visibleText } from './text.js';

/** Values that both tools and stored descriptions take. */

export const text = (most: number) => z.string().overwrite(visibleText).trim().min(1).max(most);
export const entityId = z.string().regex(/^\d{1,32}$/, "Use the platform's own id, a string of digits");
export const amount = z.number().positive().max(1e12);
export const instant = z.iso.datetime({
  offset: true,
  error: 'Write a time with its offset, such as 2030-01-31T09:00:00-05:00',
});

const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
// Intl also knows "UK" and "EU", which are not countries' codes.
const isCountry = (code: string) =>
  /^[A-Z]{2}$/.test(code) && !['UK', 'EU'].includes(code) && Boolean(regions.of(code));
export const country = z
  .string()
  .toUpperCase()
  .refine(isCountry, 'Use an ISO 3166 code of two letters, such as US or GB');

/** For zod's `error` option: says what to do about a missing or an unknown field. */
export function explainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'This is required';
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape).join(', ') || 'nothing';
  return `Remove ${issue.keys
    .slice(0, 5)
    .map((key) => JSON.stringify(key.slice(0, 50)))
    .join(', ')}. It takes ${known}`;
}
