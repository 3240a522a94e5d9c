import { unique } from '../../domain/collections.js';
import { addDays, dayIn } from '../../domain/days.js';
import { Refusal } from '../../domain/refusal.js';
import { hashIdentity, isBrowserKey, personKeys, remedyFor } from '../../domain/signals/identity.js';
import { META_REACH_MS, type Signal } from '../../domain/signals/signal.js';
import { DAY, later } from '../../domain/time.js';
import { inTransaction } from '../../store/database.js';
import { foldCountsBefore } from '../../store/signals/counts.js';
import { deleteDeliveriesBefore, listExpired, settleEvents } from '../../store/signals/deliveries.js';
import { deleteEventsBefore, eraseEvents, forgetErasuresBefore } from '../../store/signals/events.js';
import { deleteMeasurementsBefore } from '../../store/signals/measurements.js';
import { listSignals } from '../../store/signals/signals.js';
import type { Deps } from '../deps.js';
import { expireEvents } from './deliver.js';

const ROWS_AT_ONCE = 10_000;
const MEASUREMENT_DAYS = 400;

export interface Person {
  email?: string;
  phone?: string;
  externalId?: string;
  fbp?: string;
  leadId?: string;
}

/** Deletes every event that carries one of these identifiers, and stops the delivery of those that wait. Returns how many. */
export async function erasePerson({ db, clock }: Deps, signal: Signal, person: Person): Promise<number> {
  const hashed = (field: 'em' | 'ph' | 'external_id', option: string, value: string | undefined) => {
    if (value === undefined) return [];
    const hash = hashIdentity(field, value);
    if (!hash) throw new Refusal('invalid_option', `${option}: ${remedyFor(field)}`);
    return [hash];
  };
  const keys = personKeys({
    em: hashed('em', '--email', person.email),
    ph: hashed('ph', '--phone', person.phone),
    external_id: hashed('external_id', '--external-id', person.externalId),
    fbp: person.fbp,
    lead_id: person.leadId,
  });
  if (keys.length === 0)
    throw new Refusal('invalid_option', 'Name the person with --email, --phone, --external-id, --lead-id or --fbp.');
  const now = clock.now();
  return inTransaction(db, async (transaction) => {
    const named = await eraseEvents(transaction, signal.id, keys, now);
    // What their browsers sent before they said who they were. An event there that names someone else stays.
    const browsers = unique(named.flatMap(({ people }) => people.filter(isBrowserKey)));
    const unnamed =
      browsers.length > 0 ? await eraseEvents(transaction, signal.id, browsers, now, { alone: true }) : [];
    const positions = [...named, ...unnamed].map(({ position }) => position);
    await settleEvents(transaction, signal, positions, { outcome: 'erased', at: now });
    return positions.length;
  });
}

/** Runs outside Temporal, so that nothing outstays its time while delivery is paused or down. */
export async function applyRetention(deps: Deps): Promise<void> {
  const { db } = deps;
  const now = deps.clock.now();
  for (const signal of await listSignals(db)) {
    await repeatWhileFull(async () => {
      const positions = await listExpired(db, signal.id, later(now, -META_REACH_MS), ROWS_AT_ONCE);
      await expireEvents(deps, signal, positions);
      return positions.length;
    });
    const cutOff = later(now, -signal.retentionDays * DAY);
    await repeatWhileFull(() => deleteEventsBefore(db, signal.id, cutOff, ROWS_AT_ONCE));
    await forgetErasuresBefore(db, signal.id, cutOff);
    await deleteDeliveriesBefore(db, signal.id, cutOff);
    await foldCountsBefore(db, signal.id, later(now, -8 * DAY));
  }
  await deleteMeasurementsBefore(db, addDays(dayIn('UTC', now), -MEASUREMENT_DAYS));
}

async function repeatWhileFull(step: () => Promise<number>): Promise<void> {
  while ((await step()) === ROWS_AT_ONCE);
}
