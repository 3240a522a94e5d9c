import { isEntityKind } from '../campaigns/google-ads/parts.js';
import { atomicStepOf, type PlanRow, updatesOf } from './plan.js';

const writesOf = (row: PlanRow) => atomicStepOf(row)?.changes.filter(({ action }) => action !== 'check') ?? [];

/** Whether all that it does is to make something new, or it makes a campaign, a group or an ad. */
export function isCreation(row: PlanRow): boolean {
  if (!atomicStepOf(row)) return updatesOf(row).length === 0;
  return !row.entity.id || writesOf(row).some(({ action, kind }) => action === 'create' && isEntityKind(kind));
}

/** Whether the row changes one entity that has figures both before and after. An edit of several has no one result. */
export function isMeasurable(row: PlanRow): boolean {
  if (isCreation(row)) return false;
  if (!atomicStepOf(row)) return true;
  const writes = writesOf(row);
  return (
    row.entity.type !== 'negative_list' &&
    new Set(writes.map(({ owner }) => owner)).size === 1 &&
    !writes.some(({ action, kind }) => action === 'remove' && isEntityKind(kind))
  );
}
