import { ASK_AFTER_RESTORE_MS } from '../../domain/changes/restores.js';
import { later } from '../../domain/time.js';
import { listWorkspaces } from '../../store/access/workspaces.js';
import { type Db, inTransaction } from '../../store/database.js';
import { heldSince, lockHold, setAskUntil, setHold, voidOpenProposals } from '../../store/installation/restores.js';
import { type Actor, type AuditEvent, aboutProposal, audit } from '../changes/audit.js';
import { type Checkpoints, isRewound, readCheckpoints } from '../changes/audit-verification.js';
import type { Deps } from '../deps.js';

/** All that is needed, since a restore runs before any server does. */
export type Records = Pick<Deps, 'db' | 'clock' | 'keyring'>;

async function tellWorkspaces(records: Records, transaction: Db, kind: AuditEvent['kind'], actor: Actor) {
  for (const { id } of await listWorkspaces(transaction))
    await audit(records, transaction, { workspaceId: id, kind, actor, subjectId: id, data: {} });
}

async function voidOpen(records: Records, transaction: Db, actor: Actor): Promise<number> {
  const voided = await voidOpenProposals(transaction, records.clock.now());
  for (const proposal of voided)
    await audit(records, transaction, { ...aboutProposal(proposal), kind: 'proposal.voided', actor, data: {} });
  return voided.length;
}

/**
 * A restored database has forgotten writes that were sent. This stops all writing and voids every open proposal,
 * whose steps the workers then look for on the platforms. It can be repeated. Returns how many it voided.
 */
export const holdAfterRestore = (records: Records, actor: Actor): Promise<number> =>
  inTransaction(records.db, async (transaction) => {
    const wasHeld = await lockHold(transaction);
    if (!wasHeld) await setHold(transaction, records.clock.now());
    if (!wasHeld || actor === 'operator') await tellWorkspaces(records, transaction, 'restore.held', actor);
    return voidOpen(records, transaction, actor);
  });

/** For a hold that was cut short before it had voided anything. It never begins one, since a person may be resuming just now. */
export const finishHold = (records: Records): Promise<void> =>
  inTransaction(records.db, async (transaction) => {
    if (await lockHold(transaction)) await voidOpen(records, transaction, 'engine');
  });

/** Lifts the hold. Returns the time until which automatic mode still asks a person. */
export const resumeAfterRestore = (records: Records): Promise<Date> =>
  inTransaction(records.db, async (transaction) => {
    const askUntil = later(records.clock.now(), ASK_AFTER_RESTORE_MS);
    await lockHold(transaction);
    await setHold(transaction, null);
    await setAskUntil(transaction, askUntil);
    await tellWorkspaces(records, transaction, 'restore.resumed', 'operator');
    return askUntil;
  });

/** An operator's word that no agent or automation is left to repeat what the restore forgot. */
export const resumeAutomaticMode = (records: Records): Promise<void> =>
  inTransaction(records.db, async (transaction) => {
    await setAskUntil(transaction, null);
    await tellWorkspaces(records, transaction, 'policy.automatic_resumed', 'operator');
  });

/** Holds a database that has lost records which a checkpoint saw, and finishes a hold that was cut short. Returns the checkpoints. */
export async function watchForRestore(deps: Deps, directory: string): Promise<Checkpoints> {
  // In the other order, a resume between the two reads would look like a fresh loss.
  const isHeld = await heldSince(deps.db);
  const checkpoints = await readCheckpoints(deps, directory);
  if (isHeld) await finishHold(deps);
  else if (isRewound(checkpoints)) {
    await holdAfterRestore(deps, 'engine');
    deps.log.error(
      'The database has lost audit records, so it was restored or tampered with. Writing is held until `countersign resume`.',
    );
  }
  return checkpoints;
}
