import { msToTs, tsToDate } from '@temporalio/common';
import { expect, test } from 'vitest';
import { DAY, HOUR, later, MINUTE, SECOND } from '../../src/domain/time.js';
import { restoreSchedules, wakeOverdue } from '../../src/services/sweep.js';
import { automationScheduleId, automationWorkflowId } from '../../src/workflows/names.js';
import { addChannel } from '../channels/rig.js';
import { type App, startApp } from '../support/app.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';
import { DAILY, define, finished, fromTemplate, LOSER, PATIENCE, proposalOf, save, setEnabled } from './rig.js';

const ZONE = 'America/New_York';
const HEARTBEAT = { sources: [{ type: 'signals' }], steps: [{ type: 'message', always: true }] };

const scheduleOf = ({ temporal }: App, { automationId }: Json) =>
  temporal.schedule.getHandle(automationScheduleId(automationId));
const moveTo = ({ clock }: App, instant: Date) => clock.advance(Number(instant) - Number(clock.now()));
const runsOf = async ({ agent }: App): Promise<Json[]> =>
  (await agent.call('jobs_status', { kind: 'workflow' })).jobs.reverse();

/** When Temporal itself would start the automation's workflow. */
async function ticksOf({ temporal }: App, { automationId }: Json, from: Date, days: number): Promise<Date[]> {
  const { startTime } = await temporal.workflowService.listScheduleMatchingTimes({
    namespace: temporal.options.namespace,
    scheduleId: automationScheduleId(automationId),
    startTime: msToTs(Number(from)),
    endTime: msToTs(Number(from) + days * DAY),
  });
  return startTime.map(tsToDate);
}

/** Has the Schedule take its action for that time, and waits for the workflow that it starts. */
async function tick(app: App, automation: Json, at: Date): Promise<void> {
  const schedule = scheduleOf(app, automation);
  await schedule.backfill({ start: later(at, -SECOND), end: later(at, SECOND), overlap: 'ALLOW_ALL' });
  const started = async () =>
    (await schedule.describe()).info.recentActions.find(({ scheduledAt }) => Number(scheduledAt) === Number(at))?.action
      .workflow.workflowId;
  await expect.poll(started, PATIENCE).toBeDefined();
  await app.temporal.workflow.getHandle((await started()) ?? '').result();
}

test('a week of a stop-loss rule', { timeout: 240_000 }, async () => {
  const app = await startApp({ backEnd: devServer, realTime: true });
  const { agent, meta } = app;
  const [{ entityId }, channel] = [await app.ad(LOSER), await addChannel(app, 'slack')];
  const rule = await setEnabled(agent, await fromTemplate(agent, 'stop_loss', { timeZone: ZONE }));
  const week = await ticksOf(app, rule, later(new Date(rule.nextRunAt), -SECOND), 8);
  expect(week[0]).toEqual(new Date(rule.nextRunAt));

  async function nextMorning(before: () => Promise<unknown> = app.sync): Promise<Json> {
    const at = week.shift() as Date;
    await moveTo(app, at);
    await before();
    await tick(app, rule, at);
    const last = await finished(agent, (await runsOf(app)).at(-1).id);
    expect(last.scheduledFor).toBe(at.toISOString());
    return last;
  }

  const ignored = await nextMorning();
  expect(ignored.status).toBe('succeeded');
  expect(await proposalOf(agent, ignored)).toMatchObject({
    status: 'awaiting_approval',
    preview: { rows: [{ entityId }] },
  });

  // Nothing has synced for a day, so the run asks for a sync and waits for it.
  const approved = await nextMorning(async () => {});
  expect((await proposalOf(agent, ignored)).status).toBe('expired');
  expect(await meta.writes()).toEqual([]);
  expect((await app.approve(proposalOf(agent, approved))).status).toBe('landed');
  expect(await meta.field(entityId, 'status')).toBe('PAUSED');

  expect(await nextMorning()).toMatchObject({ status: 'succeeded', actionIds: [], sources: [{ matched: 0 }] });

  await app.clock.advance(20 * HOUR);
  await meta.postAs('colleague', entityId, { status: 'ACTIVE' });
  const resumed = await nextMorning();
  expect(resumed).toMatchObject({ actionIds: [], sources: [{ matched: 1 }] });
  expect(resumed.detail).toContain('In cooldown: 1.');

  await app.decide(await proposalOf(agent, await nextMorning()), { decision: 'decline' });

  const blind = await nextMorning(() => meta.inject({ kind: 'refusal', method: 'GET', times: 1000 }));
  expect(blind).toMatchObject({ status: 'partial', actionIds: [], sources: [{ checked: 0 }] });
  expect(blind.detail).toContain('was left out. The last sync is over 3 hours old.');
  await meta.clearFaults();

  expect((await proposalOf(agent, await nextMorning())).status).toBe('awaiting_approval');
  expect(await runsOf(app)).toHaveLength(7);
  expect(await meta.writes()).toHaveLength(2);
  await expect.poll(channel.titles, PATIENCE).toEqual(Array(5).fill('Stop loss'));
  expect(JSON.stringify((await channel.received())[3])).toContain('was left out');
});

/** The first Sunday on or after a date of next year, in UTC. */
function sundayFrom(month: number, day: number): Date {
  const date = new Date(Date.UTC(new Date().getUTCFullYear() + 1, month - 1, day));
  return later(date, ((7 - date.getUTCDay()) % 7) * DAY);
}

test('a time that the clocks skip runs once, and so does one that they repeat', { timeout: 180_000 }, async () => {
  const app = await startApp({ backEnd: devServer, realTime: true });
  for (const [at, sunday, tickCount, hoursOfRuns] of [
    ['02:30', sundayFrom(3, 8), 3, [-24 + 7.5, 7.5, 24 + 6.5]],
    ['01:30', sundayFrom(11, 1), 4, [-24 + 5.5, 5.5, 24 + 6.5]],
  ] as const) {
    const saturday = later(sunday, -DAY);
    await moveTo(app, saturday);
    const rule = await setEnabled(
      app.agent,
      await define(app.agent, { ...HEARTBEAT, schedule: { timeZone: ZONE, at: [at] } }),
    );
    const ticks = await ticksOf(app, rule, saturday, 3);
    expect(ticks).toHaveLength(tickCount);
    for (const time of ticks) {
      await moveTo(app, time);
      await tick(app, rule, time);
    }
    const runs = (await runsOf(app)).filter(({ automationId }) => automationId === rule.automationId);
    expect(runs.map(({ scheduledFor, status }) => [scheduledFor, status])).toEqual(
      hoursOfRuns.map((hours) => [later(sunday, hours * HOUR).toISOString(), 'succeeded']),
    );
    await setEnabled(app.agent, rule, false);
  }
});

test('the Schedule follows the automation, and an outage is made up with one run', { timeout: 120_000 }, async () => {
  const app = await startApp({ backEnd: devServer, realTime: true });
  const { agent, deps, clock } = app;
  const draft = await define(agent, HEARTBEAT);
  const schedule = scheduleOf(app, draft);
  const nextAction = async () => (await schedule.describe()).info.nextActionTimes[0]?.toISOString();
  await expect(schedule.describe()).rejects.toThrow(/not found/i);
  // Half a day away, so that no time passes by itself while this runs.
  const at = [
    later(clock.now(), 12 * HOUR)
      .toISOString()
      .slice(11, 16),
  ];
  await setEnabled(agent, draft);
  const rule = await save(agent, draft, { ...HEARTBEAT, schedule: { ...DAILY, at } });
  await expect.poll(nextAction, PATIENCE).toBe(rule.nextRunAt);
  expect((await schedule.describe()).policies.overlap).toBe('SKIP');

  const afterLosingIt = async (instant: Date) => {
    await schedule.delete();
    await moveTo(app, instant);
    await restoreSchedules(deps);
    await restoreSchedules(deps);
    return finished(agent, (await runsOf(app)).at(-1).id);
  };
  const third = later(new Date(rule.nextRunAt), 2 * DAY);
  const madeUp = await afterLosingIt(later(third, HOUR));
  expect(madeUp).toMatchObject({ status: 'succeeded', scheduledFor: third.toISOString() });
  expect(madeUp.detail).toContain('were missed');
  expect(await afterLosingIt(later(third, DAY + 7 * HOUR))).toMatchObject({ status: 'skipped', steps: [] });
  expect(await runsOf(app)).toHaveLength(2);

  await app.stopWorker();
  const { jobId } = await agent.call('workflows_run', { automationId: rule.automationId });
  await expect(agent.call('workflows_run', { automationId: rule.automationId })).rejects.toThrow('already_running');
  await app.temporal.workflow.getHandle(automationWorkflowId(jobId)).terminate();
  await app.runWorker();
  clock.advanceWithoutTimers(MINUTE);
  await wakeOverdue(deps);
  expect((await finished(agent, jobId)).status).toBe('succeeded');

  await agent.call('workflows_manage', { operation: 'delete', automationId: rule.automationId });
  await expect(schedule.describe()).rejects.toThrow();
});
