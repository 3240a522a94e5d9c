import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { hashIdentity, isBrowserKey, personKeys, remedyFor } from '../../domain/signals/identity.js';
import type { Signal } from '../../domain/signals/signal.js';
import { inTransaction } from '../../store/database.js';
import { settleEvents } from '../../store/signals/deliveries.js';
import { eraseEvents } from '../../store/signals/events.js';
import type { Deps } from '../deps.js';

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
