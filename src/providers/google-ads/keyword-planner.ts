import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import { Refusal } from '../../domain/refusal.js';
import { SECOND } from '../../domain/time.js';
import type { KeywordFigures, KeywordPlanner, PlannerScope } from '../google-library.js';
import { attempt, PlatformError } from '../platform-error.js';
import type { Api } from './api.js';
import { amountOf } from './entities.js';
import { list, part, text } from './rows.js';

const MONTHS = 'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER'.split(' ');
const MOST_WAITING = 10;
const LONGEST_WAIT_MS = 5 * SECOND;

const metrics = part({
  avgMonthlySearches: text,
  monthlySearchVolumes: list(z.object({ year: z.string(), month: z.string(), monthlySearches: text })),
  competition: text,
  lowTopOfPageBidMicros: text,
  highTopOfPageBidMicros: text,
});
const keyword = { text: z.string(), closeVariants: list(z.string()) };
const volumes = z.object({ results: list(z.object({ ...keyword, keywordMetrics: metrics })) });
const ideas = z.object({ results: list(z.object({ ...keyword, keywordIdeaMetrics: metrics })), totalSize: text });

const figuresOf = (
  result: { text: string; closeVariants: string[] },
  own: z.infer<typeof metrics>,
): KeywordFigures => ({
  keyword: result.text,
  variants: result.closeVariants.filter((variant) => variant !== result.text),
  monthlySearches: own.avgMonthlySearches === undefined ? undefined : Number(own.avgMonthlySearches),
  byMonth: own.monthlySearchVolumes
    .map(({ year, month, monthlySearches }) => ({
      month: `${year}-${String(MONTHS.indexOf(month) + 1).padStart(2, '0')}`,
      searches: monthlySearches === undefined ? null : Number(monthlySearches),
    }))
    .sort((a, b) => a.month.localeCompare(b.month)),
  competition: /^(LOW|MEDIUM|HIGH)$/.test(own.competition ?? '') ? own.competition?.toLowerCase() : undefined,
  lowBid: amountOf(own.lowTopOfPageBidMicros) ?? undefined,
  highBid: amountOf(own.highTopOfPageBidMicros) ?? undefined,
});

/** Google takes one planner request a second for each customer, so a process's requests queue here. */
export class PlannerTurns {
  private readonly queues = new Map<string, { limit: LimitFunction; freeAt: number }>();

  take<T>(customer: string, request: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(customer) ?? { limit: pLimit(1), freeAt: 0 };
    this.queues.set(customer, queue);
    if (queue.limit.pendingCount >= MOST_WAITING) {
      const message = 'The Keyword Planner takes one request a second. Put many keywords in one call.';
      throw new PlatformError('throttled', message, { retryAfterMs: MOST_WAITING * SECOND });
    }
    return queue.limit(async () => {
      await sleep(Math.max(0, queue.freeAt - performance.now()));
      return request().finally(() => {
        queue.freeAt = performance.now() + SECOND;
      });
    });
  }
}

function explained(error: PlatformError): Error {
  const code = error.details.code ?? '';
  if (/DEVELOPER_TOKEN_NOT_APPROVED|CLOUD_PROJECT_NOT_APPROVED/.test(code))
    return new Refusal(
      'planner_not_allowed',
      "The Keyword Planner needs Basic or Standard access, and the connection's Cloud project has less, such as Explorer. " +
        'Its owner can apply to Google for Basic. search_terms_review works without it.',
    );
  return code.endsWith('URL_CRAWL_ERROR')
    ? new Refusal('invalid_input', 'url: Google could not read that page. Give a public one, or keywords instead.')
    : error;
}

export function plannerIn(api: Api, turns: PlannerTurns): KeywordPlanner {
  async function ask<T>(method: string, request: object, scope: PlannerScope, shape: z.ZodType<T>): Promise<T> {
    const body = {
      ...request,
      language: scope.languageId && `languageConstants/${scope.languageId}`,
      geoTargetConstants: scope.placeIds.map((id) => `geoTargetConstants/${id}`),
      // The default would add the searches on partners' sites.
      keywordPlanNetwork: 'GOOGLE_SEARCH',
    };
    const send = () => attempt(api.call({ path: `customers/${api.customerId}:${method}`, body, shape }));
    const answer = await turns.take(api.customerId, async () => {
      const first = await send();
      // Another process, or another tool, may just have had the turn.
      const wait = first instanceof PlatformError ? first.details.retryAfterMs : undefined;
      return wait && wait <= LONGEST_WAIT_MS ? sleep(wait).then(send) : first;
    });
    if (answer instanceof PlatformError) throw explained(answer);
    return answer.data;
  }

  return {
    async volumes(keywords, scope) {
      const { results } = await ask('generateKeywordHistoricalMetrics', { keywords }, scope, volumes);
      return results.map((result) => figuresOf(result, result.keywordMetrics));
    },
    async ideas({ keywords, url }, scope, pageSize) {
      const seed = keywords && url ? 'keywordAndUrlSeed' : url ? 'urlSeed' : 'keywordSeed';
      const { results, totalSize } = await ask(
        'generateKeywordIdeas',
        { [seed]: { keywords, url }, pageSize },
        scope,
        ideas,
      );
      const items = results.map((result) => figuresOf(result, result.keywordIdeaMetrics));
      return { items, total: Math.max(items.length, Number(totalSize ?? 0)) };
    },
  };
}
