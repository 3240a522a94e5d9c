import type { Principal } from '../../domain/access/principal.js';
import type { Definition, Step } from '../../domain/automations/definition.js';
import type { Found } from '../../domain/automations/reading.js';
import type { StepOutcome } from '../../domain/automations/run.js';
import type { Db } from '../../store/database.js';
import type { Territory } from './scope.js';

/** What a step works from, in a run or a preview. */
export interface StepContext {
  automation: { id: string; workspaceId: string; name: string; definition: Definition };
  author: Principal;
  territory: Territory;
  found: Found[];
  earlier: StepOutcome[];
  /** When its cooldowns are counted from. */
  at: Date;
}

/** Records a step's outcome, in the transaction of its effect. It throws if another attempt was first, which undoes the effect. */
export type Commit = (transaction: Db, outcome: StepOutcome) => Promise<void>;

export const outcomeOf = ({ type }: Step, status: StepOutcome['status'], detail: string): StepOutcome => ({
  type,
  status,
  detail,
});
