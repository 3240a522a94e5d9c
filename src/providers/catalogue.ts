import { CONNECTION_TERMS, type ConnectionTerms, type Provider } from '../domain/access/connection.js';
import { present } from '../domain/collections.js';
import type { RecordSource, SourceDefinition, SourceSettings } from './record-source.js';
import { RECORD_SOURCES } from './sources.js';

const TERMS = new Map<Provider, ConnectionTerms>([
  ...Object.entries(CONNECTION_TERMS),
  ...RECORD_SOURCES.map(({ provider, terms }) => [provider, terms] as const),
]);

/** Everything that can be connected. */
export const PROVIDERS: Provider[] = [...TERMS.keys()];

export const termsOf = (provider: Provider): ConnectionTerms => present(TERMS.get(provider), `terms of ${provider}`);

/** Undefined for a provider whose records are not synced. */
export const definitionOf = (provider: Provider): SourceDefinition | undefined =>
  RECORD_SOURCES.find((definition) => definition.provider === provider);

/** At `url`, all sources are stood in for, each under its simulator's path. */
export const createRecordSources = (settings: SourceSettings, url?: string): Record<Provider, RecordSource> =>
  Object.fromEntries(
    RECORD_SOURCES.map(({ provider, sandbox, create }) => [
      provider,
      create({ ...settings, standIn: url && url + sandbox.path }),
    ]),
  );
