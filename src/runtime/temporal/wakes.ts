import type { SearchAttributePair, Workflow } from '@temporalio/common';
import type { Logger } from 'pino';
import { SECOND } from '../../domain/time.js';
import type { Wakes } from '../../services/deps.js';
import {
  automationWorkflowId,
  batchWorkflowId,
  channelWorkflowId,
  deliveryWorkflowId,
  observationWorkflowId,
  proposalWorkflowId,
  SEARCH_ATTRIBUTES,
  sourceWorkflowId,
  syncWorkflowId,
  wakeSignal,
} from '../../workflows/names.js';
import type { Queue, WorkflowName } from './queue.js';
import { scopeOf } from './search-attributes.js';

/** A caller is not kept waiting for Temporal: its record is committed, and the sweep will catch up. */
const WAKE_WITHIN_MS = 2 * SECOND;

/** A task that was handed to a worker as it died is tried again after this long. The default is 10 s. */
const TASK_TIMEOUT_MS = 4 * SECOND;

export function createWakes({ client, taskQueue, searchable }: Queue, log: Logger): Wakes {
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
  };
}
