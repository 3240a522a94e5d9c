import { sql } from 'kysely';
import pg from 'pg';
import { present } from '../../domain/collections.js';
import type { Db } from '../database.js';

export interface ServerFacts {
  major: number;
  /** Whether a commit that was acknowledged survives a crash. */
  isDurable: boolean;
  /** Only to compare with ours. Nothing is decided by it. */
  time: Date;
  tables: number;
  /** Connections of other Countersign processes to this database. */
  otherSessions: number;
  freeConnections: number;
}

/** Call it before anything else has run in parallel on `db`, whose other connections would count as other sessions. */
export async function describeServer(db: Db): Promise<ServerFacts> {
  const { rows } = await sql<ServerFacts>`
    select current_setting('server_version_num')::int / 10000 as major,
      current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as is_durable,
      clock_timestamp() as time,
      (select count(*)::int from pg_tables where schemaname = 'public') as tables,
      (select count(*)::int from pg_stat_activity
        where datname = current_database() and application_name = 'countersign' and pid <> pg_backend_pid()) as other_sessions,
      current_setting('max_connections')::int - (select sum(numbackends)::int from pg_stat_database) as free_connections`.execute(
    db,
  );
  return present(rows[0], 'server facts');
}

export const EMPTY_DATABASE = 'drop schema public cascade; create schema public;';

/** Runs in the restore's own transaction, so that restored data is never seen without the hold, or in place of data that could be used. */
export const finishRestore = (
  keys: { fingerprint: string; sealingKeyIds: string[] },
  migrations: string[],
  now: Date,
): string => `
  do $$ begin
    if not exists (select from public.installation where secret_fingerprint = ${pg.escapeLiteral(keys.fingerprint)}) then
      raise 'The backup was made under another secret. Set COUNTERSIGN_SECRET to that one, or put its secret file in the data directory.';
    end if;
    if not exists (select from public.installation where sealing_key_id in (${keys.sealingKeyIds.map(pg.escapeLiteral).join()})) then
      raise 'The backup is sealed with an encryption key that is not set. Add it to COUNTERSIGN_ENCRYPTION_KEYS.';
    end if;
    if exists (select from public.kysely_migration where name not in (${migrations.map(pg.escapeLiteral).join()})) then
      raise 'The backup was made by a later Countersign. Upgrade this one first.';
    end if;
  end $$;
  alter table public.installation add if not exists restored_at timestamptz;
  update public.installation set restored_at = ${pg.escapeLiteral(now.toISOString())};`;
