import { AsyncLocalStorage } from 'node:async_hooks';

/** The request or the workflow on whose behalf code is running. Every log line carries it. */
export const logContext = new AsyncLocalStorage<{ requestId: string } | { workflowId: string | undefined }>();
