import { SCOPES, TOKEN_TIERS, type TokenTier } from '../../../domain/access/principal.js';
import { mcpUrlOf } from '../../../services/access/credentials.js';
import { type GrantRequest, grantAccountToken, grantHook, grantKey } from '../../../services/access/grants.js';
import { type GrantTable, listGrants, listUsableCredentials, revokeGrant } from '../../../store/access/credentials.js';
import { numberOf, oneOf, someOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { ConnectionsPage, type Issued } from './connections-page.js';

/** A person's own, and everyone's in a workspace that they run. */
export async function grantsOf(visit: Visit) {
  const { deps, workspace, visitor } = visit;
  const [credentials, hooks] = await Promise.all([
    listUsableCredentials(deps.db, workspace.id, deps.clock.now()),
    listGrants(deps.db, 'approvalHooks', workspace.id),
  ]);
  const isShown = ({ email }: { email: string }) => email === visitor.email || visit.is('workspace_admin');
  return {
    credentials: credentials.filter(isShown),
    approvalHooks: hooks.filter((hook) => !hook.revokedAt && isShown(hook)),
  };
}

/** Whatever is issued here acts as the person who asked for it, and so can do no more than they can. */
const requestIn = (form: URLSearchParams, { workspace, visitor }: Visit): GrantRequest => ({
  workspaceId: workspace.id,
  userId: visitor.userId,
  name: form.get('name') ?? '',
  days: numberOf(form, 'days'),
});

export function connectionRoutes({ deps, page }: ConsoleKit): void {
  async function show(visit: Visit, issued?: Issued) {
    const [grants, { accounts }] = await Promise.all([grantsOf(visit), visit.reach()]);
    return <ConnectionsPage {...{ visit, grants, accounts, issued }} mcpUrl={mcpUrlOf(deps)} />;
  }

  const revoking = (table: GrantTable) => async (visit: Visit, form: URLSearchParams) => {
    const grant = (await grantsOf(visit))[table].find(({ id }) => id === form.get('id'));
    if (grant) await revokeGrant(deps.db, table, grant.id, deps.clock.now());
    return grant && `${grant.name} is revoked.`;
  };

  page('/connections', (visit) => show(visit))
    .onForm('key', async (visit, form) => {
      return show(visit, await grantKey(deps, requestIn(form, visit), someOf(form, 'scope', SCOPES)));
    })
    .onForm('token', async (visit, form) => {
      const account = (await visit.reach()).require(form.get('accountId') ?? '');
      const tier = oneOf(form, 'tier', Object.keys(TOKEN_TIERS) as TokenTier[]);
      return show(visit, await grantAccountToken(deps, requestIn(form, visit), account.id, tier));
    })
    .onForm('hook', async (visit, form) => {
      visit.require('admin');
      return show(visit, await grantHook(deps, requestIn(form, visit)));
    })
    .onForm('revoke', revoking('credentials'))
    .onForm('revoke-hook', revoking('approvalHooks'));
}
