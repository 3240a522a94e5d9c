import { z } from 'zod';
import { Refusal } from '../../domain/refusal.js';
import type { Access } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import type { SourceSettings } from '../record-source.js';
import { type Reply, sendOnce } from '../send-once.js';
import { bodyOf, type Wording } from '../source-replies.js';

const POSTHOG: Wording = {
  name: 'PostHog',
  message: z.object({ detail: z.string() }).transform(({ detail }) => detail),
  limitsQueryTime: true,
};

export const US_CLOUD = 'https://us.posthog.com';
const CLOUDS = [US_CLOUD, 'https://eu.posthog.com'];

type Outgoing = { url: string; method: 'GET' | 'POST'; headers: Record<string, string>; body?: string };

async function sendGuarded({ fetchPublic }: SourceSettings, { url, ...outgoing }: Outgoing): Promise<Reply> {
  try {
    const reply = await fetchPublic(url, outgoing);
    return {
      status: reply.status,
      headers: Object.fromEntries(reply.headers),
      body: await reply.json().catch(() => undefined),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const kind = error.code === 'answer_too_large' ? 'too_much_data' : error.temporary ? 'unsent' : 'refused';
    throw new PlatformError(kind, error.message, { code: error.code });
  }
}

/** Asks for the project, or with a body for a query on it. */
export async function ask<T>(
  settings: SourceSettings,
  { baseUrl, secret }: Access,
  shape: z.ZodType<T>,
  query?: object,
): Promise<T> {
  const { key = '', projectId, host = US_CLOUD } = secret;
  const isCloud = CLOUDS.includes(host);
  const outgoing: Outgoing = {
    url: `${baseUrl ?? ((isCloud && settings.standIn) || `${host}/api`)}/projects/${projectId}/${query ? 'query/' : ''}`,
    method: query ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: query && JSON.stringify(query),
  };
  const reply = await (baseUrl || isCloud
    ? sendOnce(POSTHOG.name, settings, outgoing)
    : sendGuarded(settings, outgoing));
  return bodyOf(POSTHOG, reply, key, shape);
}
