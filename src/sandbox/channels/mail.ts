import { z } from 'zod';
import { createInbox } from './inbox.js';

const mail = z.object({ to: z.array(z.string()).min(1), subject: z.string(), text: z.string() });

/** Stands for no real service. It holds the mail of a sandbox workspace, which must reach no mail server. */
export const createMailService = () =>
  createInbox({
    receive: ({ method, path }, body, keep) =>
      method === 'POST' && path === 'send' && mail.safeParse(body).success
        ? { status: 200, body: { id: keep() } }
        : { status: 400, body: { error: 'POST to, subject and text to /mail/send.' } },
    failure: (kind) => ({ status: kind === 'refusal' ? 400 : 503, body: { error: kind } }),
  });
