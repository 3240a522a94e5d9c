import { parseKeyword } from '../../domain/campaigns/google-ads/parts.js';
import { refuseFaults } from '../../domain/changes/atomic.js';
import { present, unique } from '../../domain/collections.js';
import type { KeywordFigures } from '../../providers/google-library.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { openAccount } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { findConstants } from './google-constants.js';

const MOST_SEEDS = 20;
const MOST_IDEAS = 500;

export interface PlannerRequest {
  mode: 'volumes' | 'ideas';
  keywords?: string[];
  url?: string;
  countries?: string[];
  language?: string;
}

function checkRequest({ mode, url }: PlannerRequest, keywords: string[]): void {
  const isEmpty = keywords.length === 0;
  const problems = {
    keywords:
      (keywords.includes('') && 'one of them has no word in it.') ||
      (mode === 'volumes' && isEmpty && 'give the keywords whose searches you want.') ||
      (mode === 'ideas' && isEmpty && !url && 'give a few words to start from, or a url.') ||
      (mode === 'ideas' && keywords.length > MOST_SEEDS && `ideas start from at most ${MOST_SEEDS}. Give fewer.`),
    url: mode === 'volumes' && url && 'it is for the mode "ideas". Leave it out.',
  };
  refuseFaults(Object.entries(problems).flatMap(([path, message]) => (message ? { path, message } : [])));
}

/** Google merges keywords that are nearly alike and answers in an order of its own, so nothing is matched by position. */
export async function planKeywords(deps: Deps, account: ConnectedAccount, request: PlannerRequest) {
  const { mode, url, countries = [], language } = request;
  // The planner knows no match types.
  const keywords = unique((request.keywords ?? []).map((written) => parseKeyword(written).keyword.toLowerCase()));
  checkRequest(request, keywords);
  const client = openAccount(deps, account, 'read');
  const constants = await findConstants(client, { places: countries, languages: language ? [language] : [] });
  const scope = {
    placeIds: unique(countries.flatMap((code, index) => constants.placeId(code, `countries[${index}]`) ?? [])),
    languageId: language && constants.languageId(language, 'language'),
  };
  refuseFaults(constants.faults);

  const planner = present(client.keywordPlanner, 'keyword planner');
  const { items, total } =
    mode === 'ideas'
      ? await planner.ideas({ keywords: keywords.length > 0 ? keywords : undefined, url }, scope, MOST_IDEAS)
      : { items: (await planner.volumes(keywords, scope)).sort(bySearches), total: 0 };
  const answered = new Set(
    items.flatMap(({ keyword, variants }) => [keyword, ...variants].map((one) => one.toLowerCase())),
  );
  const unanswered = mode === 'volumes' ? keywords.filter((keyword) => !answered.has(keyword)) : [];
  return {
    rows: [...items, ...unanswered.map((keyword): KeywordFigures => ({ keyword, variants: [], byMonth: [] }))],
    leftOut: Math.max(0, total - items.length),
    places: scope.placeIds.map((id) => constants.names[`placeId:${id}`] ?? id),
    language: constants.names[`languageId:${scope.languageId}`],
  };
}

const bySearches = (a: KeywordFigures, b: KeywordFigures) => (b.monthlySearches ?? -1) - (a.monthlySearches ?? -1);
