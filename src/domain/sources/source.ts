import { addDays, type Day, dayIn, earlierDay, gapsIn, laterDay, type Period } from '../days.js';

export interface StreamState {
  stream: string;
  /** When the last finished pass began. Null until one has finished. */
  syncedAt: Date | null;
  /** When the last pass that read everything began. */
  rereadAt: Date | null;
  /** Null when it reaches back to the beginning. */
  coveredFrom: Day | null;
  notes: string[];
  error: string | null;
}

/** A connection whose records are synced, with how far each of its streams has come. */
export interface SyncedSource {
  connectionId: string;
  provider: string;
  name: string;
  timeZone: string;
  currency: string | null;
  clientId: string | null;
  syncing: boolean;
  /** Of the latest sync. */
  openedAt: Date | null;
  finishedAt: Date | null;
  /** Why the sync under way is held up. */
  waitingFor: string | null;
  syncError: string | null;
  streams: StreamState[];
}

export const hasStream = ({ streams }: SyncedSource, name: string): boolean =>
  streams.some(({ stream }) => stream === name);

const DEFAULT_DAYS = 30;

/** By default, the 30 days that end yesterday in the source's zone. A `from` alone runs until today. */
export function periodFor({ timeZone }: SyncedSource, asked: Partial<Period>, now: Date): Period {
  const today = dayIn(timeZone, now);
  const to = asked.to ?? (asked.from ? laterDay(asked.from, today) : addDays(today, -1));
  return { from: asked.from ?? addDays(to, 1 - DEFAULT_DAYS), to };
}

export interface Coverage {
  syncedAt: Date | null;
  /** The part of the period that was read. A day in it without a row is a true zero. */
  covered: Period | null;
  gaps: Period[];
  /** The covered day on which the stream was last read, and which was not over then. */
  partialDay: Day | null;
  /** For a reader: the stream's own notes, and why it is failing. */
  notes: string[];
}

export const partialNote = (day: Day): string => `${day} was not over when it was read.`;

/** While syncs fail, the day that was last read in part is a gap: nothing will fill it, and it would pass for a poor one. */
export function coverageOf(source: SyncedSource, stream: string, period: Period): Coverage {
  const state = source.streams.find((one) => one.stream === stream);
  const error = source.syncError ?? state?.error;
  const notes = [...(state?.notes ?? []), ...(error ? [`The last sync failed: ${error}`] : [])];
  if (!state?.syncedAt) {
    const unread = `Its ${stream} have not been read whole yet${source.syncing ? ', and a sync is under way' : ''}.`;
    return { syncedAt: null, covered: null, gaps: [period], partialDay: null, notes: [unread, ...notes] };
  }
  const last = dayIn(source.timeZone, state.syncedAt);
  const from = laterDay(state.coveredFrom ?? period.from, period.from);
  const to = earlierDay(error ? addDays(last, -1) : last, period.to);
  const covered = from <= to ? { from, to } : null;
  const partialDay = covered?.to === last ? last : null;
  return { syncedAt: state.syncedAt, covered, gaps: gapsIn(period, covered), partialDay, notes };
}
