import { fileURLToPath } from 'node:url';
import { type ActivityInterceptorsFactory, DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { createActivities } from '../activities/index.js';
import { SECOND } from '../domain/time.js';
import type { Deps } from '../services/deps.js';
import { watchForRestore } from '../services/installation/restore-hold.js';
import { logContext } from '../services/log-context.js';
import type { Cleanup } from './cleanup.js';
import { checkpointDirectory } from './data-dir.js';
import type { Wiring } from './wiring.js';

export const WORKFLOW_BUNDLE = fileURLToPath(new URL('../../dist/workflow-bundle.js', import.meta.url));

/** The SDK takes these once in a process. Signals stay ours, so that things stop in order. */
export function installTemporalRuntime({ log }: Pick<Deps, 'log'>): void {
  const levels = { TRACE: 'debug', DEBUG: 'debug', INFO: 'info', WARN: 'warn', ERROR: 'error' } as const;
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('INFO', ({ level, message, meta }) =>
      log[levels[level]]({ err: meta?.error, workflowId: meta?.workflowId }, message),
    ),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
  });
}

const observeActivity =
  ({ timers }: Deps): ActivityInterceptorsFactory =>
  ({ info }) => ({
    inbound: {
      async execute(input, next) {
        const stop = timers.activity();
        let outcome = 'failed';
        try {
          const result = await logContext.run({ workflowId: info.workflowExecution?.workflowId }, () => next(input));
          outcome = 'ok';
          return result;
        } finally {
          stop({ activity: info.activityType, outcome });
        }
      },
    },
  });

/** `running` rejects if the worker fails for good. */
export async function startWorker(
  deps: Deps,
  { settings, temporal }: Wiring,
  cleanup: Cleanup,
  { codePath = WORKFLOW_BUNDLE, activities = createActivities(deps) }: { codePath?: string; activities?: object } = {},
) {
  // Before any work is taken: a restored database would have it done a second time.
  await watchForRestore(deps, checkpointDirectory(settings));
  const connection = await NativeConnection.connect(temporal.connectionOptions);
  cleanup.add(() => connection.close());
  const worker = await Worker.create({
    connection,
    namespace: temporal.namespace,
    taskQueue: settings.TEMPORAL_TASK_QUEUE,
    workflowBundle: { codePath },
    activities,
    interceptors: { activity: [observeActivity(deps)] },
    // Most workflows only wait, and replaying one costs less than keeping thousands in memory.
    maxCachedWorkflows: 200,
    // After a worker dies, its workflows move to another within this time.
    stickyQueueScheduleToStartTimeout: '1s',
    maxHeartbeatThrottleInterval: '2s',
    // Long enough for a write in flight to get its receipt.
    shutdownForceTime: settings.COUNTERSIGN_SHUTDOWN_SECONDS * SECOND,
  });
  const running = worker.run();
  running.catch(() => {});
  cleanup.add(() => {
    if (worker.getState() !== 'RUNNING') return undefined;
    worker.shutdown();
    return running;
  });
  const askTemporal = () =>
    connection.withDeadline(Date.now() + 3 * SECOND, () => connection.workflowService.getSystemInfo({}));
  return { running, checks: { temporal: askTemporal } };
}
