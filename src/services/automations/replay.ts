import { setImmediate as nextTurn } from 'node:timers/promises';
import { chooseRows, describeChange, subjectOf } from '../../domain/automations/changes.js';
import { reportedKey } from '../../domain/automations/compose.js';
import type { Definition, Step } from '../../domain/automations/definition.js';
import { describeRow } from '../../domain/automations/presenting.js';
import { closedGate, type Found, foundFor, type Row } from '../../domain/automations/reading.js';
import { clockTimesOf, runsOn } from '../../domain/automations/schedule.js';
import { groupBy, sumOf, unique } from '../../domain/collections.js';
import { addDays, type Day, dayIn } from '../../domain/days.js';
import { Refusal } from '../../domain/refusal.js';
import { rounded } from '../../domain/reporting/figures.js';
import type { Deps } from '../deps.js';
import type { Territory } from './scope.js';
import { hasHistory, openSource } from './sources/index.js';

const REPLAY_DAYS = 30;
const EXAMPLES_A_DAY = 2;

const ASSUMPTIONS = [
  "A day's runs are all judged on the figures as they are known now: with the conversions that arrived later, and with includeToday, the whole day.",
  'Budgets, benchmarks and doubts about tracking are as they are today. Every proposal is taken as approved: policy and limits are not replayed.',
];

/** Steps through the days in order, remembering what a rule would have paused, proposed and told. */
class Rehearsal {
  readonly paused = new Map<string, Row>();
  private readonly lastAt = new Map<string, number>();

  /** What was paused spends nothing afterwards, so it is no longer found. */
  private withoutPaused(found: Found): Found {
    return this.paused.size > 0 ? { ...found, rows: found.rows.filter(({ key }) => !this.paused.has(key)) } : found;
  }

  /** Each run of a day has its own cap, and meets the cooldowns of its own hour. */
  async playDay(steps: Step[], read: Found[], daysAgo: number, clockTimes: string[]) {
    const runs = [];
    for (const time of clockTimes) {
      const [hours = 0, minutes = 0] = time.split(':').map(Number);
      runs.push(this.play(steps, read, (daysAgo * 24 - hours) * 60 - minutes));
      // A large replay must not keep other calls waiting.
      await nextTurn();
    }
    return runs.reduce((day, run) => ({
      matched: day.matched,
      changes: day.changes + run.changes,
      inCooldown: day.inCooldown,
      overCap: run.overCap,
      messages: day.messages + run.messages,
      examples: [...day.examples, ...run.examples].slice(0, EXAMPLES_A_DAY),
    }));
  }

  private play(steps: Step[], read: Found[], minutesAgo: number) {
    const found = read.map((one) => this.withoutPaused(one));
    const day = {
      matched: sumOf(found, ({ rows }) => rows.length),
      changes: 0,
      inCooldown: 0,
      overCap: 0,
      messages: 0,
      examples: [] as string[],
    };
    steps.forEach((step, index) => {
      if (step.type === 'model' || closedGate(step, found)) return;
      const isResting = (key: string) => (this.lastAt.get(key) ?? Infinity) - minutesAgo < step.cooldownHours * 60;
      const own = foundFor(step, found);
      if (step.type === 'message') {
        let isNews = step.always || day.changes > 0;
        for (const { source, rows } of step.always ? [] : own)
          for (const row of rows) {
            const key = `${index}:${reportedKey(source, row)}`;
            if (isResting(key)) continue;
            isNews = true;
            this.lastAt.set(key, minutesAgo);
            if (day.changes === 0 && day.examples.length < EXAMPLES_A_DAY) day.examples.push(describeRow(source, row));
          }
        day.messages += Number(isNews);
        return;
      }
      for (const { source, rows } of own) {
        const { chosen, resting, beyond } = chooseRows(
          step,
          rows,
          (subject) => isResting(`${step.change}:${subject}`),
          step.maxChanges,
        );
        for (const row of chosen) {
          this.lastAt.set(`${step.change}:${subjectOf(step, row)}`, minutesAgo);
          if (step.change !== 'budget') this.paused.set(row.key, row);
          if (day.examples.length < EXAMPLES_A_DAY)
            day.examples.push(`${describeChange(step)}: ${describeRow(source, row)}`);
        }
        day.changes += chosen.length;
        day.inCooldown += resting;
        day.overCap += beyond;
      }
    });
    return day;
  }
}

/** What pausing would have saved, and what it would have cost, for each currency and kind of result. */
function afterPausing(rows: Row[]) {
  const measured = rows.flatMap((row) =>
    row.afterwards
      ? { currency: row.currency ?? '', resultKind: String(row.get('resultKind')), ...row.afterwards() }
      : [],
  );
  return [...groupBy(measured, ({ currency, resultKind }) => `${currency} ${resultKind}`).values()].map((group) => ({
    currency: group[0]?.currency ?? '',
    resultKind: group[0]?.resultKind ?? '',
    paused: group.length,
    spendAfterwards: rounded(sumOf(group, ({ spend }) => spend)),
    resultsAfterwards: group.some(({ results }) => results === null)
      ? null
      : rounded(sumOf(group, ({ results }) => results ?? 0)),
  }));
}

/** What a definition would have done on each of the last 30 days, from the mirror alone. */
export async function replay(deps: Deps, territory: Territory, { schedule, sources, steps }: Definition) {
  const kept = sources.filter(hasHistory);
  const lost = sources.filter((source) => !hasHistory(source)).map(({ id }) => id);
  if (kept.length === 0)
    throw new Refusal(
      'no_history',
      'replay: only ad_metrics of what is running, store and search_terms have a history. This automation reads none of them.',
    );
  const histories = await Promise.all(kept.map((source) => openSource(deps, territory, source, REPLAY_DAYS)));
  const rehearsal = new Rehearsal();
  const today = dayIn(schedule.timeZone, deps.clock.now());
  const days: ({ day: Day; incomplete?: true } & Awaited<ReturnType<Rehearsal['playDay']>>)[] = [];
  const gaps: string[] = [];
  for (let daysAgo = REPLAY_DAYS; daysAgo > 0; daysAgo--) {
    const day = addDays(today, -daysAgo);
    if (!runsOn(schedule, day)) continue;
    const found = await Promise.all(histories.map((on) => on(daysAgo)));
    const missing = found.flatMap((one) => one.gaps);
    gaps.push(...missing);
    const played = await rehearsal.playDay(steps, found, daysAgo, clockTimesOf(schedule));
    days.push({ day, ...played, ...(missing.length > 0 && { incomplete: true }) });
  }
  const unreplayed =
    lost.length > 0
      ? [`These sources have no history, and were left out with the gates on them: ${lost.join(', ')}.`]
      : [];
  return {
    from: addDays(today, -REPLAY_DAYS),
    to: addDays(today, -1),
    changes: sumOf(days, ({ changes }) => changes),
    messages: sumOf(days, ({ messages }) => messages),
    afterPausing: afterPausing([...rehearsal.paused.values()]),
    notes: [...ASSUMPTIONS, ...unreplayed, ...unique(gaps).slice(-5)],
    days,
  };
}
export type Replay = Awaited<ReturnType<typeof replay>>;
