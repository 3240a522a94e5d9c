import { isEntityKind, KINDS, type Part, unlikeValues, type Values } from '../campaigns/google-ads/parts.js';
import { indexBy } from '../collections.js';
import { digestOf } from '../digest.js';
import { type Change, type Fault, isTopmost, type Made, pathOf, withIds } from './atomic.js';
import { labelOf, type Wording } from './atomic-preview.js';

/** What a look at the account found for the changes of one request. */
export interface Findings {
  /** The part that each change is about, if it is there. */
  parts: Map<Change, Part>;
  made: Made;
  /** What lies under those parts that were asked about. */
  contents: Map<Change, Part[]>;
}

export const digestOfParts = (parts: Part[]): string => digestOf(parts.map(digestOf).sort());

const keyOf = ({ kind, id }: Pick<Part, 'kind' | 'id'>) => `${kind}:${id}`;

function unlike(change: Change, wanted: Values, part: Part | undefined, wording: Wording): Fault[] {
  const subject = wording.subject(change);
  if (!part) return [{ path: change.path, message: `${subject} is not there.` }];
  return unlikeValues(wanted, part.values).map((name) => {
    const [is, not] = [part.values, wanted].map((values) => wording.value(name, values).join(', ') || 'none');
    return { path: pathOf(change, name), message: `${subject}: ${labelOf(name).toLowerCase()} is ${is}, not ${not}.` };
  });
}

/** What keeps a request from being sent: a part that is not as it was, or one to create that is there already. */
export function driftIn(changes: Change[], { parts, contents }: Findings, wording: Wording): Fault[] {
  const making = (change: Change) => change.action === 'remove' || (change.action === 'update' && change.set.name);
  const makesWay = new Set(changes.filter(making).map(keyOf));
  return changes.flatMap((change): Fault[] => {
    const part = parts.get(change);
    if (change.action === 'create') {
      // Under a new parent, it is the parent that is there already. An asset that is there is simply used.
      if (!part || !isTopmost(change) || makesWay.has(keyOf(part))) return [];
      const isNamed = KINDS[change.kind].key[0] === 'name';
      const message = `${wording.subject(change)} is there already (${part.id}). ${isNamed ? 'Choose another name' : 'Leave it out'}.`;
      return [{ path: isNamed ? pathOf(change, 'name') : change.path, message }];
    }
    const held = contents.get(change);
    const faults = unlike(change, change.expect, part, wording);
    if (faults.length === 0 && change.action === 'remove' && held && digestOfParts(held) !== change.contents)
      return [{ path: change.path, message: `Something in ${change.owner} was changed.` }];
    return faults;
  });
}

/** Where the account does not show what a request wrote. */
export function mismatchesIn(changes: Change[], { parts, made }: Findings, wording: Wording): Fault[] {
  const remade = new Set(
    changes.flatMap((change) => (change.action === 'create' && parts.get(change)) || []).map(keyOf),
  );
  return changes.flatMap((change): Fault[] => {
    const part = parts.get(change);
    if ('set' in change) return unlike(change, withIds(change.set, made), part, wording);
    const stays = change.action === 'remove' && part && !remade.has(keyOf(part));
    return stays ? [{ path: change.path, message: `${wording.subject(change)} is still there.` }] : [];
  });
}

/** What someone has put under the parts that a request created. Google adds some criteria and assets by itself. */
export function additionsTo({ parts, contents }: Findings): Fault[] {
  const own = indexBy([...parts.values()], keyOf);
  const isAddition = (part: Part) =>
    !own.has(keyOf(part)) && (isEntityKind(part.kind) || part.kind === 'campaign_list' || part.values.keyword);
  return [...contents].flatMap(([{ path, owner }, held]) =>
    held.filter(isAddition).map(({ kind, id, values }) => ({
      path,
      message: `${owner} now also holds the ${values.keyword ? 'keyword' : KINDS[kind].noun} "${values.keyword ?? values.name ?? id}".`,
    })),
  );
}
