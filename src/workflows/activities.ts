import type { RetryPolicy } from '@temporalio/common';
import { proxyActivities, proxyLocalActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

/** Every activity can be repeated, so it is retried for as long as its record exists. */
const retry: RetryPolicy = {
  initialInterval: '250ms',
  maximumInterval: '10s',
  nonRetryableErrorTypes: ['MissingError'],
};

/** Short database steps run in the workflow's own task, which saves a trip through the server. */
export const { checkProposal, followBatch, observeResults, openScheduledSync } = proxyLocalActivities<Activities>({
  startToCloseTimeout: '30s',
  localRetryThreshold: '2s',
  retry,
});

/** These call a platform, and heartbeat so that a lost worker is noticed within seconds. */
export const {
  advanceAutomation,
  openAutomationRun,
  advanceProposal,
  continueSourceSync,
  continueSync,
  openScheduledSourceSync,
  deliverEvents,
  deliverMessages,
  proposeBatch,
  runSignalCheck,
} = proxyActivities<Activities>({
  startToCloseTimeout: '10m',
  heartbeatTimeout: '6s',
  retry,
});
