import { addDays, dayIn } from '../../domain/days.js';
import { META_REACH_MS } from '../../domain/signals/signal.js';
import { DAY, later } from '../../domain/time.js';
import { foldCountsBefore } from '../../store/signals/counts.js';
import { deleteDeliveriesBefore, listExpired } from '../../store/signals/deliveries.js';
import { deleteEventsBefore, forgetErasuresBefore } from '../../store/signals/events.js';
import { deleteMeasurementsBefore } from '../../store/signals/measurements.js';
import { listSignals } from '../../store/signals/signals.js';
import type { Deps } from '../deps.js';
import { expireEvents } from './deliver.js';

const ROWS_AT_ONCE = 10_000;
const MEASUREMENT_DAYS = 400;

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
