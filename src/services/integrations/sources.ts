import { isPlatform, type Provider } from '../../domain/access/connection.js';
import type { Day } from '../../domain/days.js';
import { definitionOf } from '../../providers/catalogue.js';
import type { Connector } from '../../providers/connector.js';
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

export function connectorOf(deps: Deps, provider: Provider): Connector {
  if (isPlatform(provider)) return platformOf(deps, provider);
  if (!definitionOf(provider)) return deps.sources.google_drive;
  const source = recordSourceOf(deps, provider);
  return {
    parseSecret: (text) => source.parseSecret(text),
    login: (baseUrl) => source.login?.(baseUrl) ?? null,
    revoke: async (access) => source.revoke?.(access),
    discover: async (access) => ({ ...(await identify(deps, provider, access)), accounts: [], unsupported: [] }),
  };
}
