import type { AdAccount } from '../../../domain/access/account.js';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import type { Fields } from '../../../domain/campaigns/fields.js';
import { groupBy, sumOf } from '../../../domain/collections.js';
import { checkPeriod, dayIn, type Period } from '../../../domain/days.js';
import { type Micros, sum, toMajor } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import { ratio, roundCount } from '../../../domain/reporting/figures.js';
import { blockerOf, wordsOf } from '../../../domain/reporting/search-terms/matching.js';
import { type JudgedTerm, type JudgedWord, mine } from '../../../domain/reporting/search-terms/mining.js';
import { majorOf, type Tally, type TermSums } from '../../../domain/reporting/search-terms/tally.js';
import { HISTORY_DAYS } from '../../../domain/reporting/sync-parts.js';
import { abridged, plural } from '../../../domain/text.js';
import { listEntityFields } from '../../../store/campaigns/entities.js';
import { sumMetrics } from '../../../store/reporting/metrics.js';
import { lastSearchTermsError } from '../../../store/reporting/search-terms.js';
import type { Deps } from '../../deps.js';
import { freshnessNotes, latestWindow } from '../account-report.js';
import { type Coverage, sumTerms } from './mirror.js';

export interface SearchTermsQuestion {
  /** By default the 30 whole days before the last sync. */
  period?: Period;
  campaignId?: string;
  /** Leaves out the terms and words that cost less. The totals still count them. */
  minSpend?: Micros;
}

const MOST_IDS = 5;
const MOST_CAMPAIGN_IDS = 20;

const figuresOf = ({ spend, clicks, conversions, revenue }: Tally) => ({
  spend: majorOf(spend),
  clicks,
  conversions: roundCount(conversions),
  revenue: majorOf(revenue),
  cpa: ratio(majorOf(spend), conversions),
});

/** Wasted spend and promising searches of one Google Ads account, from the mirror. Amounts are in major units. */
export async function reviewSearchTerms(deps: Deps, account: AdAccount, question: SearchTermsQuestion = {}) {
  requirePlatform(account, 'google_ads');
  const { db, clock } = deps;
  const { campaignId, minSpend = 0n } = question;
  const period = checkPeriod(question.period ?? latestWindow(account, clock.now()), HISTORY_DAYS);
  if (period.to >= dayIn(account.timeZone, clock.now()))
    throw new Refusal(
      'invalid_period',
      'to: search terms are kept for whole days. End the period yesterday at the latest.',
    );
  const accountIds = [account.id];
  const [campaignRows, adGroups, spent, error, { sums, coverage }] = await Promise.all([
    listEntityFields(db, { accountIds, type: 'campaign' }),
    listEntityFields(db, { accountIds, type: 'ad_group' }),
    sumMetrics(db, {
      spans: [{ accountId: account.id, ...period }],
      level: 'campaign',
      entityIds: campaignId ? [campaignId] : undefined,
    }),
    lastSearchTermsError(db, account.id),
    sumTerms(deps, account, period, (group) =>
      campaignId && group.campaignId !== campaignId ? undefined : group.campaignId,
    ),
  ]);
  const campaigns = new Map(campaignRows.map(({ id, fields }) => [id, fields]));
  if (campaignId && !campaigns.has(campaignId))
    throw new Refusal(
      'entity_not_found',
      `campaignId: "${account.name}" has no such campaign. Find it with campaigns_structure.`,
    );

  const groupsIn = groupBy(adGroups, ({ fields }) => fields.campaignId);
  const negativesOf = (fields?: Fields) => blockerOf(fields?.negativeKeywords ?? []);
  const keywords = new Set(
    adGroups.flatMap(({ fields }) =>
      fields.status === 'deleted' ? [] : (fields.keywords ?? []).map((one) => wordsOf(one).join(' ')),
    ),
  );
  const found = mine(
    [...sums].map(([id, own]) => ({
      id,
      sums: own,
      blocker: negativesOf(campaigns.get(id)),
      adGroupBlockers: new Map(groupsIn.get(id)?.map((group) => [group.id, negativesOf(group.fields)])),
    })),
    keywords,
  );

  const nameOf = (id: string) => campaigns.get(id)?.name ?? id;
  const keywordWords = new Set([...keywords].flatMap((keyword) => keyword.split(' ')));
  const isLargeEnough = ({ spend }: Tally) => spend >= minSpend;
  // Nothing can be added to a campaign that has been removed.
  const isOpen = (id: string) => campaigns.get(id)?.status !== 'deleted';
  const terms = (list: JudgedTerm[]) =>
    list
      .filter(({ tally, campaignId }) => isLargeEnough(tally) && isOpen(campaignId))
      .map(({ tally, campaignId, due }) => ({
        term: tally.term,
        campaignId,
        campaignName: nameOf(campaignId),
        adGroupIds: tally.adGroupIds.slice(0, MOST_IDS),
        ...figuresOf(tally),
        expectedConversions: roundCount(due),
        isKeyword: keywords.has(wordsOf(tally.term).join(' ')),
      }));
  const words = (list: JudgedWord[]) =>
    list
      .filter((word) => isLargeEnough(word) && word.campaignIds.some(isOpen))
      .map((word) => ({
        word: word.word,
        termCount: word.termCount,
        example: word.example.term,
        campaignCount: word.campaignIds.length,
        campaignIds: word.campaignIds.filter(isOpen).slice(0, MOST_CAMPAIGN_IDS),
        ...figuresOf(word),
        expectedConversions: roundCount(word.due),
        inKeywords: keywordWords.has(word.word),
      }));

  const isOn = (channel: string) => (id: string) => campaigns.get(id)?.channel === channel;
  const searchSpend = sum(spent.filter(({ entityId }) => isOn('search')(entityId)).map(({ spend }) => BigInt(spend)));
  const hidden = coverage.missingDays > 0 ? null : hiddenShare(searchSpend, sums, isOn('search'));
  return {
    accountId: account.id,
    currency: account.currency,
    period,
    coverage: { ...coverage, readAt: coverage.readAt?.toISOString() ?? null, ...hidden },
    totals: coverage.readAt && {
      termCount: found.termCount,
      ...figuresOf(found.reported),
      wastedSpend: majorOf(sumOf(found.wastedTerms, ({ tally, campaignId }) => (isOpen(campaignId) ? tally.spend : 0))),
      spendWithoutConversions: majorOf(found.unconverted.spend),
      alreadyExcludedSpend: majorOf(found.excluded.spend),
    },
    wastedTerms: terms(found.wastedTerms),
    wastedWords: words(found.wastedWords),
    unprovenTerms: terms(found.unprovenTerms),
    promisingTerms: terms(found.promisingTerms),
    promisingWords: words(found.promisingWords),
    notes: [
      ...freshnessNotes(account, clock.now()),
      ...coverageNotes(coverage, error),
      hidden?.hiddenSpend &&
        `Google hides rare searches: ${hidden.hiddenPercent}% of Search campaigns' spend has no term, and is not judged.`,
      [...sums.keys()].some(isOn('performance_max')) && "Performance Max's terms cover only its ads in search results.",
      found.unjudgedIds.length > 0 &&
        `Too few conversions to call any term wasted in: ${abridged(found.unjudgedIds.map(nameOf), MOST_IDS)}. If they should convert, check their tracking.`,
    ].filter((note) => typeof note === 'string'),
  };
}

function hiddenShare(searchSpend: Micros, sums: Map<string, TermSums>, isSearch: (id: string) => boolean) {
  if (searchSpend === 0n) return null;
  const shown = sumOf([...sums], ([id, own]) => (isSearch(id) ? own.total().spend : 0));
  const hiddenSpend = majorOf(Math.max(0, Number(searchSpend) - shown));
  return { hiddenSpend, hiddenPercent: Math.round((hiddenSpend / toMajor(searchSpend)) * 100) };
}

const coverageNotes = ({ missingDays, unsettledDays }: Coverage, error: string | null) => [
  missingDays > 0 &&
    `Search terms are not synced for ${plural(missingDays, 'day')} of the period. They are missing from the figures, not zero.`,
  error && `The last sync could not read search terms. ${error}`,
  unsettledDays > 0 &&
    `Conversions are still arriving for the last ${plural(unsettledDays, 'day')}, whose spend is not held against any term. If yours take longer, end the period earlier.`,
];
