import { sql } from 'kysely';
import type { ProposalStatus } from '../../domain/changes/status.js';
import { present } from '../../domain/collections.js';
import type { Db } from '../database.js';

const OPEN: ProposalStatus[] = ['awaiting_approval', 'approved', 'scheduled', 'executing', 'verifying', 'uncertain'];

export interface Backlog {
  proposals: Record<string, number>;
  /** When the oldest approval that no worker has taken up was given. */
  dueSince: Date | null;
  staleAccounts: number;
  undeliveredEvents: number;
  held: boolean;
}

/** What waits, across all workspaces. */
export async function readBacklog(db: Db, staleBefore: Date): Promise<Backlog> {
  // The sweep moves a proposal's own due time on, so only its decision shows how long it has waited.
  const { rows } = await sql<Backlog>`
    with open as (select id, status from proposals where due_at is not null or status = 'uncertain')
    select
      (select jsonb_object_agg(name, (select count(*) from open where status = name))
        from unnest(${OPEN}::text[]) as name) as proposals,
      (select min(decided_at) from open join decisions on proposal_id = id where status = 'approved') as due_since,
      (select count(*)::int from ad_accounts where enabled and connected and coalesce(synced_at < ${staleBefore}, true))
        as stale_accounts,
      (select count(*)::int from event_outbox) as undelivered_events,
      (select restored_at is not null from installation) as held`.execute(db);
  return present(rows[0], 'backlog');
}
