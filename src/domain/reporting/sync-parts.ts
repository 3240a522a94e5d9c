import { ENTITY_LEVELS, type EntityLevel } from '../campaigns/entity.js';
import { addDays, type Day, daysBefore, earlierDay, lengthOf, type Period, splitPeriod } from '../days.js';
import type { MetricLevel } from './figures.js';

/** The longest period that a report may ask for. */
export const HISTORY_DAYS = 93;

/** A report that may hold more rows than this is prepared in the background. */
const HEAVY_ROWS = 10_000;
const ROWS_IN_A_PART = 25_000;
const SMALLEST_PAGE = 25;

export type SyncPart =
  | { kind: 'profile' }
  | { kind: 'entities'; level: EntityLevel }
  | { kind: 'metrics'; level: MetricLevel; period: Period; heavy?: boolean }
  | { kind: 'reach'; level: EntityLevel; period: Period; heavy?: boolean }
  | { kind: 'edits'; since: string }
  | { kind: 'search_terms'; days: Period };

export interface SyncProgress {
  startedAt: string;
  period: Period;
  /** The first part is in hand, at `cursor`. */
  parts: SyncPart[];
  cursor: string | null;
  pageSize: number;
  /** Counts every save, so that of two workers on one job only one is heard. */
  step: number;
  /** The part in hand: the step that ended the one before, what it has read, and how it has fared. */
  current: { afterStep: number; rows: number; failures: number; polls: number };
  done: { parts: number; rows: number };
  /** Why the platform's log of changes could not be read. The sync goes on without it. */
  editsError?: string;
  /** Likewise for search terms. */
  searchTermsError?: string;
}

/** The first sync reads the whole history. Later ones go back as far as figures could still change at the last one. */
export function periodToSync(today: Day, covered: Period | null, restatementDays: number): Period {
  return {
    from: covered ? addDays(earlierDay(covered.to, today), -restatementDays) : addDays(today, -HISTORY_DAYS),
    to: today,
  };
}

export interface SyncExtras {
  editsSince: Date;
  countsPeople: boolean;
  searchTermDays: Period | null;
}

export function firstProgress(
  now: Date,
  period: Period,
  { editsSince, countsPeople, searchTermDays }: SyncExtras,
): SyncProgress {
  const reached = countsPeople ? (['ad_group', 'ad'] as const) : [];
  return {
    startedAt: now.toISOString(),
    period,
    parts: [
      { kind: 'profile' },
      ...ENTITY_LEVELS.map((level): SyncPart => ({ kind: 'entities', level })),
      ...(['account', ...ENTITY_LEVELS] as const).map((level): SyncPart => ({ kind: 'metrics', level, period })),
      ...reached.map((level): SyncPart => ({ kind: 'reach', level, period: daysBefore(period.to, 7) })),
      { kind: 'edits', since: editsSince.toISOString() },
      ...(searchTermDays ? [{ kind: 'search_terms' as const, days: searchTermDays }] : []),
    ],
    cursor: null,
    pageSize: 500,
    step: 0,
    current: { afterStep: 0, rows: 0, failures: 0, polls: 0 },
    done: { parts: 0, rows: 0 },
  };
}

/** Moves on to the next part. Once a level's entities are counted, its report is cut into parts of a bearable size. */
export function completePart(progress: SyncProgress): SyncProgress {
  const {
    parts: [finished, ...rest],
    current,
    done,
    step,
  } = progress;
  const sized = (part: SyncPart): SyncPart[] => {
    if (finished?.kind !== 'entities' || part.kind !== 'metrics' || part.level !== finished.level) return [part];
    if (current.rows * lengthOf(part.period) <= HEAVY_ROWS) return [part];
    const days = Math.max(1, Math.floor(ROWS_IN_A_PART / current.rows));
    return splitPeriod(part.period, days).map((period) => ({ ...part, period, heavy: true }));
  };
  return {
    ...progress,
    parts: rest.flatMap(sized),
    cursor: null,
    current: { afterStep: step + 1, rows: 0, failures: 0, polls: 0 },
    done: { parts: done.parts + 1, rows: done.rows + current.rows },
  };
}

export const restartPart = (progress: SyncProgress): SyncProgress => ({
  ...progress,
  cursor: null,
  current: { ...progress.current, rows: 0, polls: 0 },
});

/** What to try when the platform says that a request is too heavy. Null when nothing lighter is left. */
export function lighten(progress: SyncProgress): SyncProgress | null {
  const [part, ...rest] = progress.parts;
  const instead = (...parts: SyncPart[]) => restartPart({ ...progress, parts: [...parts, ...rest] });
  if (part?.kind === 'metrics' && lengthOf(part.period) > 1) {
    const halves = splitPeriod(part.period, Math.ceil(lengthOf(part.period) / 2));
    return instead(...halves.map((period) => ({ ...part, period, heavy: true })));
  }
  if (part && 'period' in part && !part.heavy) return instead({ ...part, heavy: true });
  if (progress.pageSize <= SMALLEST_PAGE) return null;
  return restartPart({ ...progress, pageSize: Math.max(SMALLEST_PAGE, Math.floor(progress.pageSize / 4)) });
}

function describePart(part: SyncPart): string {
  if (part.kind === 'profile') return 'the account';
  if (part.kind === 'edits') return 'the log of changes';
  if (part.kind === 'search_terms') return 'search terms';
  const level = part.level.replace('_', ' ');
  return part.kind === 'entities' ? `${level}s` : `${level} figures, ${part.period.from} to ${part.period.to}`;
}

/** The number of parts can grow, as the account's size becomes known. */
export const describeProgress = ({ parts, done, current }: SyncProgress) => ({
  partsDone: done.parts,
  partCount: done.parts + parts.length,
  rowsRead: done.rows + current.rows,
  reading: parts[0] && describePart(parts[0]),
});
