import { present } from '../../../domain/collections.js';
import { inWaves } from '../../../domain/waves.js';
import type { Receipt } from '../../../providers/platform.js';
import { PlatformError } from '../../../providers/platform-error.js';
import { type Intent, recordOutcomes } from '../../../store/changes/intents.js';
import { lockSteps, moveSteps, type StepPatch, type StepRecord } from '../../../store/changes/steps.js';
import { saveUploads } from '../../../store/changes/uploads.js';
import { inTransaction } from '../../../store/database.js';
import { type AuditEvent, aboutProposal, audit } from '../audit.js';
import type { Sequel } from './clearance.js';
import { afterRefusal, byProposal, type Moved, type Task } from './task.js';

interface Answered {
  task: Task;
  intent: Intent;
  answer: Receipt | PlatformError;
  sequel?: Sequel;
}

const applied = (resultId: string, now: Date): StepPatch => ({
  state: 'applied',
  resultId,
  appliedAt: now,
  dueAt: null,
  reason: null,
});

const event = ({ proposal }: Task, kind: AuditEvent['kind'], data: object): AuditEvent => ({
  ...aboutProposal(proposal),
  kind,
  actor: 'engine',
  data,
});

function outcomeOf({ task, intent, answer }: Answered) {
  const about = { stepId: task.step.id, intentId: intent.id };
  if (!(answer instanceof PlatformError)) return { ...about, outcome: 'accepted', receipt: answer } as const;
  const receipt = { ...answer.details, message: answer.message };
  return { ...about, outcome: answer.kind === 'unknown' ? 'unknown' : 'refused', receipt } as const;
}

const isAwaited = ({ intent }: Answered, record: StepRecord) =>
  record.intentId === intent.id && record.state === 'sending';

function patchFor(answered: Answered, record: StepRecord, now: Date): StepPatch | undefined {
  const { task, intent, answer, sequel } = answered;
  if (record.intentId !== intent.id || record.appliedAt) return undefined;
  if (sequel?.patch) return isAwaited(answered, record) ? sequel.patch : undefined;
  if (!(answer instanceof PlatformError)) return { ...applied(answer.id, now), made: answer.made };
  if (answer.kind === 'unknown') return record.state === 'sending' ? { dueAt: null, reason: answer.reason } : undefined;
  return record.state === 'sending' || record.state === 'uncertain' ? afterRefusal(task, answer) : undefined;
}

/** Keeps the platform's answer, however late it comes, and moves the step if the answer is still news. */
export const recordAnswer = inWaves<Answered, Moved>(byProposal, (wave) => {
  const { deps, proposal } = wave[0].task;
  return inTransaction(deps.db, async (transaction) => {
    const records = await lockSteps(
      transaction,
      proposal.id,
      wave.map(({ task }) => task.step.id),
    );
    const recordOf = ({ task }: Answered) => present(records.get(task.step.id), `step ${task.step.id}`);
    const now = deps.clock.now();
    const outcomes = wave.map(outcomeOf);
    await recordOutcomes(transaction, outcomes, now);
    await saveUploads(
      transaction,
      wave.flatMap((one) => (isAwaited(one, recordOf(one)) && one.sequel?.upload) || []),
    );
    const moves = wave.flatMap((one) => {
      const patch = patchFor(one, recordOf(one), now);
      return patch ? { record: recordOf(one), patch } : [];
    });
    const moved = await moveSteps(transaction, proposal.id, moves);
    await audit(deps, transaction, ...outcomes.map((data) => event(wave[0].task, 'step.receipt', data)));
    return wave.map(({ task }) => moved.get(task.step.id));
  });
});

const adoptInWave = inWaves<{ task: Task; resultId: string }, Moved>(byProposal, (wave) => {
  const { deps, proposal } = wave[0].task;
  return inTransaction(deps.db, async (transaction) => {
    const now = deps.clock.now();
    const moves = wave.map(({ task, resultId }) => ({ record: task.record, patch: applied(resultId, now) }));
    const moved = await moveSteps(transaction, proposal.id, moves);
    const events = [...moved.values()].map(({ id, intentId, resultId }) =>
      event(wave[0].task, 'step.adopted', { stepId: id, intentId, resultId }),
    );
    await audit(deps, transaction, ...events);
    return wave.map(({ task }) => moved.get(task.step.id));
  });
});

/** Takes a write that was found on the platform as the step's own. */
export const adopt = (task: Task, resultId: string): Promise<Moved> => adoptInWave({ task, resultId });
