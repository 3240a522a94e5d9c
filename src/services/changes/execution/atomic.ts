import { describeFaults, type Fault, type Made } from '../../../domain/changes/atomic.js';
import { driftIn } from '../../../domain/changes/atomic-checks.js';
import { Wording } from '../../../domain/changes/atomic-preview.js';
import type { AtomicStep } from '../../../domain/changes/plan.js';
import type { Receipt, SendPermit } from '../../../providers/platform.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import { platformKeyOf } from '../../access/account-client.js';
import { effectsOf } from '../atomic-effects.js';
import { atomicOf, findParts } from '../find-parts.js';
import { type Clearance, mayHaveBeenApplied, trafficOf, whileBusy } from './clearance.js';
import { clientOf, ended, markerOf, type Task } from './task.js';

/** The id of the row's entity, which a build makes first. Empty until the account has shown it. */
export function resultOf({ row }: Task, { changes }: AtomicStep, made: Made): string {
  const first = changes.find(({ action, kind }) => action === 'create' && kind !== 'asset');
  return row.entity.id ?? made[first?.id ?? ''] ?? '';
}

/** After a restore nothing is sent, and the label alone says whether the request took effect, whatever has changed since. */
export async function lookForAtomic(task: Task, step: AtomicStep): Promise<Clearance> {
  if (await atomicOf(clientOf(task)).wasApplied(markerOf(task))) return { alreadyThere: resultOf(task, step, {}) };
  return { write: () => Promise.reject(new PlatformError('unsent', 'A voided proposal is never sent.')) };
}

/** Reads every part again and has the platform validate the request. An account takes one such request at a time. */
export async function clearAtomic(task: Task, step: AtomicStep): Promise<Clearance> {
  const { deps, account, row } = task;
  const [atomic, marker] = [atomicOf(clientOf(task)), markerOf(task)];
  const entityKey = `${platformKeyOf(account)}:atomic`;
  const now = deps.clock.now();
  const { locked, lastIntentId } = await trafficOf({ task, entityKey, since: now });
  if (locked) return whileBusy(now, 'Another change to this account is being applied.');

  const isRepeat = await mayHaveBeenApplied(task);
  const [findings, refused, { facts, hazards }] = await Promise.all([
    findParts(atomic, step.changes),
    atomic.validate(step.changes, marker),
    effectsOf(deps, account, clientOf(task), { ...row, changes: step.changes }),
  ]);
  // An earlier copy that took effect late looks like drift, so its label is asked for after the reads.
  if (refused === 'already_applied' || (isRepeat && (await atomic.wasApplied(marker))))
    return { alreadyThere: resultOf(task, step, {}) };
  const stop = (state: 'blocked' | 'failed', code: string, opening: string, faults: Fault[]) => ({
    instead: ended(state, { code, message: `${opening}\n${describeFaults(faults, 5)}` }),
  });
  const drift = [...driftIn(step.changes, findings, new Wording(account.currency, step.names)), ...hazards];
  if (drift.length > 0) return stop('blocked', 'drift', 'It changed on the platform after it was proposed.', drift);
  if (refused.length > 0) return stop('failed', 'platform_refused', 'None of it was applied.', refused);

  async function write(permit: SendPermit): Promise<Receipt> {
    const answer = await attempt(atomic.send(step.changes, marker, permit));
    if (!(answer instanceof PlatformError)) return { ...answer, id: resultOf(task, step, answer.made) };
    // The refusal of a second copy says nothing of the first.
    const mayStand = isRepeat && answer.permanent && (await attempt(atomic.wasApplied(marker))) !== false;
    if (mayStand) throw new PlatformError('unknown', answer.message, answer.details);
    throw answer;
  }
  return {
    write,
    row: { ...row, ...facts },
    seen: { entityKey, lastIntentId, readAt: deps.clock.now(), updatedAt: null },
  };
}
