import type { Day } from '../days.js';
import type { StreamState } from './source.js';

/** A sync under way. */
export interface Run {
  /** The streams still to read, the first of them in hand. Null until the source has said who it is. */
  streams: string[] | null;
  /** In a row. */
  failures: number;
  /** Nothing is asked before this instant. */
  notBefore?: string;
  waitingFor?: string;
}

/** How far a reading of one stream has come. It outlives a sync that fails, so that the next one goes on from there. */
export interface Place {
  startedAt: string;
  since: string | null;
  cursor: string | null;
  notes: string[];
}

export function firstPlace(state: StreamState | undefined, rereadEveryMs: number | undefined, now: Date): Place {
  const isFresh = state?.rereadAt && Number(now) - Number(state.rereadAt) < (rereadEveryMs ?? Infinity);
  const since = (isFresh && state.syncedAt?.toISOString()) || null;
  return { startedAt: now.toISOString(), since, cursor: null, notes: [] };
}

/**
 * Where coverage begins once a pass has read from `from` on. What was read earlier still counts, unless days that
 * nobody read lie between the two.
 */
export function coveredAfter(
  earlier: { coveredFrom: Day | null; lastDay: Day } | undefined,
  { since }: Place,
  from: Day | undefined,
): Day | null {
  if (!from) return since ? (earlier?.coveredFrom ?? null) : null;
  if (!earlier || earlier.lastDay < from) return from;
  return earlier.coveredFrom && earlier.coveredFrom > from ? from : earlier.coveredFrom;
}
