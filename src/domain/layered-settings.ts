import type { z } from 'zod';
import { defined } from './collections.js';
import { Refusal } from './refusal.js';

/** One version of settings that a workspace lays over the defaults, and an account over its workspace's. */
export interface Layers<Settings> {
  version: number;
  workspace: Partial<Settings>;
  accounts: Record<string, Partial<Settings>>;
}

/** Checks some of the settings of `shape`. Undefined takes one back to what it inherits. */
export function validEdit<Shape extends z.ZodObject>(shape: Shape, values: Record<string, unknown>, code: string) {
  const parsed = shape.partial().safeParse(values);
  if (parsed.success) return parsed.data as Partial<z.infer<Shape>>;
  const explain = (issue: (typeof parsed.error.issues)[number]) =>
    issue.code === 'unrecognized_keys'
      ? `${issue.keys.join(', ')}: no such setting. The settings are ${Object.keys(shape.shape).join(', ')}.`
      : `${issue.path.join('.')}: ${issue.message}.`;
  throw new Refusal(code, parsed.error.issues.map(explain).join(' '));
}

/** The next version, with the edit made to one account's layer, or else to the workspace's. */
export function withEdit<Settings>(
  { version, workspace, accounts }: Layers<Settings>,
  edit: Partial<Settings>,
  accountId: string | undefined,
): Layers<Settings> {
  const merged = (layer: Partial<Settings> | undefined): Partial<Settings> => defined({ ...layer, ...edit });
  return accountId
    ? { version: version + 1, workspace, accounts: { ...accounts, [accountId]: merged(accounts[accountId]) } }
    : { version: version + 1, workspace: merged(workspace), accounts };
}

/** A setting's value from what a person typed. `like` is any value of that setting. */
export function settingFromText(like: unknown, text: string): unknown {
  if (Array.isArray(like)) return text.split(/[\s,]+/).filter(Boolean);
  return /^(-?\d+(\.\d+)?|true|false|null)$/.test(text) ? JSON.parse(text.replace(/^(-?)0+(?=\d)/, '$1')) : text;
}
