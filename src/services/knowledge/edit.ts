import { isAdmin, type Principal } from '../../domain/access/principal.js';
import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { lockWorkspace } from '../../store/access/workspaces.js';
import { inTransaction } from '../../store/database.js';
import {
  deleteEntry,
  insertEntry,
  type KnowledgeEntry,
  listEntries,
  setFavorite,
  updateEntry,
} from '../../store/knowledge/entries.js';
import { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';
import { requireConnection, visibleConnections } from '../integrations/overview.js';
import { type EntryName, requireEntry } from './entries.js';

const MOST_ENTRIES = 200;

type EntryFields = Partial<Omit<KnowledgeEntry, 'id' | 'workspaceId' | 'favoriteOf' | 'updatedAt'>> & {
  favorite?: boolean;
};

export const createEntry = (deps: Deps, principal: Principal, fields: EntryFields): Promise<KnowledgeEntry> =>
  inTurn(deps, principal, (locked) => save(locked, principal, fields));

export const changeEntry = (deps: Deps, principal: Principal, by: EntryName, fields: EntryFields) =>
  inTurn(deps, principal, async (locked) => save(locked, principal, fields, await requireEntry(locked, principal, by)));

/** A favourite is the person's own, so whoever sees an entry may mark it. */
export const markFavorite = (deps: Deps, principal: Principal, by: EntryName, favorite: boolean) =>
  inTurn(deps, principal, async (locked) => {
    const { id } = await requireEntry(locked, principal, by);
    return setFavorite(locked.db, id, principal.userId, favorite);
  });

/** Returns it as it was. */
export const removeEntry = (deps: Deps, principal: Principal, by: EntryName): Promise<KnowledgeEntry> =>
  inTurn(deps, principal, async (locked) => {
    const entry = await requireEntry(locked, principal, by);
    checkMayEdit(principal, entry);
    await deleteEntry(locked.db, entry.id);
    return entry;
  });

/** Edits take turns from their first read, so that one cannot write back what another has just changed. */
const inTurn = <T>(deps: Deps, { workspace }: Principal, edit: (locked: Deps) => Promise<T>): Promise<T> =>
  inTransaction(deps.db, async (db) => {
    await lockWorkspace(db, workspace.id);
    return edit({ ...deps, db });
  });

/** Agents follow a skill unasked, so it needs an admin. Someone limited to some accounts edits only what is about those. */
function checkMayEdit(principal: Principal, entry: Pick<KnowledgeEntry, 'kind' | 'metaScope'>): void {
  if (entry.kind === 'skill' && !isAdmin(principal.role))
    throw new Refusal('forbidden', 'Only an owner or admin can manage a skill. Any member can manage a shortcut.');
  if (principal.accountIds && entry.metaScope !== 'selected') {
    throw new Refusal(
      'forbidden',
      'Your access is limited to some accounts, so you can manage only entries that name them in metaAccountIds.',
    );
  }
}

async function save(deps: Deps, principal: Principal, fields: EntryFields, current?: KnowledgeEntry) {
  const { db, clock } = deps;
  const workspaceId = principal.workspace.id;
  const { name = current?.name, prompt = current?.prompt, favorite } = fields;
  if (!name || !prompt) throw new Refusal('invalid_entry', 'fields: a new entry needs a name and a prompt.');
  const command = fields.command ?? current?.command ?? commandFrom(name);
  const entry = {
    kind: fields.kind ?? current?.kind ?? 'shortcut',
    description: fields.description ?? current?.description ?? '',
    name,
    prompt,
    command,
    ...(await subjectsOf(deps, principal, fields, current)),
    updatedAt: clock.now(),
  };
  if (current) checkMayEdit(principal, current);
  checkMayEdit(principal, entry);

  const others = (await listEntries(db, workspaceId)).filter(({ id }) => id !== current?.id);
  if (others.some((other) => other.command === command))
    throw new Refusal('command_taken', `fields.command: "${command}" is taken. Choose another.`);
  if (others.length >= MOST_ENTRIES)
    throw new Refusal('too_many_entries', `A workspace keeps at most ${MOST_ENTRIES} entries. Delete one first.`);
  const saved = await (current ? updateEntry(db, current.id, entry) : insertEntry(db, { ...entry, workspaceId }));
  return favorite === undefined ? saved : setFavorite(db, saved.id, principal.userId, favorite);
}

/** `Résumé of Q4!` gives `resume-of-q4`. */
function commandFrom(name: string): string {
  const unaccented = name.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '');
  const words = unaccented.match(/[a-z\d]+/g);
  if (words) return words.join('-').slice(0, 50);
  throw new Refusal('invalid_entry', 'fields.command: give one, since none can be made from that name.');
}

/** The accounts and the connections that an entry is about. */
async function subjectsOf(deps: Deps, principal: Principal, fields: EntryFields, current?: KnowledgeEntry) {
  const reach = await Reach.of(deps.db, principal.workspace.id, principal);
  const visible = await visibleConnections(deps, principal.workspace.id, principal);
  const accountIdOf = (id: string) => reach.require(id, reach.includingDisabled).id;
  const connectionIdOf = (id: string) =>
    requireConnection(visible, id, { field: 'fields.integrationConnectionIds' }).connection.id;
  const accounts = choose(
    'metaAccountIds',
    { scope: fields.metaScope, ids: fields.metaAccountIds?.map(accountIdOf) },
    current && { scope: current.metaScope, ids: current.metaAccountIds },
  );
  const connections = choose(
    'integrationConnectionIds',
    { scope: fields.integrationScope, ids: fields.integrationConnectionIds?.map(connectionIdOf) },
    current && { scope: current.integrationScope, ids: current.integrationConnectionIds },
  );
  return {
    metaScope: accounts.scope,
    metaAccountIds: accounts.ids,
    integrationScope: connections.scope,
    integrationConnectionIds: connections.ids,
  };
}

interface Choice {
  scope: KnowledgeEntry['metaScope'];
  ids: string[];
}

/** Giving ids means "selected", and "selected" needs ids. */
function choose(field: string, given: Partial<Choice>, was: Choice = { scope: 'all', ids: [] }): Choice {
  const scope = given.scope ?? (given.ids?.length ? 'selected' : was.scope);
  const ids = unique(given.ids ?? (scope === 'selected' ? was.ids : []));
  if (scope === 'selected' ? ids.length > 0 : ids.length === 0) return { scope, ids };
  throw new Refusal(
    'invalid_entry',
    `fields.${field}: give ids with the scope "selected", and none with another scope.`,
  );
}
