import { unique } from '../../domain/collections.js';
import { dayIn } from '../../domain/days.js';
import { coveredAfter, type Place } from '../../domain/sources/run.js';
import { storable } from '../../domain/sources/storable.js';
import type { StreamPage } from '../../providers/record-source.js';
import type { Db } from '../../store/database.js';
import { RECORD_TABLES, writeRecords } from '../../store/sources/kinds.js';
import { findStream, type RunningSource, saveStream } from '../../store/sources/runs.js';
import { refreshStoreDays } from '../../store/sources/store-days.js';

const MOST_NOTES = 10;

export const placeAfter = (place: Place, { next, notes = [] }: StreamPage): Place => ({
  ...place,
  cursor: next,
  notes: unique([...place.notes, ...notes]).slice(0, MOST_NOTES),
});

/** Stores a page together with the place that it leads to. The last one also makes the pass count. */
export async function storePage(
  db: Db,
  { id, timeZone }: RunningSource,
  stream: string,
  place: Place,
  { records, listedAll = [], from }: StreamPage,
): Promise<void> {
  const startedAt = new Date(place.startedAt);
  const pass = { connectionId: id, stream, startedAt, timeZone };
  await writeRecords(db, pass, records);
  if (place.cursor !== null) return saveStream(db, id, stream, { place });

  for (const kind of listedAll) await RECORD_TABLES[kind].prune?.(db, pass, from);
  await refreshStoreDays(db, id);
  const before = await findStream(db, id, stream);
  const earlier = before?.syncedAt ? { ...before, lastDay: dayIn(timeZone, before.syncedAt) } : undefined;
  await saveStream(db, id, stream, {
    place: null,
    syncedAt: startedAt,
    ...(place.since === null && { rereadAt: startedAt }),
    coveredFrom: coveredAfter(earlier, place, from),
    notes: place.notes.map((note) => storable(note, 1000)),
    error: null,
  });
}
