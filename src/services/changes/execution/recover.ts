import { differences } from '../../../domain/campaigns/fields.js';
import type { AtomicStep, CreateStep, UpdateStep } from '../../../domain/changes/plan.js';
import { present } from '../../../domain/collections.js';
import { backOff, DAY, earliest, later, MINUTE, SECOND } from '../../../domain/time.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import { getIntent, type Intent } from '../../../store/changes/intents.js';
import { atomicOf } from '../find-parts.js';
import { resultOf } from './atomic.js';
import { adopt } from './receipt.js';
import { clientOf, creationOf, ended, type Moved, markerOf, move, pendingAgain, retryTime, type Task } from './task.js';

interface Search {
  intent: Intent;
  /** When this look began. */
  lookedAt: Date;
  /** By then the request can no longer leave, be in flight, or be waiting to show. */
  quietAt: Date;
}

/** Finds out what became of a write whose outcome is unknown. It never counts one as failed, and never resends blindly. */
export async function recoverStep(task: Task): Promise<Moved> {
  const { deps, step, record } = task;
  const { platformTimeoutMs, settleMs } = deps.timing;
  const intent = await getIntent(deps.db, present(record.intentId, 'intent of a step being sent'));
  const search = {
    intent,
    lookedAt: deps.clock.now(),
    quietAt: later(intent.recordedAt ?? later(intent.sendBy, platformTimeoutMs), settleMs),
  };
  // No request of an upload can make a second copy, so it needs no search.
  if (step.op === 'upload')
    return search.lookedAt < search.quietAt ? lookAgain(task, search, search.quietAt) : sendAgain(task);

  const moved = await attempt(recover(task, step, search));
  if (!(moved instanceof PlatformError)) return moved;
  if (moved.permanent || search.lookedAt > later(search.quietAt, DAY)) {
    return uncertain(task, `Its outcome is unknown, and the platform cannot be read. ${moved.message}`);
  }
  return move(task, { dueAt: retryTime(task, moved, intent.createdAt), reason: moved.reason });
}

function recover(task: Task, step: UpdateStep | CreateStep | AtomicStep, search: Search): Promise<Moved> {
  if (step.op === 'atomic') return recoverAtomic(task, step, search);
  return step.op === 'update' ? recoverUpdate(task, step, search) : recoverCreate(task, step, search);
}

/** Its label shows whether it took effect. The platform refuses a second request with that label, so it may go again. */
async function recoverAtomic(task: Task, step: AtomicStep, search: Search): Promise<Moved> {
  if (await atomicOf(clientOf(task)).wasApplied(markerOf(task))) return adopt(task, resultOf(task, step, {}));
  return search.lookedAt < search.quietAt ? lookAgain(task, search, search.quietAt) : sendAgain(task);
}

async function recoverUpdate(task: Task, step: UpdateStep, search: Search): Promise<Moved> {
  const client = clientOf(task);
  const live = await client.read(step.target);
  if (live && differences(task.fields, live.fields).length === 0) return adopt(task, live.id);
  if (search.lookedAt < search.quietAt) return lookAgain(task, search, search.quietAt);
  const untouched =
    live && differences(step.expect, live.fields).length === 0 && live.updatedAt === search.intent.seenUpdatedAt;
  const overwritten = 'Our write may have been applied and then overwritten.';
  if (!untouched) return uncertain(task, `No answer came, and it has been edited since. ${overwritten}`);
  if (!client.editLog) return sendAgain(task);

  // The old value alone proves nothing: someone may have put it back.
  const loggedBy = later(search.quietAt, client.editLog.lagMs);
  if (search.lookedAt < loggedBy) return lookAgain(task, search, loggedBy);
  if (await client.editLog.rulesOut(live, task.fields, search.intent.createdAt, search.lookedAt))
    return sendAgain(task);
  return uncertain(task, `No answer came, and the platform's log of changes does not rule it out. ${overwritten}`);
}

async function recoverCreate(task: Task, step: CreateStep, search: Search): Promise<Moved> {
  const creation = creationOf(task, step);
  const [found, ...more] = await clientOf(task).findCreated(creation);
  if (more.length > 0)
    return uncertain(task, `Several carry its label ${creation.marker}: ${[found, ...more].join(', ')}.`);
  if (found) return adopt(task, found);
  const giveUpAt = later(search.quietAt, task.deps.timing.searchMs);
  if (search.lookedAt < giveUpAt) return lookAgain(task, search, giveUpAt);
  return uncertain(task, `No answer came, and nothing on the platform carries its label ${creation.marker}.`);
}

const lookAgain = (task: Task, { intent }: Search, atLatest: Date) =>
  move(task, {
    dueAt: earliest([backOff(intent.createdAt, task.deps.clock.now(), SECOND / 2, MINUTE), atLatest]),
    reason: {
      code: 'outcome_unknown',
      message: 'No clear answer came. Looking for the write before doing anything else.',
    },
  });

const sendAgain = (task: Task) => move(task, pendingAgain(null));

const uncertain = (task: Task, message: string) => move(task, ended('uncertain', { code: 'outcome_unknown', message }));
