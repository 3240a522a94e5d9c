import { describeEntity, type LiveEntity } from '../../../domain/campaigns/entity.js';
import { describeFaults, type Made } from '../../../domain/changes/atomic.js';
import { mismatchesIn } from '../../../domain/changes/atomic-checks.js';
import { Wording } from '../../../domain/changes/atomic-preview.js';
import { reachOf } from '../../../domain/changes/atomic-reach.js';
import type { AtomicStep } from '../../../domain/changes/plan.js';
import { abridged } from '../../../domain/text.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import type { StepPatch } from '../../../store/changes/steps.js';
import { atomicOf, findParts } from '../find-parts.js';
import { resultOf } from './atomic.js';
import { readReached } from './read-reached.js';
import { ended, type Moved, move, type Task } from './task.js';
import { afterFailedRead, checkAgain, mirror, REVIEW_WITHIN_MS } from './verify.js';

/** Reads back every part that the request wrote, then waits for the review of its new ads. */
export async function verifyAtomic(task: Task, step: AtomicStep): Promise<Moved> {
  const patch = await attempt(verdictOn(task, step));
  return move(task, patch instanceof PlatformError ? afterFailedRead(task, patch) : patch);
}

async function verdictOn(task: Task, step: AtomicStep): Promise<StepPatch> {
  const { deps, lane, record, account } = task;
  const client = lane.client('urgent');
  const readAt = deps.clock.now();
  const readEntities = (made: Made) => readReached(task, client, reachOf(step.changes, made));
  // Once a read has shown the write, a difference is someone's later edit.
  const isShown = record.state === 'processing';
  const [findings, readEarly] = await Promise.all([
    isShown ? undefined : findParts(atomicOf(client), step.changes, record.made ?? {}, () => false),
    record.made && readEntities(record.made),
  ]);
  const made = findings?.made ?? record.made ?? {};
  const wrong = findings ? mismatchesIn(step.changes, findings, new Wording(account.currency, step.names)) : [];
  const resultId = resultOf(task, step, made);
  if (wrong.length > 0) {
    const message = `Reading it back shows otherwise.\n${describeFaults(wrong, 5)}`;
    return { resultId, ...checkAgain(task, { code: 'mismatch', message }, deps.timing.searchMs) };
  }

  const entities = readEarly ?? (await readEntities(made));
  await Promise.all(entities.map((live) => mirror({ task, live, readAt })));
  const writtenIds = new Set(reachOf(step.changes, made).written.map(({ id }) => id));
  const written = entities.filter(({ id }) => writtenIds.has(id));
  return { resultId, made, ...afterReview(task, written, new Set(Object.values(made))) };
}

function afterReview(task: Task, entities: LiveEntity[], created: Set<string>): StepPatch {
  const live = entities.filter(({ fields }) => fields.status !== 'deleted');
  const pending = live.filter(({ id, review }) => review === 'pending' && created.has(id));
  if (pending.length > 0) {
    const message = `All of it is there. The platform is still reviewing ${abridged(pending.map(describeEntity), 3)}.`;
    return {
      state: 'processing',
      ...checkAgain(task, { code: 'in_review', message }, REVIEW_WITHIN_MS),
      entityLock: null,
    };
  }
  const verdicts = live
    .filter(({ review }) => review === 'disapproved')
    .map((entity) => `${describeEntity(entity)}. ${entity.issues.join(' ')}`.trim());
  const message = `The platform disapproved ${abridged(verdicts, 3)}`;
  return ended('verified', verdicts.length > 0 ? { code: 'disapproved', message } : null);
}
