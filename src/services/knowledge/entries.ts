import { type Principal, reachesAll } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import { type KnowledgeEntry, listEntries } from '../../store/knowledge/entries.js';
import type { Deps } from '../deps.js';
import { visibleConnections } from '../integrations/overview.js';

/** Its id counts, if both are given. */
export interface EntryName {
  skillId?: string;
  command?: string;
}

/** An entry that names accounts or connections is shown only to those who reach them all. */
export async function visibleEntries(deps: Deps, principal: Principal): Promise<KnowledgeEntry[]> {
  const workspaceId = principal.workspace.id;
  const entries = await listEntries(deps.db, workspaceId);
  const connections = principal.accountIds && (await visibleConnections(deps, workspaceId, principal));
  const seesConnection = (id: string) => connections?.some(({ connection }) => connection.id === id) ?? true;
  return entries.filter(
    (entry) => reachesAll(principal, entry.metaAccountIds) && entry.integrationConnectionIds.every(seesConnection),
  );
}

export async function requireEntry(deps: Deps, principal: Principal, by: EntryName): Promise<KnowledgeEntry> {
  const found = (await visibleEntries(deps, principal)).find(({ id, command }) =>
    by.skillId ? id === by.skillId : command === by.command,
  );
  if (found) return found;
  throw new Refusal('not_found', 'No entry has that skillId or command. knowledge_skills lists them.');
}
