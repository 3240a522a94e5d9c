import type { Fields } from '../../../domain/campaigns/fields.js';
import type { CreateStep, PlanRow, Step, UpdateStep } from '../../../domain/changes/plan.js';
import { startOf } from '../../../domain/changes/schedule.js';
import { isPause } from '../../../domain/changes/spend.js';
import type { StepState } from '../../../domain/changes/status.js';
import { present } from '../../../domain/collections.js';
import type { Reason } from '../../../domain/refusal.js';
import { backOff, later, MINUTE, SECOND } from '../../../domain/time.js';
import { inWaves } from '../../../domain/waves.js';
import type { AccountClient, Creation } from '../../../providers/platform.js';
import type { PlatformError } from '../../../providers/platform-error.js';
import type { Uploads } from '../../../providers/uploads.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import type { Decision, Proposal } from '../../../store/changes/proposals.js';
import { type Move, moveSteps, type StepPatch, type StepRecord } from '../../../store/changes/steps.js';
import { type Priority, platformKeyOf } from '../../access/account-client.js';
import type { Deps } from '../../deps.js';
import type { Lane } from './lane.js';

/** One step of an approved proposal, as it stands. */
export interface Task {
  deps: Deps;
  proposal: Proposal;
  decision: Decision;
  account: ConnectedAccount;
  lane: Lane;
  row: PlanRow;
  step: Step;
  /** The step's fields, with earlier steps' results filled in. */
  fields: Fields;
  record: StepRecord;
}

/** The step after a move, or nothing if another worker moved it first. */
export type Moved = StepRecord | undefined;

/** Steps that one worker has in hand for one proposal share their transactions. */
export const byProposal = ({ task }: { task: Task }): object => task.proposal;

/** A pause, and finding out what became of a write, may use the quota that other work must leave. */
export const priorityOf = ({ row, record }: Task): Priority =>
  isPause(row) || record.state !== 'pending' ? 'urgent' : 'change';

export const clientOf = (task: Task): AccountClient => task.lane.client(priorityOf(task));

export const uploadsOf = (task: Task): Uploads =>
  present(clientOf(task).uploads, `uploads on ${task.account.platform}`);

export const entityKeyOf = ({ account }: Task, { target }: UpdateStep): string =>
  `${platformKeyOf(account)}:${target.type}:${target.id}`;

/** Unique to one step, and left on what it creates. */
export const markerOf = ({ proposal, step }: Task): string => `countersign_${proposal.id}_${step.id}`;

export const creationOf = (task: Task, step: CreateStep): Creation => ({
  type: step.type,
  fields: task.fields,
  carried: step.carried,
  marker: markerOf(task),
});

const moveInWave = inWaves<Move & { task: Task }, Moved>(byProposal, async (wave) => {
  const { deps, proposal } = wave[0].task;
  const moved = await moveSteps(deps.db, proposal.id, wave);
  return wave.map(({ record }) => moved.get(record.id));
});

export const move = (task: Task, patch: StepPatch): Promise<Moved> => moveInWave({ task, record: task.record, patch });

export const pendingAgain = (reason: Reason | null): StepPatch => ended('pending', reason);

export const ended = (state: StepState, reason: Reason | null): StepPatch => ({
  state,
  reason,
  dueAt: null,
  entityLock: null,
});

/** When to try again after an error that may pass. */
export function retryTime({ deps }: Task, error: PlatformError, since: Date): Date {
  const now = deps.clock.now();
  return error.details.retryAfterMs ? later(now, error.details.retryAfterMs) : backOff(since, now, SECOND, MINUTE);
}

/** Waits grow from here, and a scheduled row may have been approved weeks before. */
function dueSince({ row, decision: { decidedAt } }: Task): Date {
  const start = startOf(row);
  return start && start > decidedAt ? start : decidedAt;
}

/** After a definite "no": the step fails if the answer is final, and otherwise waits for another attempt. */
export const afterRefusal = (task: Task, error: PlatformError): StepPatch =>
  error.permanent
    ? ended('failed', error.reason)
    : {
        state: 'pending',
        reason: error.reason,
        dueAt: retryTime(task, error, dueSince(task)),
        entityLock: null,
      };
