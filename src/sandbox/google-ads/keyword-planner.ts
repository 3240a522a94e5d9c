import { groupBy, unique } from '../../domain/collections.js';
import { numberFrom } from '../meta/noise.js';
import type { LiveSettings } from '../settings.js';
import { billableUnit, constantNamed, GEO_TARGETS } from './constants.js';
import { failure, throttled } from './errors.js';
import { readBody, shapeOf } from './json-body.js';
import { checkCount } from './mutate/content.js';
import type { View } from './view.js';
import { type Data, listAt, valueAt, words } from './vocabulary/schema.js';

const SCOPE = `customer_id language geo_target_constants:string[] include_adult_keywords:bool keyword_plan_network:KeywordPlanNetwork`;
const VOLUMES = shapeOf(`${SCOPE} keywords:string[]`);
const IDEAS = shapeOf(`${SCOPE} page_size:int32 page_token keyword_seed.keywords:string[] url_seed.url
  keyword_and_url_seed.url keyword_and_url_seed.keywords:string[]`);

const MONTHS = words('JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER');
const PATTERNS =
  '*,best *,cheap *,buy *,* sale,* near me,* for women,* for men,* reviews,* that last for many years'.split(',');
const MOST_KNOWN_WORDS = 5;
const WORLD_REACH = 3_000_000_000;

/** Case and plurals make no difference to Google. */
const stemOf = (keyword: string) => words(keyword.toLowerCase().replace(/(?<=\w{3})s\b/g, '')).join(' ');

const rounded = (searches: number) => (searches < 10 ? 10 : Number(searches.toPrecision(searches < 100 ? 1 : 2)));

/** The part of the world's searches that a request asks about. */
function scopeOf(request: Data): number {
  const places = listAt<string>(request, 'geoTargetConstants');
  checkCount(places, [0, 10], 'geo_target_constants');
  const unknown = [...places, request.language ?? []].flat().find((name) => !constantNamed(name));
  if (unknown) throw failure('keywordPlanIdeaError.INVALID_VALUE', `The input has an invalid value: ${unknown}.`);
  const within = GEO_TARGETS.filter(({ constant }) => places.includes(constant.resourceName));
  const reach = within.reduce((total, one) => total + one.reach, 0) || WORLD_REACH;
  return (
    (reach / WORLD_REACH) * (request.language ? 0.8 : 1) * (request.keywordPlanNetwork === 'GOOGLE_SEARCH' ? 1 : 1.2)
  );
}

/** None for a long keyword, and no bids for one that few search for. */
function metricsOf({ account, today }: View, stem: string, scope: number): Data | undefined {
  const [seed, length] = [numberFrom(stem), words(stem).length];
  if (length > MOST_KNOWN_WORDS) return undefined;
  const usual = ((2_000_000 + (seed % 8_000_000)) / 9 ** (length - 1)) * scope;
  const monthlySearchVolumes = MONTHS.map((_, index) => {
    const date = new Date(Date.UTC(Number(today.slice(0, 4)), Number(today.slice(5, 7)) - 13 + index));
    const season = 1 + 0.35 * Math.cos(((date.getUTCMonth() - (seed % 12)) * Math.PI) / 6);
    return {
      year: String(date.getUTCFullYear()),
      month: MONTHS[date.getUTCMonth()],
      monthlySearches: String(rounded(usual * season)),
    };
  });
  const [competitionIndex, low] = [seed % 101, (20 + (seed % 90)) * billableUnit(account.customer.currency)];
  return {
    avgMonthlySearches: String(rounded(usual)),
    monthlySearchVolumes,
    ...(usual >= 200 && {
      competition: ['LOW', 'MEDIUM', 'HIGH'][Math.floor(competitionIndex / 34)],
      competitionIndex: String(competitionIndex),
      lowTopOfPageBidMicros: String(low),
      highTopOfPageBidMicros: String(Math.round(low * 3.1417)),
    }),
  };
}

/** The sandbox fetches no page: it takes the words of the address. */
function topicOf(url: string): string {
  if (!URL.canParse(url) || new URL(url).hostname.endsWith('.invalid'))
    throw failure('keywordPlanIdeaError.URL_CRAWL_ERROR', 'Error when crawling the input URL.');
  return new URL(url).pathname.replace(/[^a-z]+/gi, ' ').trim() || 'outdoor gear';
}

export class KeywordPlanner {
  private readonly lastAskedAt = new Map<string, number>();

  constructor(private readonly settings: LiveSettings) {}

  /** In the order of the alphabet, not of the request. */
  volumes(view: View, body: Buffer): Data {
    const request = readBody(body, VOLUMES);
    this.admit(view);
    const keywords = listAt<string>(request, 'keywords').map((keyword) => keyword.toLowerCase());
    checkCount(keywords, [1, 10_000], 'keywords');
    const scope = scopeOf(request);
    const results = [...groupBy(unique(keywords).sort(), stemOf)].map(([stem, [text, ...closeVariants]]) => ({
      text,
      closeVariants: closeVariants.length > 0 ? closeVariants : undefined,
      keywordMetrics: metricsOf(view, stem, scope),
    }));
    return { results };
  }

  ideas(view: View, body: Buffer): Data {
    const request = readBody(body, IDEAS);
    this.admit(view);
    const seed = (request.keywordSeed ?? request.urlSeed ?? request.keywordAndUrlSeed) as Data | undefined;
    const keywords = listAt<string>(seed, 'keywords');
    if (!request.urlSeed) checkCount(keywords, [1, 20], 'keyword_seed', 'keywords');
    const url = valueAt(seed, ['url']);
    const topics = [...keywords, ...(url ? [topicOf(String(url))] : [])];
    const scope = scopeOf(request);
    const all = unique(
      PATTERNS.flatMap((pattern) => topics.map((topic) => pattern.replace('*', () => topic.toLowerCase()))),
    );
    const start = Number(request.pageToken ?? 0);
    const end = start + Number(request.pageSize ?? 10_000);
    return {
      results: all
        .slice(start, end)
        .map((text) => ({ text, keywordIdeaMetrics: metricsOf(view, stemOf(text), scope) })),
      nextPageToken: end < all.length ? String(end) : undefined,
      totalSize: String(all.length),
    };
  }

  private admit({ account, now }: View): void {
    if (this.settings.googleAccess === 'explorer')
      throw failure(
        'authorizationError.DEVELOPER_TOKEN_NOT_APPROVED',
        'This method is not allowed for use with explorer access. Please apply for basic or standard access.',
      );
    if (now - (this.lastAskedAt.get(account.name) ?? Number.NEGATIVE_INFINITY) < 1000)
      throw throttled('Requests per service per method', 1);
    this.lastAskedAt.set(account.name, now);
  }
}
