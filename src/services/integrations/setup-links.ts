import type { Provider } from '../../domain/access/connection.js';
import { type Principal, runsWorkspace } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import { later, MINUTE } from '../../domain/time.js';
import { definitionOf, termsOf } from '../../providers/catalogue.js';
import type { Access } from '../../providers/platform.js';
import { PlatformError } from '../../providers/platform-error.js';
import { getWorkspace, membershipOf, type WorkspaceRecord } from '../../store/access/workspaces.js';
import {
  type Connection,
  findSetupLink,
  insertSetupLink,
  listConnections,
  type SetupLink,
  spendSetupLink,
} from '../../store/integrations/connections.js';
import type { Deps } from '../deps.js';
import { requestSync } from '../reporting/sync.js';
import { requestSourceSync } from '../sources/sync.js';
import { connectProvider } from './connect.js';

const VALID_FOR_MS = 10 * MINUTE;

/** The link is no secret: it works only for the person who asked for it, signed in. */
export async function issueSetupLink(
  { db, clock, publicUrl }: Deps,
  { workspace, userId }: Principal,
  provider: Provider,
  connectionId?: string,
) {
  const link = await insertSetupLink(db, {
    workspaceId: workspace.id,
    userId,
    provider,
    connectionId,
    expiresAt: later(clock.now(), VALID_FOR_MS),
  });
  return {
    provider,
    setupUrl: `${publicUrl}/connect/${link.id}`,
    expiresAt: link.expiresAt.toISOString(),
    message: 'Give the person this link. It works once, for them only, within 10 minutes. Never ask them for a token.',
  };
}

export interface Setup {
  link: SetupLink;
  workspace: WorkspaceRecord;
  /** The simulator's address in the Sandbox workspace, and otherwise null. */
  baseUrl: string | null;
}

const spent = () =>
  new Refusal(
    'not_found',
    'This link has been used, has expired, or is for someone else. Ask your agent for a new one.',
  );

export async function openSetup({ db, clock }: Deps, linkId: string, userId: string): Promise<Setup> {
  const link = await findSetupLink(db, linkId);
  if (link?.userId !== userId || link.usedAt || link.expiresAt <= clock.now()) throw spent();
  const { workspaceId, provider } = link;
  if (!runsWorkspace(await membershipOf(db, workspaceId, userId)))
    throw new Refusal('forbidden', 'Only an owner or admin of all accounts can connect one.');
  const [workspace, connections] = await Promise.all([
    getWorkspace(db, workspaceId),
    listConnections(db, { workspaceId }),
  ]);
  const baseUrl = workspace.kind === 'sandbox' ? simulatorOf(provider, connections) : null;
  if (workspace.kind === 'sandbox' && !baseUrl)
    throw new Refusal('sandbox_only', `This sandbox simulates no account on ${termsOf(provider).name}.`);
  return { link, workspace, baseUrl };
}

/** A source's simulator lies beside Meta's, to which a sandbox is always connected. */
function simulatorOf(provider: Provider, connections: Connection[]): string | null {
  const path = definitionOf(provider)?.sandbox.path;
  const { baseUrl = null } = connections.find((one) => one.provider === (path ? 'meta' : provider)) ?? {};
  return path && baseUrl ? baseUrl.replace(/\/meta\/[^/]+$/, path) : baseUrl;
}

/** A secret that the platform refuses does not use the link up. */
export async function completeSetup(
  deps: Deps,
  { link, workspace, baseUrl }: Setup,
  secret: Access['secret'],
  method: Connection['method'],
) {
  const connected = await connectProvider(deps, {
    workspace,
    platform: link.provider,
    access: { secret, baseUrl },
    method,
    renews: link.connectionId,
    async alongside(transaction) {
      if (!(await spendSetupLink(transaction, link.id, deps.clock.now()))) throw spent();
    },
  }).catch((error) => {
    // Its usual remedy is a setup link, which is where the person already is.
    if (!(error instanceof PlatformError && error.kind === 'unauthorized')) throw error;
    throw new Refusal(
      'invalid_token',
      `${termsOf(link.provider).name} did not accept the token${error.details.code ? ` (code ${error.details.code})` : ''}. Check that it is ` +
        `whole and still valid, ${termsOf(link.provider).ifRefused}, and try again on the same link.`,
    );
  });
  await Promise.all(connected.accounts.filter(({ enabled }) => enabled).map((account) => requestSync(deps, account)));
  if (definitionOf(link.provider)) await requestSourceSync(deps, connected.connectionId);
  return connected;
}
