import { z } from 'zod';
import { indexBy, present } from '../../../domain/collections.js';
import { dayIn, type Period } from '../../../domain/days.js';
import { Refusal } from '../../../domain/refusal.js';
import { coverageOf, hasStream, type SyncedSource } from '../../../domain/sources/source.js';
import type { Slice } from '../../../store/sources/listings.js';
import { nextCursor, period } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import type { Call } from '../../tool.js';
import { describedSource, sourcesFor } from './source-shapes.js';

export const NO_STORE = 'No store is within reach. Connect one with integrations_connect.';

export const statusOf = (words: string[]) => z.string().max(40).optional().describe(words.join(', '));

/** Takes a source's own spelling too, such as PARTIALLY_REFUNDED. A word that is no status must not look like an empty list. */
export function storedStatus(field: string, given: string | undefined, words: string[]): string | undefined {
  const word = given?.trim().toLowerCase().replace(/[ -]/g, '_');
  if (word === undefined || words.includes(word)) return word;
  throw new Refusal('invalid_arguments', `${field}: give one of ${words.join(', ')}.`);
}

export const limit = (most: number, usual: number) => z.int().min(1).max(most).default(usual);

/** What the three listings share. */
export const listing = {
  note: z.string().optional(),
  total: z.number(),
  sources: z.array(describedSource.omit({ from: true, to: true }).extend({ gaps: z.array(period).optional() })),
  nextCursor,
};

/** The sources that a call may read and that have this stream, with how fresh it is. With `days`, also what it lacks of those. */
export async function listedSources(call: Call, stream: string, days: Partial<Period> = {}) {
  const sources = (await sourcesFor(call, days)).filter((source) => hasStream(source, stream));
  const byId = indexBy(sources, ({ connectionId }) => connectionId);
  function describe(source: SyncedSource) {
    const to = days.to ?? dayIn(source.timeZone, call.deps.clock.now());
    const { syncedAt, notes, gaps } = coverageOf(source, stream, { from: days.from ?? to, to });
    const isAsked = days.to || (days.from && days.from <= to);
    return { ...source, syncedAt: syncedAt?.toISOString() ?? null, notes, gaps: isAsked ? gaps : undefined };
  }
  return {
    ids: [...byId.keys()],
    described: sources.map(describe),
    sourceOf: ({ connectionId }: { connectionId: string }) => present(byId.get(connectionId), 'source'),
  };
}

/** Long names can make a page end before its limit. */
export function fitted<Row>(rows: Row[], total: number, { offset }: Slice) {
  const { items } = pageOf(rows, {});
  return { items, nextCursor: offset + items.length < total ? String(offset + items.length) : null };
}
