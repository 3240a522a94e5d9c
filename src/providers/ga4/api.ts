import { z } from 'zod';
import type { OAuth } from '../google-oauth.js';
import type { Access } from '../platform.js';
import type { SourceTransport } from '../record-source.js';
import { sendOnce } from '../send-once.js';
import { bodyOf, type Wording } from '../source-replies.js';

const GA4: Wording = {
  name: 'Google Analytics',
  message: z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  limitsQueryTime: true,
};

export interface Session {
  transport: SourceTransport;
  oauth: OAuth;
  access: Access;
}

/** With a body it asks the Data API for a report, and without one the Admin API for a setting. */
export async function call<T>(session: Session, path: string, shape: z.ZodType<T>, body?: object): Promise<T> {
  const { transport, oauth, access } = session;
  const cached = oauth.cached(access);
  const { accessToken } = cached ?? (await oauth.refresh(access));
  const reply = await sendOnce(GA4.name, transport, {
    url: `${access.baseUrl ?? transport.standIn ?? `https://analytics${body ? 'data' : 'admin'}.googleapis.com/v1beta`}/${path}`,
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${accessToken}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  if (reply.status === 401) oauth.forget(access);
  // An access token can end early. Only a new one shows whether the grant behind it has ended too.
  return reply.status === 401 && cached ? call(session, path, shape, body) : bodyOf(GA4, reply, accessToken, shape);
}
