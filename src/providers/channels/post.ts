import { SECOND } from '../../domain/time.js';
import { PlatformError } from '../platform-error.js';
import { type Reply, sendOnce, type Transport } from '../send-once.js';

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
