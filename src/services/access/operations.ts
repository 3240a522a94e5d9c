import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLines, type Place } from '../../domain/lines.js';
import { Refusal } from '../../domain/refusal.js';
import { later, SECOND } from '../../domain/time.js';
import {
  finishOperation,
  insertOperation,
  interruptAbandoned,
  listOperations,
  type Operation,
  releaseOperation,
  renewLease,
} from '../../store/access/operations.js';
import type { OperationOutcome } from '../../store/access/schema.js';
import type { Deps } from '../deps.js';

const TURN_WAIT_MS = 5 * SECOND;
/** Shorter than the wait, so that a call gets its turn when the one before it died with its process. */
const LEASE_MS = 4 * SECOND;
const LONGEST_PAUSE_MS = 100;

/** Postgres grants the turn. Of this process's calls only the earliest asks for it, or a late one could win time and again. */
const joinLine = createLines();

export type OperationKey = Pick<Operation, 'credentialId' | 'tool' | 'key' | 'argumentsHash'>;

export const isInterrupted = ({ state, leaseEndsAt }: Operation, now: Date): boolean =>
  state === 'interrupted' || (state === 'running' && leaseEndsAt < now);

type Work = (operationId: string) => Promise<OperationOutcome>;

/** Runs `work` once for each key, one change at a time on a connection. A repeat gets the first outcome. */
export async function runOnce(deps: Deps, key: OperationKey, work: Work): Promise<OperationOutcome> {
  const id = randomUUID();
  const place = joinLine(key.credentialId);
  try {
    return (await claim(deps, id, key, place)) ?? (await runLeased(deps, id, work));
  } finally {
    place.leave();
  }
}

async function runLeased({ db, clock, log }: Deps, id: string, work: Work): Promise<OperationOutcome> {
  const renew = () =>
    renewLease(db, id, later(clock.now(), LEASE_MS)).catch((err) => log.warn({ err }, 'lease not renewed'));
  const renewal = setInterval(renew, LEASE_MS / 4);
  try {
    const outcome = await work(id);
    // A proposal has committed its key along with itself.
    if (!('actionId' in outcome)) await finishOperation(db, id, outcome);
    return outcome;
  } catch (error) {
    if (!(error instanceof Refusal)) await finishOperation(db, id, null);
    else if (error.temporary) await releaseOperation(db, id);
    else await finishOperation(db, id, { refusal: { code: error.code, message: error.message } });
    throw error;
  } finally {
    clearInterval(renewal);
  }
}

/** Returns the outcome of an earlier call with this key, or nothing once the key and the turn are ours. */
async function claim(
  { db, clock }: Deps,
  id: string,
  key: OperationKey,
  place: Place,
): Promise<OperationOutcome | undefined> {
  const { argumentsHash, ...identity } = key;
  const started = performance.now();
  for (;;) {
    const now = clock.now();
    const isFirst = place.isFirst();
    const operation = { ...key, id, state: 'running' as const, leaseEndsAt: later(now, LEASE_MS), createdAt: now };
    if (isFirst && (await insertOperation(db, operation))) return undefined;
    const [earlier] = await listOperations(db, identity, 1);
    if (earlier && earlier.argumentsHash !== argumentsHash) {
      throw new Refusal(
        'idempotency_key_reused',
        'That idempotencyKey belongs to a call with different arguments. Use a new key for a new call.',
      );
    }
    if (earlier?.outcome) return earlier.outcome;
    const waited = performance.now() - started;
    if (earlier && (isInterrupted(earlier, now) || waited > TURN_WAIT_MS)) {
      throw new Refusal(
        'operation_pending',
        'The first call with this key has not finished. Look it up with jobs_status, kind "operation", before you use a new key.',
      );
    }
    if (waited > TURN_WAIT_MS) {
      throw new Refusal(
        'connection_busy',
        'Another call is running on this connection, so this one did not run. Send it again with the same key.',
      );
    }
    if (isFirst) {
      await interruptAbandoned(db, key.credentialId, now);
      await sleep(Math.min(LONGEST_PAUSE_MS, 5 + waited / 10));
    } else {
      await Promise.race([place.reached, sleep(LONGEST_PAUSE_MS)]);
    }
  }
}
