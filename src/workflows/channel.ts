import { deliverMessages } from './activities.js';
import { createPause } from './pause.js';

/** Delivers one channel's messages until none is queued. The messages and their target stay in Postgres. */
export async function channelWorkflow(input: { channelId: string }): Promise<void> {
  const pause = createPause(input);
  for (;;) {
    const waitMs = await deliverMessages(input);
    const woken = await pause(waitMs ?? 0, 'Waiting to send');
    if (waitMs === null && !woken) return;
  }
}
