import { ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import type { SearchAttributePair } from '@temporalio/common';
import { SIGNAL_CHECKS } from '../../domain/signals/signal.js';
import { SECOND } from '../../domain/time.js';
import type { Schedules } from '../../services/deps.js';
import {
  automationScheduleId,
  signalCheckScheduleId,
  sourceScheduleId,
  syncScheduleId,
} from '../../workflows/names.js';
import { retime, timingOf } from './automation-timing.js';
import type { Queue, WorkflowName } from './queue.js';
import { scopeOf } from './search-attributes.js';

const spreadOf = (id: string, slots: number) => Number.parseInt(id.slice(0, 8), 16) % slots;

/** Each keeps its own minute of the hour, so that they do not all sync at once. */
const hourly = (id: string): Pick<ScheduleOptions, 'spec' | 'policies'> => ({
  spec: { intervals: [{ every: '1h', offset: spreadOf(id, 3600) * SECOND }] },
  policies: { overlap: 'SKIP', catchupWindow: '1h' },
});

export function createSchedules({ client, taskQueue, searchable }: Queue): Schedules {
  async function schedule(
    workflowType: WorkflowName,
    scheduleId: string,
    input: object,
    staticSummary: string,
    attributes: SearchAttributePair[],
    timing: Pick<ScheduleOptions, 'spec' | 'policies' | 'state'>,
  ) {
    const start = { workflowType, workflowId: scheduleId, taskQueue, args: [input], staticSummary };
    const action = { type: 'startWorkflow' as const, ...start, typedSearchAttributes: searchable ? attributes : [] };
    await client
      .withDeadline(Date.now() + 10 * SECOND, () => client.schedule.create({ scheduleId, action, ...timing }))
      .catch((error) => {
        if (!(error instanceof ScheduleAlreadyRunning)) throw error;
      });
  }

  const unschedule = (scheduleId: string) =>
    client
      .withDeadline(Date.now() + 10 * SECOND, () => client.schedule.getHandle(scheduleId).delete())
      .catch((error) => {
        if (!(error instanceof ScheduleNotFoundError)) throw error;
      });

  return {
    async scheduleAutomation({ id, workspaceId, schedule: times }, now) {
      const scheduleId = automationScheduleId(id);
      if (await retime(client, scheduleId, times, now)) return;
      const attributes = scopeOf(workspaceId, []);
      await schedule(
        'automationWorkflow',
        scheduleId,
        { automationId: id },
        'Automation',
        attributes,
        timingOf(times, now),
      );
    },

    unscheduleAutomation: (automationId) => unschedule(automationScheduleId(automationId)),

    scheduleSync: ({ id, workspaceId }) =>
      schedule(
        'syncWorkflow',
        syncScheduleId(id),
        { accountId: id },
        'Hourly sync',
        scopeOf(workspaceId, [id]),
        hourly(id),
      ),

    scheduleSourceSync: ({ id, workspaceId }) =>
      schedule(
        'sourceSyncWorkflow',
        sourceScheduleId(id),
        { connectionId: id, scheduled: true },
        'Hourly sync',
        scopeOf(workspaceId, []),
        hourly(id),
      ),

    unscheduleSourceSync: (connectionId) => unschedule(sourceScheduleId(connectionId)),

    async scheduleSignalChecks({ id, workspaceId, accountId, timeZone }) {
      for (const check of SIGNAL_CHECKS)
        await schedule(
          'signalCheckWorkflow',
          signalCheckScheduleId(id, check),
          { signalId: id, check },
          `Daily ${check}`,
          scopeOf(workspaceId, [accountId]),
          {
            // Late enough for Meta to have counted the day before, and an hour that no change of clocks skips.
            spec: { calendars: [{ hour: 4, minute: spreadOf(id, 60) }], timezone: timeZone },
            policies: { overlap: 'SKIP', catchupWindow: '1d' },
          },
        );
    },

    async unscheduleSignalChecks(signalId) {
      for (const check of SIGNAL_CHECKS) await unschedule(signalCheckScheduleId(signalId, check));
    },
  };
}
