import { CONNECTION_TERMS, expiryWarning, isPlatform } from '../../domain/access/connection.js';
import type { Membership } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import { earliest } from '../../domain/time.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { type Connection, listConnections } from '../../store/integrations/connections.js';
import { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';
import { spendTrend } from '../reporting/spend-trend.js';
import { readableSources } from '../sources/readable.js';
import { dataSourceOf, type SourceState } from './sources.js';

export interface VisibleConnection {
  connection: Connection;
  /** Those that the person reaches, disabled ones included. */
  accounts: ConnectedAccount[];
}

/** Someone who is limited to some accounts sees only the connections behind those, and their clients' sources. */
export async function visibleConnections(
  deps: Deps,
  workspaceId: string,
  membership: Membership,
): Promise<VisibleConnection[]> {
  const [connections, reach] = await Promise.all([
    listConnections(deps.db, { workspaceId }),
    Reach.of(deps.db, workspaceId, membership),
  ]);
  const sources = membership.accountIds && (await readableSources(deps, workspaceId, membership, reach));
  return connections
    .map((connection) => ({
      connection,
      accounts: reach.includingDisabled.filter(({ connectionId }) => connectionId === connection.id),
    }))
    .filter(
      ({ connection, accounts }) =>
        !connection.disconnectedAt &&
        (accounts.length > 0 || !sources || sources.some(({ connectionId }) => connectionId === connection.id)),
    );
}

export function requireConnection(
  visible: VisibleConnection[],
  id: string,
  { provider, field = 'connectionId' }: { provider?: string; field?: string },
): VisibleConnection {
  const found = visible.find(
    ({ connection }) => connection.id === id && connection.provider === (provider ?? connection.provider),
  );
  if (found) return found;
  throw new Refusal('not_found', `${field}: there is no such connection here. integrations_status lists them.`);
}

function stateOf(enabled: ConnectedAccount[]): SourceState {
  const syncTimes = enabled.flatMap((account) => account.syncedAt ?? []);
  // A stream is only as fresh as its stalest account.
  const syncedAt =
    syncTimes.length > 0 && syncTimes.length === enabled.length ? earliest(syncTimes).toISOString() : null;
  return {
    streams: ['structure', 'daily_metrics'].map((stream) => ({ stream, syncedAt })),
    lastError: enabled.find((account) => account.syncError)?.syncError ?? null,
  };
}

/** What a data source has imported, or an ad platform's daily spend. */
export async function detailOf(deps: Deps, { connection, accounts }: VisibleConnection) {
  if (!isPlatform(connection.provider)) return dataSourceOf(connection.provider).detail(deps, connection);
  const enabled = accounts.filter((account) => account.enabled);
  return { coverage: undefined, trend: await spendTrend(deps, enabled) };
}

export async function describeConnection(deps: Deps, { connection, accounts }: VisibleConnection) {
  const now = deps.clock.now();
  const { id, provider, name, expiresAt, scopes } = connection;
  const enabled = accounts.filter((account) => account.enabled);
  const state = isPlatform(provider) ? stateOf(enabled) : await dataSourceOf(provider).describe(deps, connection);
  const mayChange = isPlatform(provider) && (scopes?.includes(CONNECTION_TERMS[provider].changeScope) ?? true);
  return {
    ...state,
    connectionId: id,
    provider,
    name,
    status: expiresAt && expiresAt <= now ? 'expired' : state.lastError ? 'failing' : 'connected',
    accountCount: accounts.length,
    enabledAccountCount: enabled.length,
    capabilities: mayChange ? ['read', 'change'] : ['read'],
    tokenExpiresAt: expiresAt?.toISOString() ?? null,
    warning: expiryWarning({ platform: provider, expiresAt }, now),
  };
}
