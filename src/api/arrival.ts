import type { IncomingMessage, ServerResponse } from 'node:http';
import { MEGABYTE } from '../domain/creatives/image.js';
import { MINUTE } from '../domain/time.js';

const ARRIVAL_MINUTES = 5;

const TOO_SLOW = JSON.stringify({
  error: 'request_failed',
  message: `Too little of the request arrived in ${ARRIVAL_MINUTES} minutes. Check the connection, and send it again.`,
});

const deadlines = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** Ends a request that is too long in coming. It stands in for Node's `requestTimeout`, which no upload can extend. */
export function limitArrival(request: IncomingMessage, response: ServerResponse): void {
  const deadline = setTimeout(() => {
    if (request.complete) return;
    if (!response.headersSent)
      response.writeHead(408, { 'content-type': 'application/json', connection: 'close' }).end(TOO_SLOW);
    request.destroy();
  }, ARRIVAL_MINUTES * MINUTE).unref();
  deadlines.set(request, deadline);
  request.once('close', () => clearTimeout(deadline));
}

/** A body of which each megabyte, rather than the whole, must arrive in time. Its reader bounds its size. */
export async function* longBodyOf(request: IncomingMessage): AsyncIterable<Buffer> {
  let sinceRenewal = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    sinceRenewal += chunk.length;
    if (sinceRenewal >= MEGABYTE) {
      sinceRenewal %= MEGABYTE;
      deadlines.get(request)?.refresh();
    }
    yield chunk;
  }
}
