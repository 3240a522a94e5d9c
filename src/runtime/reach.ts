import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../domain/refusal.js';
import { SECOND } from '../domain/time.js';

/** Long enough for a server that was started at the same moment. */
const CONNECT_WITHIN_MS = 15 * SECOND;

/** Tries until `check` passes, and then refuses with its last error. */
export async function reach(what: string, check: () => Promise<unknown>): Promise<void> {
  const giveUpAt = performance.now() + CONNECT_WITHIN_MS;
  for (;;) {
    try {
      return void (await check());
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      if (performance.now() > giveUpAt) throw new Refusal('unreachable', `Cannot use ${what}: ${message || code}`);
      await sleep(50);
    }
  }
}
