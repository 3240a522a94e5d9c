import type { Letter } from '../../domain/channels/letter.js';
import { SECOND } from '../../domain/time.js';
import { PlatformError } from '../platform-error.js';
import { type Reply, sendOnce, type Transport } from '../send-once.js';

export interface Address {
  /** A web hook's path, or recipients. */
  target: string;
  /** Set for a sandbox workspace, whose messages go there and nowhere else. */
  simulatorUrl?: string;
}

export interface Messenger {
  /** Why it cannot send outside a sandbox, if it cannot. */
  unavailable?: string;
  /**
   * One attempt. It fails with a `PlatformError` that names no target, of the kind `not_found` if the target is gone.
   * Returns a warning if only some recipients were taken.
   */
  send(address: Address, letter: Letter): Promise<string | undefined>;
}

export const TONE_COLOURS = { neutral: 0x57606a, good: 0x1a7f37, warning: 0xbf8700, alert: 0xcf222e };

/** No redirect is followed, and nothing of an answer's text is kept, since it can quote the address. */
export async function postJson(service: string, transport: Transport, url: string, body: object): Promise<Reply> {
  const headers = { 'content-type': 'application/json', 'user-agent': 'Countersign' };
  const reply = await sendOnce(service, transport, { url, method: 'POST', headers, body: JSON.stringify(body) });
  const { status } = reply;
  if (status >= 200 && status < 300) return reply;
  if (status === 429) {
    const seconds = Number(
      (reply.body as { retry_after?: unknown } | null)?.retry_after ?? reply.headers['retry-after'],
    );
    throw new PlatformError('throttled', `${service} asked for a pause.`, {
      retryAfterMs: seconds > 0 ? seconds * SECOND : undefined,
    });
  }
  if ([401, 403, 404, 410].includes(status))
    throw new PlatformError(
      'not_found',
      `${service} does not accept this web hook (HTTP ${status}): it was removed, or its channel was closed. Give the channel a new one.`,
    );
  throw new PlatformError(
    status >= 500 || status === 408 ? 'unknown' : 'refused',
    `${service} answered HTTP ${status}.`,
  );
}
