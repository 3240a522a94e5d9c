import { describeDifferences, differences } from '../../../domain/campaigns/fields.js';
import { driftOf } from '../../../domain/changes/checks.js';
import type { CreateStep, UpdateStep } from '../../../domain/changes/plan.js';
import { disabledAccount } from '../../../domain/changes/policy/row-rules.js';
import { isPastItsRevert } from '../../../domain/changes/schedule.js';
import { together } from '../../../domain/promises.js';
import { later } from '../../../domain/time.js';
import type { SendPermit } from '../../../providers/platform.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import { platformOf, QuotaSpent, tierOf } from '../../access/account-client.js';
import { clearAtomic, lookForAtomic } from './atomic.js';
import { type Clearance, mayHaveBeenApplied, type Request, trafficOf, whileBusy } from './clearance.js';
import { changesBudget, commitIntent, LAPSED } from './intent.js';
import { readEntity } from './reads.js';
import { adopt, recordAnswer } from './receipt.js';
import { reconcileStep } from './reconcile.js';
import { clearRevert } from './scheduled-revert.js';
import {
  afterRefusal,
  clientOf,
  creationOf,
  ended,
  entityKeyOf,
  type Moved,
  move,
  priorityOf,
  type Task,
} from './task.js';
import { clearUpload } from './upload.js';
import { readBack, verifyStep } from './verify.js';
import { thumbnailsFor } from './videos.js';

/** Takes a pending step through a fresh read, its intent, the one request, and its receipt. */
export async function sendStep(task: Task): Promise<Moved> {
  const { deps, lane, proposal } = task;
  if (proposal.voidedAt) return reconcileStep(task, proposal.voidedAt, () => clear(task));
  const now = deps.clock.now();
  if (proposal.lapsesAt <= now || isPastItsRevert(task.row, now)) return move(task, ended('skipped', LAPSED));

  // Policy would say the same, but only after a read that a disconnected account cannot make.
  if (!task.account.enabled) return move(task, ended('blocked', disabledAccount(task.row)));

  const clearance = lane.spent.get(priorityOf(task)) ?? (await attempt(clear(task)));
  if (clearance instanceof PlatformError) return move(task, afterRefusal(task, clearance));
  if ('instead' in clearance) return move(task, clearance.instead);
  if ('alreadyThere' in clearance) return adopt(task, clearance.alreadyThere);
  await lane.awaitTurn();
  return send(task, clearance);
}

async function send(task: Task, request: Request): Promise<Moved> {
  const { seen, upload, row = task.row } = request;
  const { record, intent } = await commitIntent({ task: { ...task, row }, seen, upload });
  if (!intent) return record;
  const permit: SendPermit = () => {
    if (task.deps.clock.now() > intent.sendBy)
      throw new PlatformError('unsent', 'Its deadline for sending passed, so it will be checked afresh.');
  };
  const answer = await attempt(request.write(permit));
  if (answer instanceof QuotaSpent) task.lane.spent.set(priorityOf(task), answer);
  const sequel = request.sequel?.(answer);
  const [moved, found] = await together(
    recordAnswer({ task, intent, answer, sequel }),
    answer instanceof PlatformError || sequel?.patch || task.step.op === 'atomic'
      ? undefined
      : readBack(task, answer.id),
  );
  return found && moved?.state === 'applied' ? verifyStep({ ...task, record: moved }, found) : moved;
}

function clear(task: Task): Promise<Clearance> {
  const { step } = task;
  if (step.op === 'upload') return clearUpload(task, step);
  if (step.op === 'atomic') return (task.proposal.voidedAt ? lookForAtomic : clearAtomic)(task, step);
  if (step.op === 'update' && task.proposal.plan.undoes?.scheduled) return clearRevert(task, step, clearUpdate);
  return step.op === 'update' ? clearUpdate(task, step) : clearCreate(task, step);
}

/** Only a person can send a create round again after an unknown outcome, and even then it is looked for first. */
async function clearCreate(task: Task, step: CreateStep): Promise<Clearance> {
  const creation = creationOf(task, step);
  const [found] = (await mayHaveBeenApplied(task)) ? await clientOf(task).findCreated(creation) : [];
  if (found) return { alreadyThere: found };
  const videos = await thumbnailsFor(task);
  return 'instead' in videos
    ? videos
    : { write: (permit) => clientOf(task).create({ ...creation, ...videos }, permit) };
}

async function clearUpdate(task: Task, step: UpdateStep): Promise<Clearance> {
  const { deps, account } = task;
  const { limits } = platformOf(deps, account.platform);
  const entityKey = entityKeyOf(task, step);
  const now = deps.clock.now();
  const { locked, lastIntentId, edits } = await trafficOf({ task, entityKey, since: later(now, -limits.editMemoryMs) });
  if (locked) return whileBusy(now, 'Another change to it is being applied.');
  const pace =
    edits.length > 0 &&
    limits.nextEditAt({
      target: step.target,
      changesBudget: changesBudget(task),
      earlier: edits,
      tier: await tierOf(deps, account),
    });
  if (pace && pace.at > now) return { instead: { dueAt: pace.at, reason: { code: 'paced', message: pace.rule } } };

  const live = await readEntity(clientOf(task), step.target);
  if (!live)
    return {
      instead: ended('blocked', { code: 'entity_gone', message: 'The platform no longer shows it in this account.' }),
    };
  if (differences(task.fields, live.fields).length === 0 && (await mayHaveBeenApplied(task)))
    return { alreadyThere: live.id };
  const drift = driftOf(step, live.fields);
  if (drift.length > 0) {
    const change = describeDifferences(drift, { ...step.expect, ...step.atMost }, live.fields, account.currency);
    return {
      instead: ended('blocked', {
        code: 'drift',
        message: `It changed on the platform after it was proposed: ${change}.`,
      }),
    };
  }
  return {
    write: (permit) => clientOf(task).update(live, task.fields, permit),
    seen: { entityKey, lastIntentId, readAt: deps.clock.now(), updatedAt: live.updatedAt },
  };
}
