import { CONNECTION_TERMS, expiryWarning, isPlatform, renewalRemedy } from '../../domain/access/connection.js';
import { about, type Diagnosis } from '../../domain/diagnosis.js';
import { Refusal } from '../../domain/refusal.js';
import { termsOf } from '../../providers/catalogue.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import { type ConnectedAccount, listAccounts } from '../../store/access/accounts.js';
import { listWorkspaces } from '../../store/access/workspaces.js';
import { listChannels } from '../../store/channels/channels.js';
import { type Connection, listConnections } from '../../store/integrations/connections.js';
import { accessOf, openAccount } from '../access/account-client.js';
import { whySilent } from '../channels/queue.js';
import type { Deps } from '../deps.js';
import { dataSourceOf, discover } from '../integrations/sources.js';

/** Asks each provider what the real workspaces' tokens may do now. It writes to none. */
export async function* checkConnections(deps: Deps): AsyncGenerator<Diagnosis> {
  for (const workspace of (await listWorkspaces(deps.db)).filter(({ kind }) => kind === 'live')) {
    const connections = (await listConnections(deps.db, { workspaceId: workspace.id })).filter(
      (one) => !one.disconnectedAt,
    );
    if (connections.length === 0)
      yield about(workspace.name).warning('Nothing is connected. Run `countersign connect`.');
    const accounts = (await listAccounts(deps.db, workspace.id)).filter(({ enabled }) => enabled);
    for (const connection of connections) {
      const subject = `${workspace.name}, ${termsOf(connection.provider).name}`;
      const own = accounts.filter(({ connectionId }) => connectionId === connection.id);
      try {
        yield* checkToken(deps, connection, subject);
      } catch (error) {
        if (!(error instanceof PlatformError || error instanceof Refusal)) throw error;
        yield about(subject).fault(error.message);
        continue;
      }
      for (const account of own) yield await checkAccount(deps, account, subject);
      if (isPlatform(connection.provider)) continue;
      const { lastError } = await dataSourceOf(connection.provider).describe(deps, connection);
      if (lastError) yield about(subject).warning(`The last sync of "${connection.name}" failed. ${lastError}`);
    }
    yield* checkChannels(deps, workspace);
  }
}

/** Only from what is on record, since the one way to try a web hook is to post to it. */
async function* checkChannels({ db, messengers }: Deps, workspace: { id: string; name: string }) {
  for (const channel of await listChannels(db, workspace.id)) {
    const { ok, warning } = about(`${workspace.name}, channel ${channel.name}`);
    const problem = whySilent(channel)?.message ?? messengers[channel.kind].unavailable;
    yield problem ? warning(`Nothing is being sent. ${problem}`) : ok('Nothing is known to stop it.');
  }
}

async function* checkToken(deps: Deps, connection: Connection, subject: string): AsyncGenerator<Diagnosis> {
  const { id, externalId, provider: platform } = connection;
  const { ok, warning, fault } = about(subject);
  const {
    name,
    scopes,
    expiresAt,
    warnings = [],
  } = await discover(deps, platform, accessOf(deps, id, connection), externalId);
  const needed = isPlatform(platform) && CONNECTION_TERMS[platform].changeScope;
  yield needed && scopes && !scopes.includes(needed)
    ? fault(`The token of "${name}" lacks ${needed}, so approved changes would fail. ${renewalRemedy(platform)}`)
    : ok(`The token of "${name}" works.`);
  const expiry = expiryWarning({ platform, expiresAt }, deps.clock.now());
  if (expiry) yield warning(expiry);
  yield* warnings.map(warning);
}

async function checkAccount(deps: Deps, account: ConnectedAccount, subject: string): Promise<Diagnosis> {
  const { ok, warning, fault } = about(`${subject}, ${account.name}`);
  const client = openAccount(deps, account, 'read');
  const found = await attempt(Promise.all([client.readProfile(), client.whyReadOnly()]));
  if (found instanceof PlatformError) return fault(found.message);
  const [{ status }, whyReadOnly] = found;
  if (whyReadOnly) return fault(whyReadOnly);
  if (status !== 'active') return warning(`The platform gives its status as ${status}.`);
  return account.syncError ? warning(`Its last sync failed. ${account.syncError}`) : ok('It can be read and changed.');
}
