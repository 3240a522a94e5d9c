import { continueSourceSync, openScheduledSourceSync } from './activities.js';
import { createPause } from './pause.js';

export interface SourceSyncInput {
  connectionId: string;
  /** A Schedule's run only opens a sync, so that each source has one workflow that reads it. */
  scheduled?: true;
}

/** Brings the records of a store, a billing system or an analytics service up to date, at the pace that it allows. */
export async function sourceSyncWorkflow({ connectionId, scheduled }: SourceSyncInput): Promise<void> {
  if (scheduled) return openScheduledSourceSync({ connectionId });
  const pause = createPause({ connectionId });
  for (;;) {
    const waitMs = await continueSourceSync({ connectionId });
    const wasWoken = await pause(waitMs ?? 0, 'Waiting for the source');
    if (waitMs === null && !wasWoken) return;
  }
}
