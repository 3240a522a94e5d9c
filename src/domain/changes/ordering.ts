import { groupBy, indexBy } from '../collections.js';
import { type Plan, type PlanRow, referencesOf } from './plan.js';
import { canRaiseSpend, lowersSpend } from './spend.js';
import { hasSucceeded, isOpen, type StepState } from './status.js';

/** Accounts under one monthly budget pay for each other's increases. */
const purseOf = ({ account }: PlanRow) => account.monthlyBudgetId ?? account.id;

/** For each step, the steps that must succeed first. An increase waits for the decreases in its own purse. */
export function prerequisitesOf(plan: Plan, voidedAt?: Date | null): Map<string, string[]> {
  const rows = indexBy(plan.rows, (row) => row.id);
  // An approval that a restore forgot may have dropped the decreases, so each increase is looked for regardless.
  const decreases = groupBy(voidedAt ? [] : plan.rows.filter(lowersSpend), purseOf);
  const stepIds = (row: PlanRow | undefined) => row?.steps.map((step) => step.id) ?? [];
  const prerequisites = new Map<string, string[]>();
  for (const row of plan.rows) {
    const earlierRows = [
      ...row.dependsOn.map((id) => rows.get(id)),
      ...(canRaiseSpend(row) ? (decreases.get(purseOf(row)) ?? []) : []),
    ];
    let previous = earlierRows.flatMap(stepIds);
    for (const step of row.steps) {
      prerequisites.set(step.id, [...previous, ...referencesOf(step)]);
      previous = [step.id];
    }
  }
  return prerequisites;
}

/** `held` waits on an uncertain step, so on a person. `stranded` can never run. */
export type Readiness = 'ready' | 'waiting' | 'held' | 'stranded';

/** Tells whether a pending step can run, given the present state of every step. */
export function readinessOf(prerequisites: Map<string, string[]>, stateOf: (stepId: string) => StepState) {
  const known = new Map<string, Readiness>();

  function asPrerequisite(stepId: string): Readiness {
    const state = stateOf(stepId);
    if (hasSucceeded(state) || state === 'excluded') return 'ready';
    if (state === 'uncertain') return 'held';
    if (!isOpen(state)) return 'stranded';
    const own = state === 'pending' ? readiness(stepId) : 'waiting';
    return own === 'ready' ? 'waiting' : own;
  }

  function readiness(stepId: string): Readiness {
    let result = known.get(stepId);
    if (!result) {
      const found = new Set(prerequisites.get(stepId)?.map(asPrerequisite));
      result = (['stranded', 'held', 'waiting'] as const).find((worst) => found.has(worst)) ?? 'ready';
      known.set(stepId, result);
    }
    return result;
  }

  return readiness;
}

/** The first of `rows` that uses the result of a step outside them. */
export function rowMissingItsSource(rows: PlanRow[]): PlanRow | undefined {
  const kept = new Set(rows.flatMap((row) => row.steps.map((step) => step.id)));
  return rows.find((row) => row.steps.flatMap(referencesOf).some((id) => !kept.has(id)));
}
