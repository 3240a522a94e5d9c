import { isPlatform, type Provider } from '../../domain/access/connection.js';
import type { Day } from '../../domain/days.js';
import { definitionOf } from '../../providers/catalogue.js';
import type { Connector } from '../../providers/connector.js';
import type { Access, Discovery } from '../../providers/platform.js';
import type { SourceProfile } from '../../providers/record-source.js';
import type { Connection } from '../../store/integrations/connections.js';
import { platformOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { driveSource } from '../drive/source.js';
import { syncedSource } from '../sources/data-source.js';
import { identify, recordSourceOf } from '../sources/profile.js';

export interface SourceState {
  streams: { stream: string; syncedAt: string | null; coveredFrom?: Day; notes?: string[]; error?: string }[];
  lastError: string | null;
  /** These are only for a source whose records are synced. */
  syncing?: boolean;
  waitingFor?: string;
  timeZone?: string;
  currency?: string | null;
}

export interface TrendPoint {
  day: Day;
  metric: string;
  currency: string | null;
  value: number;
}

/** What the integrations tools need of a provider that has no ad accounts. */
export interface DataSource {
  describe(deps: Deps, connection: Connection): Promise<SourceState>;
  /** How many of each thing it has imported, and two weeks of its main figure. */
  detail(deps: Deps, connection: Connection): Promise<{ coverage: Record<string, number>; trend: TrendPoint[] }>;
  /** Says what it did, or began. */
  sync(deps: Deps, connection: Connection): Promise<string>;
}

export const dataSourceOf = (provider: Provider): DataSource => (definitionOf(provider) ? syncedSource : driveSource);

/** Of an ad platform, or of Drive. */
const ownConnectorOf = (deps: Deps, provider: Provider): Connector =>
  isPlatform(provider) ? platformOf(deps, provider) : deps.sources.google_drive;

export function connectorOf(deps: Deps, provider: Provider): Omit<Connector, 'discover'> {
  if (!definitionOf(provider)) return ownConnectorOf(deps, provider);
  const source = recordSourceOf(deps, provider);
  return {
    parseSecret: (text) => source.parseSecret(text),
    login: (baseUrl) => source.login?.(baseUrl) ?? null,
    revoke: async (access) => source.revoke?.(access),
  };
}

/** What a secret reaches. Give `knownExternalId` for one that is stored: a source's secret need not name its account. */
export async function discover(
  deps: Deps,
  provider: Provider,
  access: Access,
  knownExternalId?: string,
): Promise<Discovery & { source?: SourceProfile }> {
  if (!definitionOf(provider)) return ownConnectorOf(deps, provider).discover(access);
  const source = await identify(deps, provider, access, knownExternalId);
  return { ...source, accounts: [], unsupported: [], source };
}
