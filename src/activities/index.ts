import { Context } from '@temporalio/activity';
import type { SignalCheck } from '../domain/signals/signal.js';
import { SECOND } from '../domain/time.js';
import { answerTick } from '../services/automations/open-run.js';
import { advanceRun } from '../services/automations/run.js';
import { advanceProposal } from '../services/changes/execution/advance.js';
import { checkProposal } from '../services/changes/expire.js';
import { observeResults } from '../services/changes/observe.js';
import { deliverMessages } from '../services/channels/deliver.js';
import type { Deps } from '../services/deps.js';
import { followBatch } from '../services/launcher/follow.js';
import { proposeBatch } from '../services/launcher/propose.js';
import { continueSync, openScheduledSync } from '../services/reporting/sync.js';
import { runSignalCheck } from '../services/signals/checks.js';
import { deliverEvents } from '../services/signals/deliver.js';
import { continueSourceSync, requestSourceSync } from '../services/sources/sync.js';

/** `stop` fires when the worker shuts down, or when Temporal has given this attempt up. */
async function withHeartbeat<T>(work: (stop: AbortSignal) => Promise<T>): Promise<T> {
  const context = Context.current();
  const beat = setInterval(() => context.heartbeat(), SECOND);
  try {
    return await work(context.cancellationSignal);
  } finally {
    clearInterval(beat);
  }
}

/** They take and return ids, statuses and waits: nothing else enters a history. */
export const createActivities = (deps: Deps) => ({
  checkProposal: ({ actionId }: { actionId: string }) => checkProposal(deps, actionId),
  advanceProposal: ({ actionId }: { actionId: string }) =>
    withHeartbeat((stop) => advanceProposal(deps, actionId, stop)),
  openAutomationRun: ({ automationId }: { automationId: string }) =>
    withHeartbeat(() => answerTick(deps, automationId)),
  advanceAutomation: ({ runId }: { runId: string }) => withHeartbeat((stop) => advanceRun(deps, runId, stop)),
  observeResults: ({ actionId }: { actionId: string }) => observeResults(deps, actionId),
  proposeBatch: ({ batchId }: { batchId: string }) => withHeartbeat((stop) => proposeBatch(deps, batchId, stop)),
  followBatch: ({ batchId }: { batchId: string }) => followBatch(deps, batchId),
  openScheduledSync: ({ accountId }: { accountId: string }) => openScheduledSync(deps, accountId),
  continueSync: ({ jobId }: { jobId: string }) => withHeartbeat((stop) => continueSync(deps, jobId, stop)),
  openScheduledSourceSync: ({ connectionId }: { connectionId: string }) =>
    requestSourceSync(deps, connectionId, { scheduled: true }),
  continueSourceSync: ({ connectionId }: { connectionId: string }) =>
    withHeartbeat((stop) => continueSourceSync(deps, connectionId, stop)),
  deliverMessages: ({ channelId }: { channelId: string }) =>
    withHeartbeat((stop) => deliverMessages(deps, channelId, stop)),
  deliverEvents: ({ signalId }: { signalId: string }) => withHeartbeat((stop) => deliverEvents(deps, signalId, stop)),
  runSignalCheck: ({ signalId, check }: { signalId: string; check: SignalCheck }) =>
    withHeartbeat(() => runSignalCheck(deps, signalId, check)),
});

export type Activities = ReturnType<typeof createActivities>;
