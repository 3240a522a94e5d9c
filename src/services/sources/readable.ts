import type { Membership } from '../../domain/access/principal.js';
import type { SyncedSource } from '../../domain/sources/source.js';
import { listSources } from '../../store/sources/list.js';
import { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';
import { clientsAmong } from '../reporting/targets.js';

/**
 * The connected sources whose figures someone may see. A source is the whole workspace's until it is tied to a client,
 * so someone who is limited to some ad accounts sees only those of the clients that they reach whole.
 * A call that is narrowed to some accounts sees the same as such a person would.
 */
export async function readableSources(
  { db }: Deps,
  workspaceId: string,
  membership: Membership,
  reach?: Reach,
): Promise<SyncedSource[]> {
  if (membership.role === null) return [];
  const sources = await listSources(db, workspaceId);
  if (membership.accountIds === null && !reach?.isNarrowed) return sources;
  const { includingDisabled } = reach ?? (await Reach.of(db, workspaceId, membership));
  const clients = await clientsAmong(db, workspaceId, includingDisabled);
  return sources.filter(({ clientId }) => clients.some(({ id }) => id === clientId));
}
