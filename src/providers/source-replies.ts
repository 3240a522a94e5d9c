import type { z } from 'zod';
import { Refusal } from '../domain/refusal.js';
import { MINUTE, SECOND } from '../domain/time.js';
import { PlatformError, quoted } from './platform-error.js';
import type { Reply } from './send-once.js';

/** How one source words its errors. */
export interface Wording {
  name: string;
  /** Finds the sentence in an error's body. */
  message: z.ZodType<string | undefined>;
  /** How long to wait after a throttle that does not say. By default, a minute. */
  throttleMs?: number;
  /** A gateway's timeout means that the query was too large, and is no passing failure. */
  limitsQueryTime?: true;
}

/** Only reads are ever sent, so a failure on the source's side leaves nothing in doubt. */
export function errorOf(
  { name, message, throttleMs = MINUTE, limitsQueryTime }: Wording,
  { status, headers, body }: Reply,
  key: string,
): PlatformError {
  const said = `${name} said: ${quoted(message.safeParse(body).data || `HTTP ${status}`, [key])}`;
  const code = String(status);
  if (status === 429) {
    const retryAfterMs = Number(headers['retry-after']) * SECOND || throttleMs;
    return new PlatformError('throttled', `${name} is at its rate limit.`, { code, retryAfterMs });
  }
  if (status === 401)
    return new PlatformError('unauthorized', `${name} refused the credential. Renew it with integrations_update.`, {
      code,
    });
  if (status === 504 && limitsQueryTime) return new PlatformError('too_much_data', said, { code });
  const passes = status >= 500 || [408, 423].includes(status);
  return new PlatformError(passes ? 'unsent' : status === 404 ? 'not_found' : 'refused', said, { code });
}

export function bodyOf<T>(wording: Wording, reply: Reply, key: string, shape: z.ZodType<T>): T {
  if (reply.status !== 200) throw errorOf(wording, reply, key);
  const parsed = shape.safeParse(reply.body);
  if (parsed.success) return parsed.data;
  throw new PlatformError('unsent', `${wording.name} answered in an unexpected form.`);
}

const MOST_EMPTY_PAGES = 5;

/** Reads a list that one page of a stream needs whole. `read` says whether there is more. */
export async function readWhole<T>(
  name: string,
  read: (found: T[]) => Promise<{ items: T[]; more: boolean }>,
): Promise<T[]> {
  let found: T[] = [];
  for (let empty = 0; empty < MOST_EMPTY_PAGES; ) {
    const { items, more } = await read(found);
    found = found.concat(items);
    if (!more) return found;
    empty = items.length === 0 ? empty + 1 : 0;
  }
  throw new PlatformError('unsent', `${name} keeps answering with empty pages.`);
}

/** Reads what a person pasted, a word for each field of `shape` in its order. */
export function parseWords(shape: z.ZodObject, pasted: string): Record<string, string> {
  const words = pasted.trim().split(/\s+/);
  const fields = Object.keys(shape.shape);
  const parsed = shape.safeParse(Object.fromEntries(words.map((word, index) => [fields[index], word])));
  if (parsed.success && words.length <= fields.length) return parsed.data as Record<string, string>;
  throw new Refusal(
    'invalid_token',
    parsed.error?.issues[0]?.message ?? 'Give one value in each field, without spaces or quotes.',
  );
}

/** A zone that this system does not know would fail every later reading. */
export function knownZone(zone: string | null | undefined): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone: zone ?? 'UTC' });
    return zone ?? 'UTC';
  } catch {
    return 'UTC';
  }
}
