import type { Source } from '../../../domain/automations/definition.js';
import type { SourceType } from '../../../domain/automations/fields.js';
import { type Found, select } from '../../../domain/automations/reading.js';
import type { Deps } from '../../deps.js';
import type { Territory } from '../scope.js';
import { readAdMetrics } from './ad-metrics.js';
import { readFindings } from './findings.js';
import { readPacing } from './pacing.js';
import type { Reader } from './reader.js';
import { readSearchTerms } from './search-terms.js';
import { readSignals } from './signals.js';
import { readStores } from './stores.js';

const READERS: { [Type in SourceType]: Reader<Type> } = {
  ad_metrics: readAdMetrics,
  findings: readFindings,
  pacing: readPacing,
  signals: readSignals,
  store: readStores,
  search_terms: readSearchTerms,
};

/** The mirror keeps daily figures, but not what was paused, found or projected on a past day. */
export const hasHistory = (source: Source): boolean =>
  source.type === 'ad_metrics'
    ? source.status === 'running'
    : source.type === 'store' || source.type === 'search_terms';

/** What the source's conditions find on any of the last `depth` days. */
export async function openSource(deps: Deps, territory: Territory, source: Source, depth = 0) {
  const history = await (READERS[source.type] as Reader<SourceType>)(deps, territory, source, depth);
  return async (daysAgo: number): Promise<Found> => {
    const reading = await history(daysAgo);
    return select(source, { ...reading, gaps: [...territory.gaps, ...reading.gaps] });
  };
}

export const evaluate = (deps: Deps, territory: Territory, sources: Source[]): Promise<Found[]> =>
  Promise.all(sources.map(async (source) => (await openSource(deps, territory, source))(0)));
