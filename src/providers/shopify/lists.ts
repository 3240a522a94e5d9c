import { z } from 'zod';
import { parseMajor } from '../../domain/money.js';
import { later, MINUTE, SECOND } from '../../domain/time.js';
import { attempt, PlatformError } from '../platform-error.js';
import type { SourceProfile, StreamPage, StreamRequest } from '../record-source.js';
import type { AdminApi } from './api.js';

/** Shopify's search index lags behind its records, and its clock is not ours. */
const OVERLAP_MS = 10 * MINUTE;

export const decimal = z.string().transform(parseMajor);
export const instant = z
  .string()
  .transform((text) => new Date(text))
  .pipe(z.date());
export const legacyId = (id: string): string => id.slice(id.lastIndexOf('/') + 1);

export const connectionOf = <Node>(node: z.ZodType<Node>) =>
  z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });

/** A scope to write includes the one to read. */
export const mayRead = ({ scopes }: SourceProfile, what: string): boolean =>
  Boolean(scopes?.some((scope) => scope === `read_${what}` || scope === `write_${what}`));

export const withoutScope = (what: string): StreamPage => ({
  records: {},
  next: null,
  notes: [`Nothing is read here, because the app lacks the read_${what} scope.`],
});

interface Cursor {
  after: string | null;
  first: number;
  personal: boolean;
}

interface List<Node> {
  query: string;
  shape: z.ZodType<{ list: z.output<ReturnType<typeof connectionOf<Node>>> }>;
  variables?: object;
  /** For a list with personal fields: what to say when Shopify withholds them. */
  ifRedacted?: string;
}

/** A page of what has changed. It asks for less when Shopify finds the query too costly, or too personal. */
export async function readList<Node>(
  api: AdminApi,
  { access, since, cursor }: StreamRequest,
  { query, shape, variables, ifRedacted }: List<Node>,
): Promise<Omit<StreamPage, 'records'> & { nodes: Node[] }> {
  const at: Cursor = cursor ? JSON.parse(cursor) : { after: null, first: 250, personal: true };
  const filter = since && `updated_at:>='${later(since, -OVERLAP_MS).toISOString().slice(0, 19)}Z'`;
  const answer = await attempt(api.query(access, query, { ...variables, ...at, filter }, shape));
  const again = (changed: Partial<Cursor>) => ({ nodes: [], next: JSON.stringify({ ...at, ...changed }) });
  if (answer instanceof PlatformError) {
    if (answer.kind === 'too_much_data' && at.first > 1) return again({ first: Math.floor(at.first / 2) });
    if (answer.details.code === 'ACCESS_DENIED' && ifRedacted && at.personal) return again({ personal: false });
    throw answer;
  }
  const { nodes, pageInfo } = answer.data.list;
  const { hasNextPage, endCursor } = pageInfo;
  return {
    nodes,
    next: hasNextPage ? again({ after: endCursor ?? at.after }).next : null,
    // An empty page has no cursor, so the same one is asked for again.
    waitMs: Math.max(answer.waitMs, hasNextPage && !endCursor ? SECOND / 2 : 0),
    notes: ifRedacted && (answer.isRedacted || !at.personal) ? [ifRedacted] : [],
  };
}
