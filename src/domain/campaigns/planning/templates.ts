import { MOST_NAME_LENGTH } from '../description.js';
import type { Spot } from './site.js';

/** Ours have single braces. Meta's own macros, such as `{{ad.id}}`, pass through. */
const PLACEHOLDER = /\{\{[^{}]*\}\}|\{(\w+)\}/g;

type Variables = Record<string, string>;

function fill(template: string, variables: Variables, write = (value: string) => value) {
  const unknown: string[] = [];
  const text = template.replace(PLACEHOLDER, (whole, name?: string) => {
    if (name && Object.hasOwn(variables, name)) return write(variables[name] ?? '');
    if (name) unknown.push(whole);
    return whole;
  });
  return { text, unknown };
}

function refuseUnknown(spot: Spot, field: string, unknown: string[], variables: Variables): void {
  const known = Object.keys(variables).map((name) => `{${name}}`);
  if (unknown.length > 0)
    spot.fault(
      field,
      `${unknown.join(', ')} has no value here. Give it in variables, or use: ${known.join(' ')}.`,
      'unknown_placeholder',
    );
}

/** The first that there is of its own name, the naming template, its source's name and the fallback. */
export function composeName(
  spot: Spot,
  { own, naming, source, fallback }: Partial<Record<'own' | 'naming' | 'source' | 'fallback', string | null>>,
  variables: Variables,
): string {
  const template = own ?? naming ?? (source ? null : fallback);
  if (!template && !source) spot.fault('name', 'give a name, or a template in naming.');
  const { text, unknown } = template ? fill(template, variables) : { text: source ?? '', unknown: [] };
  // A name of its own may come from a file's, and hold any braces.
  if (!own) refuseUnknown(spot, 'name', unknown, variables);
  const letters = [...text];
  if (letters.length > MOST_NAME_LENGTH && (own || naming))
    spot.fault(
      'name',
      `it comes to ${letters.length} characters, and Meta allows ${MOST_NAME_LENGTH}.`,
      'text_too_long',
    );
  return letters.slice(0, MOST_NAME_LENGTH).join('').trim();
}

export function urlTagsOf(spot: Spot, template: string, variables: Variables): string | null {
  const { text, unknown } = fill(template.replace(/^[?&]/, ''), variables, (value) =>
    encodeURIComponent(value.toWellFormed()),
  );
  refuseUnknown(spot, 'urlTags', unknown, variables);
  if (text && !/^[^\s=&#?]+=[^\s&#]*(&[^\s=&#]+=[^\s&#]*)*$/.test(text))
    spot.fault('urlTags', 'write a query string without spaces, such as utm_source=meta&utm_content={ad}.');
  return text || null;
}
