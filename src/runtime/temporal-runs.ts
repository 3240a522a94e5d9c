import { type Client, ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import type { SearchAttributePair, Workflow } from '@temporalio/common';
import type { Logger } from 'pino';
import { SIGNAL_CHECKS } from '../domain/signals/signal.js';
import { SECOND } from '../domain/time.js';
import type { Runs } from '../services/deps.js';
import {
  automationScheduleId,
  automationWorkflowId,
  batchWorkflowId,
  channelWorkflowId,
  deliveryWorkflowId,
  observationWorkflowId,
  proposalWorkflowId,
  SEARCH_ATTRIBUTES,
  signalCheckScheduleId,
  sourceScheduleId,
  sourceWorkflowId,
  syncScheduleId,
  syncWorkflowId,
  wakeSignal,
} from '../workflows/names.js';
import { retime, timingOf } from './automations.js';

/** A caller is not kept waiting for Temporal: its record is committed, and the sweep will catch up. */
const WAKE_WITHIN_MS = 2 * SECOND;

/** From Temporal's `IndexedValueType`. */
const INDEXED_VALUE_TYPES = { KEYWORD: 2, KEYWORD_LIST: 7 };

/** A task that was handed to a worker as it died is tried again after this long. The default is 10 s. */
const TASK_TIMEOUT_MS = 4 * SECOND;

const spreadOf = (id: string, slots: number) => Number.parseInt(id.slice(0, 8), 16) % slots;

/** Each keeps its own minute of the hour, so that they do not all sync at once. */
const hourly = (id: string): Pick<ScheduleOptions, 'spec' | 'policies'> => ({
  spec: { intervals: [{ every: '1h', offset: spreadOf(id, 3600) * SECOND }] },
  policies: { overlap: 'SKIP', catchupWindow: '1h' },
});

type WorkflowName = keyof typeof import('../workflows/index.js');

/** Whether the namespace knows our search attributes, after trying to add them. Temporal Cloud does not let us. */
export async function registerSearchAttributes(client: Client, log: Logger): Promise<boolean> {
  const { namespace } = client.options;
  const { operatorService } = client.connection;
  const keys = Object.values(SEARCH_ATTRIBUTES);
  try {
    await client.withDeadline(Date.now() + 10 * SECOND, async () => {
      const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
      const missing = keys.filter(({ name }) => !(name in customAttributes));
      const searchAttributes = Object.fromEntries(missing.map(({ name, type }) => [name, INDEXED_VALUE_TYPES[type]]));
      if (missing.length > 0) await operatorService.addSearchAttributes({ namespace, searchAttributes });
    });
    return true;
  } catch (err) {
    // An operator may have added them by hand, and then a search by them is accepted.
    const query = keys.map(({ name }) => `${name} = 'none'`).join(' AND ');
    const areKnown = await client
      .withDeadline(Date.now() + 10 * SECOND, () => client.workflow.count(query))
      .catch(() => undefined);
    if (!areKnown)
      log.warn({ err }, 'Search attributes could not be registered, so runs can be found by workflow id only.');
    return Boolean(areKnown);
  }
}

export function createRuns(client: Client, options: { taskQueue: string; searchable: boolean; log: Logger }): Runs {
  const { taskQueue, searchable, log } = options;
  const scopeOf = (workspaceId: string, accountIds: string[]): SearchAttributePair[] => [
    { key: SEARCH_ATTRIBUTES.workspace, value: workspaceId },
    // An attribute holds at most 2 KB.
    { key: SEARCH_ATTRIBUTES.accounts, value: accountIds.slice(0, 40) },
  ];

  async function wake(
    workflow: WorkflowName,
    workflowId: string,
    input: object,
    staticSummary: string,
    attributes: SearchAttributePair[] = [],
  ) {
    const start = {
      workflowId,
      taskQueue,
      args: [input],
      staticSummary,
      typedSearchAttributes: searchable ? attributes : [],
    };
    await client
      .withDeadline(Date.now() + WAKE_WITHIN_MS, () =>
        client.workflow.signalWithStart<Workflow>(workflow, {
          ...start,
          signal: wakeSignal,
          workflowTaskTimeout: TASK_TIMEOUT_MS,
        }),
      )
      .catch((err) => log.warn({ err, workflowId }, 'Temporal did not take a wake. The sweep will send it again.'));
  }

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
    wakeProposal: ({ id, tool, plan, status, workspaceId, accountIds }) =>
      wake('proposalWorkflow', proposalWorkflowId(id), { actionId: id }, `${tool}, rows: ${plan.rows.length}`, [
        ...scopeOf(workspaceId, accountIds),
        { key: SEARCH_ATTRIBUTES.status, value: status },
      ]),

    wakeObservation: (actionId) =>
      wake('observationWorkflow', observationWorkflowId(actionId), { actionId }, 'Results after 1, 3 and 7 days'),

    wakeChannel: (channelId) =>
      wake('channelWorkflow', channelWorkflowId(channelId), { channelId }, 'Messages to a channel'),

    wakeSync: (jobId) => wake('syncWorkflow', syncWorkflowId(jobId), { jobId }, 'Requested sync'),

    wakeSource: (connectionId) =>
      wake('sourceSyncWorkflow', sourceWorkflowId(connectionId), { connectionId }, 'Sync of a data source'),

    wakeDelivery: (signalId) =>
      wake('deliveryWorkflow', deliveryWorkflowId(signalId), { signalId }, 'Delivery of events'),

    wakeBatch: ({ id, workspaceId, accountId }) =>
      wake('batchWorkflow', batchWorkflowId(id), { batchId: id }, 'Launcher batch', scopeOf(workspaceId, [accountId])),

    wakeAutomation: (runId) =>
      wake('automationWorkflow', automationWorkflowId(runId), { runId }, 'Run of an automation'),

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
