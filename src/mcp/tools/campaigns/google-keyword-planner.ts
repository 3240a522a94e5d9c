import { z } from 'zod';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { unique } from '../../../domain/collections.js';
import { exponentOf, type MicrosText, toMajor } from '../../../domain/money.js';
import { plural } from '../../../domain/text.js';
import { planKeywords } from '../../../services/campaigns/keyword-planner.js';
import { accountId, after, country, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

const figure = z.number().nullable();

const isPublicPage = (url: string) => URL.canParse(url) && /^https:\/\/[^\s/@]+(\/\S*)?$/i.test(url);

export const googleKeywordPlanner = defineTool({
  name: 'google_keyword_planner',
  area: 'campaigns',
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    "Google's Keyword Planner. volumes: monthly searches and top-of-page bids of keywords. ideas: more keywords, from up to 20 or from a url. " +
    'Without countries and language it counts everywhere.',
  input: z.strictObject({
    accountId,
    mode: z.enum(['volumes', 'ideas']),
    keywords: z.array(text(80)).max(1000).optional(),
    url: z.string().max(2048).refine(isPublicPage, 'Give a whole address that starts with https://').optional(),
    countries: z.array(country).max(10).optional(),
    language: text(10).optional().describe('Such as en'),
    after: after.optional(),
  }),
  output: z.object({
    countries: z.array(z.string()),
    language: z.string(),
    currency: z.string(),
    keywordCount: z.number(),
    withoutFigures: z.number(),
    totalMonthlySearches: figure,
    months: z.array(z.string()),
    notes: z.array(z.string()),
    keywords: z.array(
      z.object({
        keyword: z.string(),
        countedWith: z.array(z.string()).optional(),
        monthlySearches: figure,
        competition: z.string().nullable(),
        lowBid: figure,
        highBid: figure,
        searchesByMonth: z.array(figure).optional(),
      }),
    ),
    nextCursor,
  }),
  async run({ accountId, after, ...request }, call) {
    const account = requirePlatform((await call.reach()).require(accountId), 'google_ads');
    const { currency } = account;
    const { rows, leftOut, places, language } = await planKeywords(call.deps, account, request);
    const months = unique(rows.flatMap(({ byMonth }) => byMonth.map(({ month }) => month))).sort();
    const money = (amount?: MicrosText) => (amount ? Number(toMajor(amount).toFixed(exponentOf(currency))) : null);
    const { items, nextCursor } = pageOf(rows, { after, bytes: 18_000 }, (row) => ({
      keyword: row.keyword,
      countedWith: row.variants.length > 0 ? row.variants : undefined,
      monthlySearches: row.monthlySearches ?? null,
      competition: row.competition ?? null,
      lowBid: money(row.lowBid),
      highBid: money(row.highBid),
      searchesByMonth:
        row.byMonth.length > 0
          ? months.map((month) => row.byMonth.find((one) => one.month === month)?.searches ?? null)
          : undefined,
    }));
    const counts = rows.flatMap(({ monthlySearches }) => monthlySearches ?? []);
    const notes = [
      "Searches are Google's rounded monthly averages on Google Search, with close variants. Bids are the usual range for the top of the page.",
      rows.some(({ variants }) => variants.length > 0) &&
        'Keywords under countedWith share their row: do not count them again.',
      rows.some(({ monthlySearches, lowBid }) => monthlySearches === undefined || !lowBid) &&
        'Null means that Google gives no figure, mostly for too few searches. It is not zero.',
      leftOut > 0 &&
        `Google has ${plural(leftOut, 'more idea')}, less closely related. Start from narrower words to see them.`,
    ];
    return {
      countries: places.length > 0 ? places : ['Everywhere'],
      language: language ?? 'Any',
      currency,
      keywordCount: rows.length,
      withoutFigures: rows.length - counts.length,
      totalMonthlySearches: counts.length > 0 ? counts.reduce((total, count) => total + count) : null,
      months,
      notes: notes.filter((note) => typeof note === 'string'),
      keywords: items,
      nextCursor,
    };
  },
});
