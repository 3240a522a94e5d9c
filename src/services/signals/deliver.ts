import { chunksOf } from '../../domain/collections.js';
import { together } from '../../domain/promises.js';
import { META_REACH_MS, type Signal } from '../../domain/signals/signal.js';
import { withoutQuotesOf } from '../../domain/signals/stray-identity.js';
import { backOff, later, MINUTE, msUntil, SECOND } from '../../domain/time.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import { type QueuedEvent, readOutbox, recordRetry, settleEvents } from '../../store/signals/deliveries.js';
import { updateSignal } from '../../store/signals/signals.js';
import type { Deps } from '../deps.js';
import { type Destination, openDestination } from './destination.js';

const PARALLEL_REQUESTS = 4;
const CHUNK_MS = 15 * SECOND;
const HELD_MS = MINUTE;
const MOST_SAMPLES = 8;

const positionsOf = (events: QueuedEvent[]) => events.map(({ position }) => position);

/** Sends what waits in a Signal's outbox. Returns how long to wait before doing so again, or null if nothing is left to send. */
export async function deliverEvents(deps: Deps, signalId: string, stop: AbortSignal): Promise<number | null> {
  const { db, clock } = deps;
  const started = performance.now();
  let after = '0';
  while (!stop.aborted && performance.now() - started < CHUNK_MS) {
    // Anew for each round, so that a pause or another destination takes effect at once.
    const destination = await openDestination(deps, signalId);
    const now = clock.now();
    if (!destination) {
      await updateSignal(db, signalId, { deliveryDueAt: later(now, HELD_MS) });
      return null;
    }
    const { signal } = destination;
    if (signal.retryAt && signal.retryAt > now) return msUntil(signal.retryAt, now);

    const limit = deps.conversions.batchSize * PARALLEL_REQUESTS;
    const queued = await readOutbox(db, signalId, { after, limit, expiredBefore: later(now, -META_REACH_MS) });
    const last = queued.at(-1);
    if (!last) return null;
    const failure = await deliverRound(deps, destination, queued, stop);
    if (failure) return waitOut(deps, signal, failure);
    await updateSignal(db, signalId, {
      deliveryDueAt: clock.now(),
      retryAt: null,
      failingSince: null,
      deliveryError: null,
    });
    if (queued.length < limit && !stop.aborted) return null;
    after = last.position;
  }
  return 0;
}

export const expireEvents = ({ db, clock }: Deps, signal: Signal, positions: string[]): Promise<void> =>
  settleEvents(db, signal, positions, {
    outcome: 'expired',
    at: clock.now(),
    detail: 'It was 7 days old before Meta could be given it.',
  });

async function deliverRound(deps: Deps, destination: Destination, queued: QueuedEvent[], stop: AbortSignal) {
  await expireEvents(deps, destination.signal, positionsOf(queued.filter(({ isExpired }) => isExpired)));
  const fresh = queued.filter(({ isExpired }) => !isExpired);
  const sends = chunksOf(fresh, deps.conversions.batchSize).map((batch) =>
    deliverBatch(deps, destination, batch, stop),
  );
  return (await together(...sends)).find(Boolean);
}

/**
 * Meta refuses a whole batch for one bad event, and does not say which. Halving finds it in about 20 requests,
 * and delivers the rest on the way. Returns an error that is not known to be an event's fault.
 */
async function deliverBatch(
  deps: Deps,
  destination: Destination,
  events: QueuedEvent[],
  stop: AbortSignal,
  takesOthers = false,
): Promise<PlatformError | undefined> {
  if (stop.aborted) return undefined;
  const { db, clock, conversions } = deps;
  const { signal, dataset } = destination;
  const payloads = events.map(({ payload }) => payload);
  const reply = await attempt(dataset.send(payloads));
  const [positions, at] = [positionsOf(events), clock.now()];
  if (!(reply instanceof PlatformError))
    return void (await settleEvents(db, signal, positions, { outcome: 'accepted', at, ...reply }));

  reply.message = withoutQuotesOf(payloads, reply.message);
  const note = { at, detail: reply.message, traceId: reply.details.traceId };
  const blame = conversions.blamesEvents(reply);
  if (blame === 'no' || (blame === 'perhaps' && !takesOthers)) {
    await recordRetry(db, signal, positions, note);
    return blame === 'perhaps' && events.length > 1 ? deliverAfterSample(deps, destination, events, stop) : reply;
  }
  if (events.length === 1) return void (await settleEvents(db, signal, positions, { outcome: 'rejected', ...note }));
  const half = Math.ceil(events.length / 2);
  return (
    (await deliverBatch(deps, destination, events.slice(0, half), stop, takesOthers)) ??
    deliverBatch(deps, destination, events.slice(half), stop, takesOthers)
  );
}

/** A refusal that names no culprit is held against events only once the dataset has taken another, sent alone. */
async function deliverAfterSample(deps: Deps, destination: Destination, events: QueuedEvent[], stop: AbortSignal) {
  const step = Math.ceil(events.length / MOST_SAMPLES);
  let failure: PlatformError | undefined;
  for (const sample of events.toReversed().filter((_, index) => index % step === 0)) {
    failure = await deliverBatch(deps, destination, [sample], stop);
    const others = events.filter((event) => event !== sample);
    if (!failure) return deliverBatch(deps, destination, others, stop, true);
    if (deps.conversions.blamesEvents(failure) === 'no') break;
  }
  return failure;
}

async function waitOut({ db, clock, log }: Deps, signal: Signal, error: PlatformError): Promise<number> {
  const now = clock.now();
  const failingSince = signal.failingSince ?? now;
  const { retryAfterMs } = error.details;
  const retryAt = retryAfterMs ? later(now, retryAfterMs) : backOff(failingSince, now, SECOND, 10 * MINUTE);
  if (!signal.failingSince)
    log.warn({ signalId: signal.id }, `Events cannot be delivered, and will be tried again. ${error.message}`);
  await updateSignal(db, signal.id, { retryAt, deliveryDueAt: retryAt, failingSince, deliveryError: error.message });
  return msUntil(retryAt, now);
}
