import type { Reason } from '../refusal.js';
import { abridged } from '../text.js';
import type { PlanRow } from './plan.js';
import { type StepState, wasNotApplied } from './status.js';

/** The states of a scheduled revert's step that leave a change in force, or may, against what was approved. */
export const REVERT_FAULTS: StepState[] = ['blocked', 'failed', 'skipped', 'uncertain', 'unverified'];

export const notNeeded = (why: string): Reason => ({
  code: 'revert_not_needed',
  message: `Nothing to put back: ${why}.`,
});

export const NEVER_APPLIED = notNeeded('the change was not applied');

interface StepFacts {
  rowId: string;
  state: StepState;
  reason: Reason | null;
  revertedBy: string | null;
}

/** Why a step needs no revert, if it needs none. */
export function whyNoRevert({ state, revertedBy }: StepFacts): Reason | undefined {
  if (revertedBy) return notNeeded('the change was already undone');
  return wasNotApplied(state) ? NEVER_APPLIED : undefined;
}

/** Says which rows a scheduled revert has left in force, given the steps of the change and of the revert. */
export function revertAlert(rows: PlanRow[], forth: StepFacts[], back: StepFacts[]): Reason | undefined {
  const settled = new Set(forth.filter(whyNoRevert).map(({ rowId }) => rowId));
  const stuck = back.filter(({ state, rowId }) => REVERT_FAULTS.includes(state) && !settled.has(rowId));
  if (stuck.length === 0) return undefined;
  const names = rows
    .filter(({ id }) => stuck.some(({ rowId }) => rowId === id))
    .map(({ entity }) => `"${entity.name}"`);
  const why = stuck[0]?.reason?.message ?? '';
  return {
    code: 'revert_blocked',
    message: `The scheduled revert did not put back ${abridged(names, 3)}. ${why} Check the platform, and undo the change if it should not stay.`,
  };
}
