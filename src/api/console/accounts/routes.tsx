import { Refusal } from '../../../domain/refusal.js';
import { TARGET_RESULTS } from '../../../domain/reporting/targets.js';
import { accountsUpdate } from '../../../mcp/tools/access/accounts-update.js';
import { accountsTargets } from '../../../mcp/tools/reporting/accounts-targets.js';
import { metaSync } from '../../../mcp/tools/reporting/meta-sync.js';
import { setFreeze } from '../../../services/changes/freeze.js';
import { reviewPacing } from '../../../services/reporting/pacing.js';
import { clientsAmong } from '../../../services/reporting/targets.js';
import { trendOf } from '../../../services/reporting/trend.js';
import { readableSources } from '../../../services/sources/readable.js';
import { numberOf, oneOf, textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import { readPage } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { AccountsPage } from './page.js';
import { TargetsPage } from './targets-page.js';

const PAGE_SIZE = 20;
const TREND_DAYS = 14;

export type Accounts = Awaited<ReturnType<typeof readAccounts>>;

async function readAccounts(visit: Visit) {
  const { deps, query } = visit;
  const { includingDisabled: all } = await visit.reach();
  const sought = query.get('q')?.trim().toLowerCase() ?? '';
  const matching = all.filter(({ name, externalId }) => `${name} ${externalId}`.toLowerCase().includes(sought));
  const { rows: shown, ...paging } = await readPage(query, PAGE_SIZE, ({ limit, offset }) =>
    matching.slice(offset, offset + limit),
  );
  const rows = await Promise.all(
    shown.map(async (account) => ({
      ...account,
      trend: account.enabled
        ? await trendOf(deps.db, account, TREND_DAYS, { level: 'account', resultKind: 'conversions' })
        : [],
    })),
  );
  return { visit, rows, paging, isSearchable: all.length > PAGE_SIZE };
}

export type Targets = Awaited<ReturnType<typeof readTargets>>;

async function readTargets(visit: Visit) {
  const { deps, workspace, query } = visit;
  const { includingDisabled: accounts } = await visit.reach();
  const [pacing, clients, sources] = await Promise.all([
    reviewPacing(deps, workspace.id, accounts),
    clientsAmong(deps.db, workspace.id, workspace.accountIds && accounts),
    readableSources(deps, workspace.id, workspace),
  ]);
  const listed = await readPage(query, PAGE_SIZE, ({ limit, offset }) => pacing.clients.slice(offset, offset + limit));
  return { visit, accounts, pacing, listed, clients, sources };
}

/** The form's `id` is an account's. Without one it is the whole workspace. */
const freezing = (frozen: boolean) => async (visit: Visit, form: URLSearchParams) => {
  const [id, reach] = [textOf(form, 'id'), await visit.reach()];
  visit.require(id ? 'admin' : 'workspace_admin');
  const account = id ? reach.require(id, reach.includingDisabled) : undefined;
  await setFreeze(visit.deps, {
    workspaceId: visit.workspace.id,
    accountIds: account ? [account.id] : null,
    frozen,
    actor: visit.actor,
  });
  const name = account?.name ?? 'the workspace';
  return frozen ? `Changes to ${name} are frozen.` : `The freeze on ${name} is lifted.`;
};

export function adAccountRoutes({ page }: ConsoleKit): void {
  page('/accounts', async (visit) => <AccountsPage {...(await readAccounts(visit))} />)
    .onForm('freeze', freezing(true))
    .onForm('unfreeze', freezing(false))
    .onForm('sync', async (visit, form) => {
      await visit.call(metaSync, { accountId: form.get('id') ?? '' });
      return 'A sync is queued. It changes nothing on the platform.';
    })
    .onForm('enable', async (visit, form) => {
      const { name } = await visit.call(accountsUpdate, { accountId: form.get('id') ?? '', enabled: true });
      return `${name} is enabled, and is being read.`;
    })
    .onForm('disable', async (visit, form) => {
      const { name } = await visit.call(accountsUpdate, { accountId: form.get('id') ?? '', enabled: false });
      return `${name} is disabled here. Its ads keep running.`;
    });

  page('/accounts/pacing', async (visit) => <TargetsPage {...(await readTargets(visit))} />)
    .onForm('targets', async (visit, form) => {
      if (!form.has('accountIds')) throw new Refusal('invalid_form', 'accountIds: tick at least one ad account.');
      // To the tool, a zero removes a target.
      const target = (field: string) => numberOf(form, field) ?? 0;
      await visit.call(accountsTargets, {
        operation: 'set',
        client: form.get('client') ?? '',
        accountIds: form.getAll('accountIds'),
        connectionIds: form.getAll('connectionIds'),
        resultKind: textOf(form, 'resultKind') ? oneOf(form, 'resultKind', TARGET_RESULTS) : undefined,
        targetCpa: target('targetCpa'),
        targetRoas: target('targetRoas'),
        monthlyBudget: target('monthlyBudget'),
      });
      return 'The targets are saved.';
    })
    .onForm('delete', async (visit, form) => {
      await visit.call(accountsTargets, { operation: 'delete', client: form.get('id') ?? '' });
      return 'The targets are removed.';
    });
}
