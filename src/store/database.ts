import { Kysely, sql } from 'kysely';
import pg from 'pg';
import { PreparingDialect } from './dialect.js';
import type { Tables } from './schema.js';

/** The pool, or a transaction on it. */
export type Db = Kysely<Tables>;

export function openDatabase(url: string, onError: (error: Error) => void, onQuery?: () => void): Db {
  const types = new pg.TypeOverrides();
  // A day belongs to an account's time zone, so it must never become an instant in ours.
  types.setTypeParser(pg.types.builtins.DATE, (day) => day);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 20,
    connectionTimeoutMillis: 10_000,
    idleTimeoutMillis: 300_000,
    // Frees the locks of a process that stalls inside a transaction.
    idle_in_transaction_session_timeout: 10_000,
    application_name: 'countersign',
  });
  // Without listeners, a restart of Postgres would end this process. The client's listener reports for both.
  pool.on('error', () => {});
  pool.on('connect', (client) =>
    client.on('error', (error) => {
      // The pool ends before its sockets do, so stopping our own Postgres can still cut them.
      if (!pool.ending) onError(error);
    }),
  );
  return new Kysely({ dialect: new PreparingDialect(pool, onQuery) });
}

export const inTransaction = <T>(db: Db, work: (transaction: Db) => Promise<T>): Promise<T> =>
  db.transaction().execute(work);

/** Runs `work` while no other process on this database runs work of the same name. */
export const oneAtATime = <T>(db: Db, name: string, work: () => Promise<T>): Promise<T> =>
  db.connection().execute(async (session) => {
    await sql`select pg_advisory_lock(hashtext(${name}))`.execute(session);
    try {
      return await work();
    } finally {
      await sql`select pg_advisory_unlock(hashtext(${name}))`.execute(session);
    }
  });
