import type { Provider } from '../../domain/access/connection.js';
import { definitionOf } from '../../providers/catalogue.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import { type ConnectedAccount, listAccounts, lockAccounts, updateAccounts } from '../../store/access/accounts.js';
import { type Db, inTransaction } from '../../store/database.js';
import { type Connection, listConnections, updateConnection } from '../../store/integrations/connections.js';
import { cancelRun } from '../../store/sources/runs.js';
import { deleteSource, listKeptSources } from '../../store/sources/sources.js';
import { accessOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { recordSourceOf } from '../sources/profile.js';
import { connectorOf } from './sources.js';

/** Their history stays, and comes back if they are connected again. */
export async function dropAccounts(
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

export const eraseSecret = ({ clock, keyring }: Deps, transaction: Db, id: string) =>
  updateConnection(transaction, id, { disconnectedAt: clock.now(), sealedSecret: keyring.seal('{}', id) });

/**
 * Revoking ends all of that user's tokens for the app, which other tools or workspaces may be using. Google's services
 * share one sign-in, so ending Drive's token would end those of Google Ads and GA4 too.
 */
async function isShared(db: Db, connection: Connection): Promise<boolean> {
  const originOf = ({ baseUrl }: Connection) => baseUrl && new URL(baseUrl).origin;
  const holder = connection.holderId ?? connection.externalId;
  const related = await Promise.all(
    [{ externalId: holder }, { holderId: holder }].map((by) => listConnections(db, by)),
  );
  return related.flat().some((other) => !other.disconnectedAt && originOf(other) === originOf(connection));
}

/** Erases the secret, and says whether the platform revoked it too. */
export async function disconnect(deps: Deps, connection: Connection): Promise<boolean> {
  const { db } = deps;
  const { id, provider, method } = connection;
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
  const mayRevoke = source ? source.revoke && (method === 'oauth' || source.revokesPasted) : method === 'oauth';
  if (!mayRevoke || (await isShared(db, connection))) return false;
  return !((await attempt(connectorOf(deps, provider).revoke(access))) instanceof PlatformError);
}

/** Deletes all that a disconnected source imported. False if the workspace keeps no data of such a source. */
export async function deleteKeptData({ db }: Deps, workspaceId: string, connectionId: string, provider: Provider) {
  const kept = await listKeptSources(db, workspaceId);
  if (!kept.some((source) => source.connectionId === connectionId && source.provider === provider)) return false;
  await deleteSource(db, connectionId);
  return true;
}
