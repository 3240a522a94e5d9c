import {
  isEntityKind,
  KINDS,
  type Part,
  type PartKind,
  pickValues,
  REFERENCES,
  type ValueName,
  type Values,
  valueNames,
} from '../campaigns/google-ads/parts.js';
import { unique } from '../collections.js';
import { Refusal } from '../refusal.js';
import { firstLines } from '../text.js';

/** Where a change comes from, and where it is shown. */
export interface Origin {
  /** Its path in the tool's input, such as `adGroups[0].ads[1]`. */
  path: string;
  /** The paths of those values that have one of their own. A list has one for each item, or one to which the index is added. */
  paths?: Partial<Record<ValueName, string | string[]>>;
  /** The heading under which the preview shows it, such as `Ad group "Boots"`. */
  owner: string;
  /** On a location: its owner had none before it, so an undo may leave it without any. */
  wasWorldwide?: true;
}

interface ChangeBase extends Origin {
  kind: PartKind;
  /** A new part has a negative one, by which later changes of the same request refer to it. */
  id: string;
}

export interface CreateChange extends ChangeBase {
  action: 'create';
  set: Values;
}

export interface UpdateChange extends ChangeBase {
  action: 'update';
  expect: Values;
  set: Values;
}

export interface RemoveChange extends ChangeBase {
  action: 'remove';
  /** All of its values, from which an undo makes it again. */
  expect: Values;
  /** A digest of what lies under it, which goes with it. */
  contents?: string;
}

/** Writes nothing. The request relies on the part being as it was. */
export interface CheckChange extends ChangeBase {
  action: 'check';
  expect: Values;
}

/** One change of a request that takes effect whole or not at all. */
export type Change = CreateChange | UpdateChange | RemoveChange | CheckChange;

/** Something wrong with a request, at a path of the input that it was made from. */
export interface Fault {
  path: string;
  message: string;
}

export const isNewId = (id: string | null | undefined): boolean => Boolean(id?.startsWith('-'));

/** The values that say which part a change is about, and where it is. */
export const valuesOf = (change: Change): Values => ('expect' in change ? change.expect : change.set);

/** A create in what exists already. An undo removes these: the rest go with them, and an asset cannot be removed. */
export function isTopmost(change: Change): boolean {
  const { parent } = KINDS[change.kind];
  return change.action === 'create' && change.kind !== 'asset' && !(parent && isNewId(change.set[parent]));
}

/** The ids that the platform gave to new campaigns, groups, ads, lists and assets, by their ids in the request. */
export type Made = Record<string, string>;

export function withIds(values: Values, made: Made): Values {
  const real = (id: string) => made[id] ?? id;
  const resolved: Record<string, unknown> = { ...values };
  for (const name of REFERENCES) {
    const value = values[name];
    if (value) resolved[name] = typeof value === 'string' ? real(value) : value.map(real);
  }
  return resolved;
}

export function pathOf({ path, paths }: Origin, name?: ValueName, index?: number): string {
  const own = name && paths?.[name];
  if (Array.isArray(own)) return (index === undefined ? own[0]?.replace(/\[\d+\]$/, '') : own[index]) ?? path;
  return own ? `${own}${index === undefined ? '' : `[${index}]`}` : path;
}

/** These say where a part is, and which of Google's fields its other values go to. */
const CONTEXT: Partial<Record<PartKind, ValueName[]>> = {
  campaign: ['bidStrategy'],
  ad: ['adGroupId', 'format'],
  ad_group_criterion: ['keyword', 'matchType'],
};

/** Collects the changes of one request, in the order in which they are applied. */
export class Changes {
  readonly all: Change[] = [];

  /** Returns the id by which later changes refer to it. */
  create(kind: PartKind, set: Values, origin: Origin): string {
    const id = String(-1 - this.all.length);
    this.all.push({ action: 'create', kind, id, set: pickValues(set, valueNames(set)), ...origin });
    return id;
  }

  /** Google takes one update for each part. */
  update({ kind, id, values }: Part, set: Values, origin: Origin): void {
    const names = valueNames(set);
    const expect = pickValues(values, [...(CONTEXT[kind] ?? []), ...names]);
    this.all.push({ action: 'update', kind, id, expect, set: pickValues(set, names), ...origin });
  }

  remove({ kind, id, values }: Part, origin: Origin, contents?: string): void {
    // An image's address can change by itself.
    const expect = pickValues(values, valueNames({ ...values, imageUrl: undefined }));
    this.all.push({ action: 'remove', kind, id, expect, ...(contents && { contents }), ...origin });
  }

  check({ kind, id, values }: Part, names: ValueName[], origin: Origin): void {
    this.all.push({
      action: 'check',
      kind,
      id,
      expect: pickValues(values, [...(CONTEXT[kind] ?? []), ...names]),
      ...origin,
    });
  }
}

/** Policy judges budgets, bids and what is switched on by `update` steps, so no atomic request may reach them. */
export function goesRoundPolicy(change: Change): string | undefined {
  if (!isEntityKind(change.kind) || !('set' in change)) return undefined;
  const { noun } = KINDS[change.kind];
  if (change.action === 'create') return change.set.status === 'paused' ? undefined : `A new ${noun} must be paused.`;
  const guarded = (['status', 'dailyBudget', 'lifetimeBudget', 'bid'] as const).some((name) => name in change.set);
  return guarded ? `Change the status, budget or bid of a ${noun} with changes_propose.` : undefined;
}

const byPath = new Intl.Collator('en', { numeric: true });

export function describeFaults(faults: Fault[], most = 60): string {
  const lines = faults
    .toSorted((a, b) => byPath.compare(a.path, b.path))
    .map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return firstLines(unique(lines), most).join('\n');
}

export class Faulty extends Refusal {
  constructor(
    code: string,
    readonly faults: Fault[],
  ) {
    super(code, describeFaults(faults));
  }
}

/** Refuses with every fault at once, if there is any. */
export function refuseFaults(faults: Fault[], code = 'invalid_input'): void {
  if (faults.length > 0) throw new Faulty(code, faults);
}
