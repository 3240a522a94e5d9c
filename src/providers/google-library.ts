import type { Asset, AssetKind } from '../domain/creatives/asset.js';
import type { MicrosText } from '../domain/money.js';
import type { Named } from './research.js';

/** What a Google Ads account keeps for its campaigns to reuse, read at the time of asking. */
export interface GoogleLibrary {
  /** Newest first, without what Google made by itself and lets nobody else use. */
  list(
    kind: AssetKind,
    page: { cursor: string | null; pageSize: number },
  ): Promise<{ items: LibraryAsset[]; next: string | null }>;
  listAudiences(): Promise<(Named & { description?: string })[]>;
  listNegativeLists(): Promise<(Named & { keywordCount: number; campaigns: Named[] })[]>;
}

export interface LibraryAsset extends Asset {
  sizeBytes?: number;
  youtubeId?: string;
}

/** Without places or a language, everywhere and any. */
export interface PlannerScope {
  placeIds: string[];
  languageId?: string;
}

/** Whatever Google gives no figure for is undefined, which is not zero. */
export interface KeywordFigures {
  keyword: string;
  /** Others of the keywords asked for, which Google counts together with it. */
  variants: string[];
  monthlySearches?: number;
  /** Oldest first, each by its month, such as `2027-01`. */
  byMonth: { month: string; searches: number | null }[];
  competition?: string;
  lowBid?: MicrosText;
  highBid?: MicrosText;
}

export interface KeywordPlanner {
  volumes(keywords: string[], scope: PlannerScope): Promise<KeywordFigures[]>;
  /** The first `most`, in Google's order of relevance. */
  ideas(
    seed: { keywords?: string[]; url?: string },
    scope: PlannerScope,
    most: number,
  ): Promise<{ items: KeywordFigures[]; total: number }>;
}
