import { randomUUID } from 'node:crypto';
import type { Platform } from '../../domain/access/account.js';
import { CONNECTION_TERMS, isPlatform, type Provider } from '../../domain/access/connection.js';
import type { Workspace } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import { definitionOf } from '../../providers/catalogue.js';
import type { Access, Discovery } from '../../providers/platform.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import {
  type ConnectedAccount,
  getAccounts,
  listAccounts,
  lockAccounts,
  saveAccounts,
  updateAccounts,
} from '../../store/access/accounts.js';
import { type Db, inTransaction } from '../../store/database.js';
import {
  type Connection,
  listConnections,
  saveConnection,
  updateConnection,
} from '../../store/integrations/connections.js';
import { cancelRun } from '../../store/sources/runs.js';
import { deleteSource, listKeptSources, rereadAll } from '../../store/sources/sources.js';
import { accessOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { identify, recordSourceOf, saveProfile } from '../sources/profile.js';
import { connectorOf } from './sources.js';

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
export async function connectPlatform(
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
  const source = definitionOf(platform) && (await identify(deps, platform, access));
  const found = source
    ? { ...source, accounts: [], unsupported: [] }
    : await connectorOf(deps, platform).discover(access);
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
    // Left without accounts, it would keep a live token and go on warning about it.
    const isReplaced = renews && renews !== id;
    if (
      isReplaced &&
      !(await listAccounts(transaction, workspace.id)).some(({ connectionId }) => connectionId === renews)
    )
      await eraseSecret(deps, transaction, renews);
    return { id, saved };
  });
  return {
    connectionId,
    accounts: saved.length > 0 ? await getAccounts(db, saved) : [],
    unsupported: found.unsupported,
  };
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

/** Their history stays, and comes back if they are connected again. */
async function dropAccounts(
  transaction: Db,
  { id, workspaceId }: Connection,
  isDropped: (account: ConnectedAccount) => boolean,
) {
  const own = (await listAccounts(transaction, workspaceId)).filter((account) => account.connectionId === id);
  await lockAccounts(
    transaction,
    own.map((account) => account.id),
  );
  await updateAccounts(
    transaction,
    own.filter(isDropped).map((account) => account.id),
    { connected: false },
  );
}

const eraseSecret = ({ clock, keyring }: Deps, transaction: Db, id: string) =>
  updateConnection(transaction, id, { disconnectedAt: clock.now(), sealedSecret: keyring.seal('{}', id) });

/** Erases the secret, and says whether the platform revoked it too. */
export async function disconnect(deps: Deps, connection: Connection): Promise<boolean> {
  const { db } = deps;
  const { id, provider, externalId, holderId, method } = connection;
  const access = accessOf(deps, id, connection);
  await inTransaction(db, async (transaction) => {
    await eraseSecret(deps, transaction, id);
    await dropAccounts(transaction, connection, () => true);
    await cancelRun(transaction, id);
  });
  const source = definitionOf(provider) && recordSourceOf(deps, provider);
  // A Schedule that outlives this opens no sync.
  if (source)
    await deps.runs.unscheduleSourceSync(id).catch((err) => deps.log.warn({ err }, 'A Schedule was not deleted.'));
  // Revoking ends all of that user's tokens for the app, which other tools or workspaces may be using.
  // Google's services share one sign-in, so ending Drive's token would end those of Google Ads and GA4 too.
  const originOf = ({ baseUrl }: Connection) => baseUrl && new URL(baseUrl).origin;
  const holder = holderId ?? externalId;
  const related = await Promise.all(
    [{ externalId: holder }, { holderId: holder }].map((by) => listConnections(db, by)),
  );
  const isShared = related.flat().some((other) => !other.disconnectedAt && originOf(other) === originOf(connection));
  if ((method !== 'oauth' && !source?.revokesPasted) || (source && !source.revoke) || isShared) return false;
  return !((await attempt(connectorOf(deps, provider).revoke(access))) instanceof PlatformError);
}

/** Deletes all that a disconnected source imported. False if the workspace keeps no data of such a source. */
export async function deleteKeptData({ db }: Deps, workspaceId: string, connectionId: string, provider: Provider) {
  const kept = await listKeptSources(db, workspaceId);
  if (!kept.some((source) => source.connectionId === connectionId && source.provider === provider)) return false;
  await deleteSource(db, connectionId);
  return true;
}
