import { createHash } from 'node:crypto';
import { chunksOf } from '../../domain/collections.js';
import { failure, requestId } from './errors.js';
import { evaluate, type Row, renderer } from './gaql/evaluate.js';
import { type Plan, planQuery } from './gaql/plan.js';
import { readBody, shapeOf } from './json-body.js';
import type { View } from './view.js';
import { camel, type Data, valueAt } from './vocabulary/schema.js';

const PAGE_ROWS = 10_000;
const MOST_KEPT = 8;
const SEARCH = shapeOf(`customer_id query page_token page_size:int32 validate_only:bool
  search_settings.omit_results:bool search_settings.return_total_results_count:bool`);
const STREAM = shapeOf('customer_id query');

const maskOf = (plan: Plan) => plan.select.map(({ name }) => camel(name)).join();

export class Searches {
  /** The rows of queries that have pages left, so that later pages agree with the first. */
  private readonly kept = new Map<string, Row[]>();

  search(view: View, body: Buffer): Data {
    const request = readBody(body, SEARCH);
    if (request.pageSize)
      throw failure(
        'requestError.PAGE_SIZE_NOT_SUPPORTED',
        "Setting the page size is not supported. Search Responses will have fixed page size of '10000' rows.",
      );
    const plan = planQuery(String(request.query ?? ''), view);
    if (request.validateOnly) return {};

    const key = createHash('sha256').update(`${view.account.name} ${request.query}`).digest('base64url');
    const start = request.pageToken ? offsetIn(String(request.pageToken), key) : 0;
    const all = (start > 0 && this.kept.get(key)) || evaluate(plan, view);
    const last = Math.min(all.length, plan.limit ?? Infinity);
    const end = Math.min(start + PAGE_ROWS, last);
    this.keep(key, end < last ? all : undefined);
    const wants = (setting: string) => valueAt(request, ['searchSettings', setting]);
    return {
      results: start < end && !wants('omitResults') ? all.slice(start, end).map(renderer(plan)) : undefined,
      nextPageToken: end < last ? `${key}.${end}` : undefined,
      totalResultsCount: wants('returnTotalResultsCount') && all.length > 0 ? String(all.length) : undefined,
      fieldMask: maskOf(plan),
    };
  }

  stream(view: View, body: Buffer): Data[] {
    const plan = planQuery(String(readBody(body, STREAM).query ?? ''), view);
    const results = evaluate(plan, view).slice(0, plan.limit).map(renderer(plan));
    const shared = { fieldMask: maskOf(plan), requestId: requestId() };
    return results.length > 0 ? chunksOf(results, PAGE_ROWS).map((batch) => ({ results: batch, ...shared })) : [shared];
  }

  private keep(key: string, rows: Row[] | undefined): void {
    this.kept.delete(key);
    if (rows) this.kept.set(key, rows);
    for (const oldest of [...this.kept.keys()].slice(0, -MOST_KEPT)) this.kept.delete(oldest);
  }
}

/** A token is good only for the customer and the query that gave it. */
function offsetIn(token: string, key: string): number {
  const [, tokenKey, offset] = /^(.+)\.(\d+)$/.exec(token) ?? [];
  if (tokenKey !== key) throw failure('requestError.INVALID_PAGE_TOKEN', 'Page token is invalid.');
  return Number(offset);
}
