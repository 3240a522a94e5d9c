import type { Principal } from '../../domain/access/principal.js';
import { lastTime, nextTime } from '../../domain/automations/schedule.js';
import { timeIn } from '../../domain/local-time.js';
import { Refusal } from '../../domain/refusal.js';
import { HOUR, later, MINUTE, SECOND } from '../../domain/time.js';
import {
  type Automation,
  findAutomation,
  listEnabledAutomations,
  lockAutomation,
  updateAutomation,
} from '../../store/automations/automations.js';
import { findOpenRun, insertRun } from '../../store/automations/runs.js';
import { inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { requireAuthor, requireAuthority, requireAutomation } from './authority.js';

/** Temporal's clock may be a little ahead of ours. */
const EARLY_BY_MS = 30 * SECOND;
/** Any later, and a rule that was meant for the night would act by day. */
const CATCH_UP_HOURS = 6;

const runOf = ({ id, workspaceId, revision }: Automation, now: Date) => ({
  automationId: id,
  workspaceId,
  revision,
  createdAt: now,
});

export async function startRun(deps: Deps, editor: Principal, automationId: string): Promise<string> {
  const runId = await inTransaction(deps.db, async (db) => {
    const automation = await requireAutomation(db, editor, automationId, 'lock');
    requireAuthority(editor, automation.definition);
    await requireAuthor({ ...deps, db }, automation);
    const open = await findOpenRun(db, automation.id);
    if (open)
      throw new Refusal(
        'already_running',
        `It is running now. Follow ${open.id} with jobs_status, and run it again afterwards.`,
        true,
      );
    const now = deps.clock.now();
    return insertRun(db, { ...runOf(automation, now), requestedBy: editor.userId, status: 'queued', dueAt: now });
  });
  await deps.runs.wakeAutomation(runId);
  return runId;
}

/**
 * The run for a Schedule's tick, or null. A tick only says "look": Postgres knows which time is owed a run, so an hour
 * that the clocks repeat runs once, and so do all the times of an outage.
 */
const openDueRun = (deps: Deps, automationId: string): Promise<string | null> =>
  inTransaction(deps.db, async (db) => {
    const now = deps.clock.now();
    const automation = await lockAutomation(db, automationId);
    if (!automation?.nextRunAt || automation.nextRunAt > later(now, EARLY_BY_MS)) return null;
    // The time stays owed, and the sweep comes back to it.
    if (await findOpenRun(db, automationId)) return null;
    const { schedule } = automation.definition;
    const scheduledFor = lastTime(schedule, later(now, EARLY_BY_MS));
    await updateAutomation(db, automationId, { nextRunAt: nextTime(schedule, scheduledFor) });
    const run = { ...runOf(automation, now), scheduledFor };
    const owedSince = `${timeIn(schedule.timeZone, automation.nextRunAt).slice(0, 16)} (${schedule.timeZone})`;
    if (later(scheduledFor, CATCH_UP_HOURS * HOUR) < now) {
      const detail = `Nothing has run since it was due at ${owedSince}. A run that is over ${CATCH_UP_HOURS} hours late is not made up.`;
      await insertRun(db, { ...run, status: 'skipped', detail, finishedAt: now });
      return null;
    }
    const detail =
      automation.nextRunAt < scheduledFor ? `It stands for every time since ${owedSince}, which were missed.` : null;
    return insertRun(db, { ...run, status: 'queued', detail, dueAt: now });
  });

/** Brings an automation's Schedule in line with Postgres. The sweep does it again, so a failure is only logged. */
export async function alignSchedule({ db, runs, log, clock }: Deps, automationId: string): Promise<void> {
  const automation = await findAutomation(db, automationId);
  await (automation?.nextRunAt
    ? runs.scheduleAutomation({ ...automation, schedule: automation.definition.schedule }, clock.now())
    : runs.unscheduleAutomation(automationId)
  ).catch((err) => log.warn({ err, automationId }, "An automation's Schedule was not updated."));
}

export async function answerTick(deps: Deps, automationId: string): Promise<string | null> {
  const runId = await openDueRun(deps, automationId);
  // A Schedule outlives its automation if Temporal was down when that was disabled.
  if (!runId) await alignSchedule(deps, automationId);
  return runId;
}

/** For the sweep: recreates lost Schedules, and opens the runs whose tick never came. */
export async function restoreAutomations(deps: Deps): Promise<void> {
  for (const { id, nextRunAt } of await listEnabledAutomations(deps.db)) {
    await alignSchedule(deps, id);
    const isOverdue = nextRunAt && later(nextRunAt, MINUTE) < deps.clock.now();
    const runId = isOverdue && (await openDueRun(deps, id));
    if (runId) await deps.runs.wakeAutomation(runId);
  }
}
