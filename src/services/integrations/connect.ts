import { randomUUID } from 'node:crypto';
import type { Platform } from '../../domain/access/account.js';
import { CONNECTION_TERMS, isPlatform, type Provider } from '../../domain/access/connection.js';
import type { Workspace } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import type { Access, Discovery } from '../../providers/platform.js';
import { type ConnectedAccount, getAccounts, listAccounts, saveAccounts } from '../../store/access/accounts.js';
import { type Db, inTransaction } from '../../store/database.js';
import { type Connection, listConnections, saveConnection } from '../../store/integrations/connections.js';
import { cancelRun } from '../../store/sources/runs.js';
import { rereadAll } from '../../store/sources/sources.js';
import type { Deps } from '../deps.js';
import { saveProfile } from '../sources/profile.js';
import { dropAccounts, eraseSecret } from './disconnect.js';
import { discover } from './sources.js';

export interface ConnectRequest {
  workspace: Workspace;
  platform: Provider;
  access: Access;
  method?: Connection['method'];
  /** The platform's ids of the accounts to connect. By default, all that the secret reaches. */
  only?: string[];
  /** The connection that is being renewed. The new secret may be another user's, and so make another connection. */
  renews?: string | null;
  /** Runs in the same transaction, once the platform has accepted the secret. */
  alongside?: (transaction: Db) => Promise<void>;
}

/** Checks the secret with the platform, and stores it sealed. Connecting again replaces it and keeps the history. */
export async function connectProvider(
  deps: Deps,
  request: ConnectRequest,
): Promise<{ connectionId: string; accounts: ConnectedAccount[]; unsupported: Discovery['unsupported'] }> {
  const { db, clock, keyring } = deps;
  const { workspace, platform, access, renews, method = 'token' } = request;
  if ((workspace.kind === 'sandbox') !== (access.baseUrl !== null)) {
    throw new Refusal(
      'sandbox_only',
      'The Sandbox workspace cannot hold a real connection. Make your own with `countersign workspace create`.',
    );
  }
  const { source, ...found } = await discover(deps, platform, access);
  if (source && renews) await requireSameSource(db, workspace.id, renews, source.externalId);
  const profiles = isPlatform(platform)
    ? chooseAccounts(platform, found, renews ? await renewedAccounts(db, workspace.id, renews, found) : request.only)
    : [];

  const key = { workspaceId: workspace.id, provider: platform, externalId: found.externalId };
  const { id: connectionId, saved } = await inTransaction(db, async (transaction) => {
    await request.alongside?.(transaction);
    const id = (await listConnections(transaction, key))[0]?.id ?? randomUUID();
    const { name, scopes, expiresAt } = found;
    const sealedSecret = keyring.seal(JSON.stringify(access.secret), id);
    const connection = {
      ...key,
      id,
      holderId: source?.holderId ?? null,
      name,
      scopes,
      expiresAt,
      method,
      baseUrl: access.baseUrl,
      sealedSecret,
      createdAt: clock.now(),
      disconnectedAt: null,
    };
    await saveConnection(transaction, connection);
    if (source) {
      await saveProfile(deps, transaction, id, platform, source);
      // The new secret may reach what the old one did not.
      await cancelRun(transaction, id);
      await rereadAll(transaction, id);
    }
    const reached = new Set(found.accounts.map(({ externalId }) => externalId));
    await dropAccounts(transaction, connection, (account) => !reached.has(account.externalId));
    const saved = isPlatform(platform)
      ? await saveAccounts(transaction, { ...connection, provider: platform }, profiles)
      : [];
    if (renews && renews !== id) await retireIfEmpty(deps, transaction, workspace.id, renews);
    return { id, saved };
  });
  return {
    connectionId,
    accounts: saved.length > 0 ? await getAccounts(db, saved) : [],
    unsupported: found.unsupported,
  };
}

/** Left without accounts, it would keep a live token and go on warning about it. */
async function retireIfEmpty(deps: Deps, transaction: Db, workspaceId: string, id: string) {
  const accounts = await listAccounts(transaction, workspaceId);
  if (!accounts.some(({ connectionId }) => connectionId === id)) await eraseSecret(deps, transaction, id);
}

/** Another store's secret would silently end the syncs of this one. */
async function requireSameSource(db: Db, workspaceId: string, connectionId: string, externalId: string) {
  const renewed = (await listConnections(db, { workspaceId })).find(({ id }) => id === connectionId);
  if (renewed?.externalId === externalId) return;
  throw new Refusal(
    'other_account',
    `That is not the secret of "${renewed?.name}". Give its own, or ask for a link to a new connection.`,
  );
}

/** A renewal never adds an account, which someone may have left out on purpose. */
async function renewedAccounts(db: Db, workspaceId: string, connectionId: string, found: Discovery) {
  const ids = (await listAccounts(db, workspaceId))
    .filter((account) => account.connectionId === connectionId)
    .map(({ externalId }) => externalId)
    .filter((id) => found.accounts.some(({ externalId }) => externalId === id));
  if (ids.length > 0) return ids;
  throw new Refusal(
    'no_accounts',
    "The token reaches none of this connection's accounts. Use another, or ask for a link to a new connection.",
  );
}

function chooseAccounts(platform: Platform, { accounts, unsupported }: Discovery, only: string[] | undefined) {
  const reachable = accounts.map((account) => account.externalId);
  const missing = only?.find((id) => !reachable.includes(id));
  const leftOut = unsupported.find(({ externalId }) => externalId === missing);
  if (leftOut) throw new Refusal('account_not_found', `${missing} cannot be connected. ${leftOut.reason}`);
  if (missing)
    throw new Refusal(
      'account_not_found',
      `The token does not reach ${missing}. It reaches: ${reachable.join(', ') || 'nothing'}.`,
    );
  if (accounts.length > 0) return accounts.filter((account) => only?.includes(account.externalId) ?? true);
  const why = unsupported.map(({ reason }) => reason).join(' ') || CONNECTION_TERMS[platform].ifEmpty;
  throw new Refusal('no_accounts', `The token reaches no usable ad account. ${why}`);
}
