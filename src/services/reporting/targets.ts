import { randomUUID } from 'node:crypto';
import type { AdAccount } from '../../domain/access/account.js';
import { defined, unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import type { Client } from '../../domain/reporting/targets.js';
import { listAccounts, lockAccounts } from '../../store/access/accounts.js';
import { type Db, inTransaction } from '../../store/database.js';
import { deleteClient, listClients, saveClient } from '../../store/reporting/clients.js';
import { listSources } from '../../store/sources/list.js';
import { tieSources } from '../../store/sources/sources.js';
import { type Actor, audit } from '../changes/audit.js';
import type { Deps } from '../deps.js';
import { likelyResultKind, outlooksOf } from './outlook.js';
import { refreshReviews } from './reviews.js';

export interface ClientEdit {
  workspaceId: string;
  actor: Actor;
  name: string;
  /** What is undefined stays as it is. Null deletes the client. */
  set:
    | (Partial<Pick<Client, 'resultKind' | 'targetCpa' | 'targetRoas' | 'monthlyBudget'>> & {
        accounts?: AdAccount[];
        /** All of its stores and other sources. */
        sourceIds?: string[];
      })
    | null;
}

/** Policy reads a monthly budget, so a change to one is audited, and waits for the locks that proposals take. */
export async function editClient(deps: Deps, { workspaceId, actor, name, set }: ClientEdit): Promise<void> {
  const likelyKind = likelyResultKind([...(await outlooksOf(deps, deps.db, set?.accounts ?? [])).values()]);
  const concernedIds = await inTransaction(deps.db, async (transaction) => {
    await lockAccounts(
      transaction,
      (await listAccounts(transaction, workspaceId)).map(({ id }) => id),
    );
    const clients = await listClients(transaction, workspaceId);
    const before = clients.find((client) => client.name.toLowerCase() === name.toLowerCase());
    const after =
      set && edited(name, before, before ? set : { ...set, resultKind: set.resultKind ?? likelyKind }, clients);
    const subjectId = await store(deps, transaction, workspaceId, before, after);
    if (set?.sourceIds) await tie(transaction, workspaceId, subjectId, set.sourceIds, clients);
    await audit(deps, transaction, {
      workspaceId,
      kind: 'policy.targets_changed',
      actor,
      subjectId,
      data: { before, after, ...(set?.sourceIds && { sourceIds: set.sourceIds }) },
    });
    return [...(before?.accountIds ?? []), ...(after?.accountIds ?? [])];
  });
  await refreshReviews(deps, concernedIds);
}

async function store({ clock }: Deps, db: Db, workspaceId: string, before: Client | undefined, after: Client | null) {
  const client = after ?? before;
  if (!client) throw new Refusal('not_found', 'client: there is none of that name. The operation "list" gives them.');
  await (after ? saveClient(db, workspaceId, after, clock.now()) : deleteClient(db, client.id));
  return client.id;
}

/** This also shows the sources to the members who are limited to the client's accounts. */
async function tie(db: Db, workspaceId: string, clientId: string, ids: string[], clients: Client[]) {
  const sources = await listSources(db, workspaceId);
  for (const id of ids) {
    const source = sources.find(({ connectionId }) => connectionId === id);
    if (!source)
      throw new Refusal(
        'not_found',
        `connectionIds: ${id} is no store, billing or analytics connection. integrations_status lists them.`,
      );
    const other = clients.find((client) => client.id === source.clientId && client.id !== clientId);
    if (other)
      throw new Refusal(
        'source_taken',
        `connectionIds: "${source.name}" belongs to "${other.name}". Take it out of that client first.`,
      );
  }
  await tieSources(db, clientId, ids);
}

function edited(
  name: string,
  before: Client | undefined,
  { accounts, sourceIds: _, ...given }: NonNullable<ClientEdit['set']>,
  clients: Client[],
): Client {
  const currencies = accounts ? unique(accounts.map(({ currency }) => currency)) : before ? [before.currency] : [];
  const [currency] = currencies;
  if (!currency) throw new Refusal('invalid_client', 'accountIds: a new client needs its ad accounts.');
  if (currencies.length > 1) {
    const remedy = 'Nothing is converted, so make one client for each currency.';
    throw new Refusal('mixed_currencies', `accountIds: these bill in ${currencies.join(' and ')}. ${remedy}`);
  }
  for (const account of accounts ?? []) {
    const other = clients.find(({ id, accountIds }) => id !== before?.id && accountIds.includes(account.id));
    if (other)
      throw new Refusal(
        'account_taken',
        `accountIds: "${account.name}" belongs to "${other.name}". Take it out of that client first.`,
      );
  }
  const kept = (['targetCpa', 'monthlyBudget'] as const).filter(
    (field) => before?.[field] && given[field] === undefined,
  );
  if (before && before.currency !== currency && kept.length > 0)
    throw new Refusal(
      'mixed_currencies',
      `${kept.join(', ')}: the amount is in ${before.currency}. Give it again in ${currency}.`,
    );

  const blank = {
    id: randomUUID(),
    name,
    resultKind: 'conversions' as const,
    targetCpa: null,
    targetRoas: null,
    monthlyBudget: null,
  };
  return {
    ...(before ?? blank),
    ...defined(given),
    currency,
    accountIds: accounts ? unique(accounts.map(({ id }) => id)) : (before?.accountIds ?? []),
  };
}

/** A client's targets concern all of its accounts, so only someone who reaches them all sees it. */
export const clientsAmong = async (db: Db, workspaceId: string, accounts: { id: string }[] | null): Promise<Client[]> =>
  (await listClients(db, workspaceId)).filter(
    ({ accountIds }) =>
      !accounts || (accountIds.length > 0 && accountIds.every((id) => accounts.some((account) => account.id === id))),
  );
