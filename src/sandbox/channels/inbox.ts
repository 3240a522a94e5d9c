import type { Service, ServiceReply, ServiceRequest } from '../service.js';

const MOST_KEPT = 1000;

/** A web hook whose secret part is this behaves as one that its owner has removed. */
export const REVOKED = 'revoked';

export interface Receiver extends Pick<Service, 'failure'> {
  /** `keep` accepts the message. */
  receive(request: ServiceRequest, body: unknown, keep: () => number): ServiceReply;
}

/** A service that takes messages, and shows a tester the latest of them at `GET messages`, oldest first. */
export function createInbox({ receive, failure }: Receiver): Service {
  const messages: { path: string; body: unknown }[] = [];
  let count = 0;
  return {
    async handle(request) {
      if (request.method === 'GET' && request.path === 'messages') return { status: 200, body: messages };
      const body: unknown = await new Response(request.body.toString()).json().catch(() => undefined);
      return receive(request, body, () => {
        if (messages.push({ path: `/${request.path}`, body }) > MOST_KEPT) messages.shift();
        return ++count;
      });
    },
    failure,
    writes: () => messages,
  };
}
