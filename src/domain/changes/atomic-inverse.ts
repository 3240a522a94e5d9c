import { isEntityKind, pickValues, valueNames } from '../campaigns/google-ads/parts.js';
import { present } from '../collections.js';
import { type Change, Changes, isTopmost } from './atomic.js';
import { digestOfParts, type Findings } from './atomic-checks.js';

/** Google cannot bring back a campaign, a group, an ad or a list. */
export const isReversible = (changes: Change[]): boolean =>
  !changes.some(({ action, kind }) => action === 'remove' && (isEntityKind(kind) || kind === 'negative_list'));

/** The request that takes back `changes`, from findings in which the account still shows them all. */
export function inverseChanges(changes: Change[], { parts, contents }: Findings): Change[] {
  const inverse = new Changes();
  for (const change of changes.toReversed()) {
    const origin = { path: '', owner: change.owner, wasWorldwide: change.wasWorldwide };
    const part = () => present(parts.get(change), `part of ${change.path}`);
    const held = contents.get(change);
    if (isTopmost(change)) inverse.remove(part(), origin, held && digestOfParts(held));
    if (change.action === 'update') inverse.update(part(), pickValues(change.expect, valueNames(change.set)), origin);
    if (change.action === 'remove') inverse.create(change.kind, change.expect, origin);
  }
  return inverse.all;
}
