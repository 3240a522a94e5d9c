import type { Provider } from '../../domain/access/connection.js';
import { SCOPES, TOKEN_TIERS, type Workspace } from '../../domain/access/principal.js';
import { present } from '../../domain/collections.js';
import { SANDBOX_FOLDERS } from '../../domain/drive/sandbox-folders.js';
import { together } from '../../domain/promises.js';
import { Refusal } from '../../domain/refusal.js';
import { termsOf } from '../../providers/catalogue.js';
import { PlatformError } from '../../providers/platform-error.js';
import { getWorkspace, listWorkspaces, updateWorkspace } from '../../store/access/workspaces.js';
import { addFolders } from '../../store/drive/folders.js';
import { listConnections } from '../../store/integrations/connections.js';
import type { Deps } from '../deps.js';
import { connectProvider } from '../integrations/connect.js';
import { disconnect } from '../integrations/disconnect.js';
import type { Auth } from './auth.js';
import { issueCredential, issueHook } from './credentials.js';
import { createWorkspace, requireMember, SANDBOX_OWNER, SANDBOX_SLUG } from './people.js';

/** A simulator may have no Google accounts, or not this service. An earlier connection is then ended until it has. */
async function connectGoogle(deps: Deps, workspace: Workspace, provider: Provider, baseUrl: string) {
  const access = { secret: { refreshToken: 'sandbox' }, baseUrl };
  try {
    return await connectProvider(deps, { workspace, platform: provider, access });
  } catch (error) {
    const { name } = termsOf(provider);
    if (error instanceof PlatformError) deps.log.warn(`The sandbox's ${name} is not connected. ${error.message}`);
    else if (!(error instanceof Refusal && error.code === 'no_accounts')) throw error;
    const earlier = await listConnections(deps.db, { workspaceId: workspace.id, provider });
    for (const connection of earlier) if (!connection.disconnectedAt) await disconnect(deps, connection);
    return null;
  }
}

/** Its folders are only named here, and are read when something first asks for a file. */
async function connectDrive(deps: Deps, workspace: Workspace, sandboxUrl: string) {
  const connected = await connectGoogle(deps, workspace, 'google_drive', `${sandboxUrl}/drive/v3`);
  if (!connected) return;
  const owner = { workspaceId: workspace.id, connectionId: connected.connectionId };
  await addFolders(
    deps.db,
    Object.values(SANDBOX_FOLDERS).map(({ id, name }) => ({ ...owner, folderId: id, name })),
  );
}

/** Creates the Sandbox workspace or brings it up to date, and points it at the simulators, whose port can change. */
export async function ensureSandboxWorkspace(deps: Deps, auth: Auth, sandboxUrl: string) {
  const { db, keyring } = deps;
  const existing = (await listWorkspaces(db)).find(({ slug }) => slug === SANDBOX_SLUG);
  const { id: workspaceId } = existing ?? (await createWorkspace(deps, auth, 'Sandbox', SANDBOX_OWNER));
  await updateWorkspace(db, workspaceId, { kind: 'sandbox' });
  const workspace = await getWorkspace(db, workspaceId);

  const access = { secret: { accessToken: 'sandbox' }, baseUrl: `${sandboxUrl}/meta/v27.0` };
  const meta = await connectProvider(deps, { workspace, platform: 'meta', access });
  const [google] = await together(
    connectGoogle(deps, workspace, 'google_ads', `${sandboxUrl}/google-ads/v26`),
    connectDrive(deps, workspace, sandboxUrl),
  );
  const accounts = [...meta.accounts, ...(google?.accounts ?? [])];

  const holder = { workspaceId, userId: (await requireMember(deps, workspace, SANDBOX_OWNER)).userId };
  const key = { ...holder, kind: 'workspace_key', name: 'Sandbox key', scopes: SCOPES } as const;
  const accountId = present(accounts[0], 'first sandbox account').id;
  const token = {
    ...holder,
    kind: 'account_token',
    name: 'Sandbox account token',
    tier: 'write',
    scopes: TOKEN_TIERS.write,
    accountId,
  } as const;
  // The hook takes the workspace's id, so that its address is the same on every start.
  const hook = await issueHook(deps, { ...holder, name: 'Sandbox hook' }, workspaceId, keyring.derive('sandbox hook'));
  return {
    workspace,
    accounts: accounts.filter(({ enabled }) => enabled),
    workspaceKey: (await issueCredential(deps, key, keyring.derive('sandbox key'))).token,
    accountToken: (await issueCredential(deps, token, keyring.derive('sandbox account token'))).token,
    approvalHook: { url: hook.url, secret: hook.secret },
  };
}
