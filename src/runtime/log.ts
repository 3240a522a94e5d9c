import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { logContext } from '../services/log-context.js';
import type { Settings } from './settings.js';

/** To standard error, because standard output belongs to `--json`. */
export const createLog = (settings: Settings): Logger =>
  pino(
    {
      level: settings.COUNTERSIGN_LOG_LEVEL,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
      mixin: () => ({ ...logContext.getStore() }),
    },
    destination({ fd: 2, sync: true }),
  );

/** Drivers hang queries, rows and connection settings on their errors, and none of that belongs in a log. */
const describeError = (error: unknown) => (error instanceof Error ? (error.stack ?? error.message) : String(error));
