import { defineSearchAttributeKey } from '@temporalio/common';
import { defineSignal } from '@temporalio/workflow';

/** Says only "look again". What there is to see is in Postgres, so sending it by hand approves nothing. */
export const wakeSignal = defineSignal('wake');

export { proposalWorkflowId } from '../domain/changes/run-id.js';
export const observationWorkflowId = (actionId: string): string => `observation/${actionId}`;
export const automationWorkflowId = (runId: string): string => `automation-run/${runId}`;
export const automationScheduleId = (automationId: string): string => `automation/${automationId}`;
export const channelWorkflowId = (channelId: string): string => `channel/${channelId}`;
export const batchWorkflowId = (batchId: string): string => `batch/${batchId}`;
export const syncWorkflowId = (jobId: string): string => `sync/${jobId}`;
export const syncScheduleId = (accountId: string): string => `sync-account/${accountId}`;
export const sourceWorkflowId = (connectionId: string): string => `source/${connectionId}`;
export const sourceScheduleId = (connectionId: string): string => `sync-source/${connectionId}`;
export const deliveryWorkflowId = (signalId: string): string => `delivery/${signalId}`;
export const signalCheckScheduleId = (signalId: string, check: string): string => `${check}/${signalId}`;

export const SEARCH_ATTRIBUTES = {
  workspace: defineSearchAttributeKey('CountersignWorkspace', 'KEYWORD'),
  accounts: defineSearchAttributeKey('CountersignAccounts', 'KEYWORD_LIST'),
  status: defineSearchAttributeKey('CountersignStatus', 'KEYWORD'),
};
