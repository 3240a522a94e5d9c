import { addDays, type Day, dayIn, earlierDay, type Period } from '../domain/days.js';
import type { MetricDay } from '../domain/sources/series.js';
import { DAY } from '../domain/time.js';
import { attempt, PlatformError } from './platform-error.js';
import type { Stream, StreamRequest } from './record-source.js';

export type Report = (request: StreamRequest, period: Period) => Promise<MetricDay[]>;

interface DailyReports {
  name: string;
  /** A page is one of these, over one window. Days before the first that has anything in the first are gaps: nothing was measuring yet. */
  reports: Report[];
  historyDays: number;
  /** How many days before the last sync the source may still change. */
  restatedDays: number;
  windowDays: number;
}

interface Position {
  report: number;
  from: Day;
  windowDays: number;
  /** The first day of this pass. Null while it is still being looked for. */
  first: Day | null;
}

/** A stream of figures that a source sums by day. Older days, which change rarely, are read again once a week. */
export function dailyStream({ name, reports, historyDays, restatedDays, windowDays }: DailyReports): Stream {
  function startOf({ since, profile }: StreamRequest, today: Day): Position {
    const from = since
      ? addDays(earlierDay(dayIn(profile.timeZone, since), today), -restatedDays)
      : addDays(today, -historyDays);
    return { report: 0, from, windowDays, first: since && from };
  }

  return {
    name,
    rereadEveryMs: 7 * DAY,
    async read(request) {
      const today = dayIn(request.profile.timeZone, request.startedAt);
      const at: Position = request.cursor ? JSON.parse(request.cursor) : startOf(request, today);
      const to = earlierDay(addDays(at.from, at.windowDays - 1), today);
      const rows = await attempt((reports[at.report] as Report)(request, { from: at.from, to }));
      if (rows instanceof PlatformError) {
        if (rows.kind !== 'too_much_data' || at.windowDays === 1) throw rows;
        return { records: {}, next: JSON.stringify({ ...at, windowDays: Math.ceil(at.windowDays / 2) }) };
      }
      const [firstActive] = rows.flatMap(({ day, segments }) => (Object.keys(segments).length > 0 ? day : [])).sort();
      const first = at.first ?? firstActive ?? (to === today ? today : null);
      const records = { metricDays: rows.filter(({ day }) => first && day >= first) };
      if (to < today || !first) return { records, next: JSON.stringify({ ...at, first, from: addDays(to, 1) }) };
      if (at.report + 1 === reports.length) return { records, next: null, from: first };
      return { records, next: JSON.stringify({ ...at, first, from: first, report: at.report + 1 }) };
    },
  };
}
