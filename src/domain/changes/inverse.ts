import type { EntityRef } from '../campaigns/entity.js';
import { type Fields, namesIn, pickFields } from '../campaigns/fields.js';
import { isReversible } from './atomic-inverse.js';
import { atomicStepOf, type PlanRow, resolvedFields, type Step, type UpdateStep, updatesOf } from './plan.js';

export interface Inverse {
  target: EntityRef;
  /** What the row wrote, which must still be there. */
  written: Fields;
  restore: Fields;
}

/** A row that only creates has none: it made paused things, and a platform cannot bring back what is removed. */
const reversibleStep = (row: PlanRow): UpdateStep | undefined => updatesOf(row)[0];

/** The step of a row that an undo would take back. */
export function undoableStep(row: PlanRow): Step | undefined {
  const atomic = atomicStepOf(row);
  return atomic && isReversible(atomic.changes) ? atomic : reversibleStep(row);
}

export function inverseOf(
  row: PlanRow,
  resultOf: (stepId: string) => string | null | undefined = () => null,
): Inverse | null {
  const step = reversibleStep(row);
  if (!step) return null;
  const written = resolvedFields(step, resultOf);
  return { target: step.target, written, restore: pickFields(step.expect, namesIn(written)) };
}
