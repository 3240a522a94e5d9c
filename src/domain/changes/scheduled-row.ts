import type { LiveEntity } from '../campaigns/entity.js';
import { type FieldName, type Fields, namesIn, pickFields } from '../campaigns/fields.js';
import { present } from '../collections.js';
import { Refusal } from '../refusal.js';
import { type PlanRow, updatesOf } from './plan.js';
import type { Times } from './schedule.js';
import { canRaiseSpend } from './spend.js';

export interface Planning {
  entity: LiveEntity;
  timeZone: string;
  now: Date;
  /** The row that sets `set` on an entity in that state. */
  plan(entity: LiveEntity, set: Fields): PlanRow;
}

/** Gives a row its start, and the row that puts it back. */
export function scheduledRow(row: PlanRow, { start, revert }: Times, planning: Planning): PlanRow {
  const { timeZone, now } = planning;
  if (!start && !revert) return row;
  const started = { ...row, timeZone, ...(start && { notBefore: start.toISOString() }) };
  if (!revert) return started;
  if (revert <= now) throw new Refusal('window_passed', `The time to put "${row.entity.name}" back has passed.`);
  const reverses = { rowId: row.id, appliedAt: (start ?? now).toISOString() };
  return { ...started, revert: { ...wayBack(row, planning), timeZone, notBefore: revert.toISOString(), reverses } };
}

/** Planned like any other change, from the entity as the row will leave it. */
function wayBack(row: PlanRow, { entity, plan }: Planning): PlanRow {
  const { set, expect, from = {} } = present(updatesOf(row)[0], 'update of a scheduled row');
  const added = set.lifetimeBudget ? BigInt(set.lifetimeBudget) - BigInt(expect.lifetimeBudget ?? 0) : 0n;
  const changed = {
    ...entity,
    fields: { ...entity.fields, ...set },
    remainingBudget: entity.remainingBudget && String(BigInt(entity.remainingBudget) + added),
  };
  const back = plan(changed, pickFields(expect, namesIn(set)));
  const step = present(updatesOf(back)[0], 'update of a revert');
  // The id of a new creative is not known yet, so it is held to that when its time comes.
  const restore = { ...step.set, ...pickFields(expect, Object.keys(from) as FieldName[]) };
  // What cannot raise spend need only find what was written: a pause over the weekend is no reason to keep a raise.
  const found = canRaiseSpend(back) ? step.expect : pickFields(step.expect, namesIn(set));
  return { ...back, steps: [{ ...step, set: restore, expect: found }] };
}
