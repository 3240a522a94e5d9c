import { readdir, readFile } from 'node:fs/promises';
import { type Migration, Migrator, sql } from 'kysely';
import { Refusal } from '../domain/refusal.js';
import type { Db } from './database.js';

const DIRECTORY = new URL('../../migrations/', import.meta.url);

export const migrationNames = async (): Promise<string[]> =>
  (await readdir(DIRECTORY)).filter((file) => file.endsWith('.sql'));

async function getMigrations(): Promise<Record<string, Migration>> {
  const files = await migrationNames();
  const migrationIn = (file: string): Migration => ({
    async up(db) {
      await sql.raw(await readFile(new URL(file, DIRECTORY), 'utf8')).execute(db);
    },
  });
  return Object.fromEntries(files.map((file) => [file, migrationIn(file)]));
}

export async function hasTable(db: Db, name: string): Promise<boolean> {
  return Boolean((await sql<{ found: unknown }>`select to_regclass(${name}) as found`.execute(db)).rows[0]?.found);
}

/** The migrations that the database lacks, and those that it has from a later version. */
export async function compareSchema(db: Db): Promise<{ pending: string[]; unknown: string[] }> {
  const ours = await migrationNames();
  const { rows } = (await hasTable(db, 'kysely_migration'))
    ? await sql<{ name: string }>`select name from kysely_migration order by name`.execute(db)
    : { rows: [] };
  const applied = rows.map(({ name }) => name);
  return {
    pending: ours.filter((name) => !applied.includes(name)),
    unknown: applied.filter((name) => !ours.includes(name)),
  };
}

/** All or nothing, under a lock, so that several processes can start at once. */
export async function migrate(db: Db): Promise<void> {
  const { unknown } = await compareSchema(db);
  if (unknown.length > 0) {
    const message = `This database was used by a later Countersign (it has ${unknown[0]}). Upgrade, or restore a backup from before.`;
    throw new Refusal('newer_database', message);
  }
  const { error } = await new Migrator({ db, provider: { getMigrations } }).migrateToLatest();
  if (error) throw error;
}

/** Records which keys this database is first used with, and returns those that it needs. */
export async function claimInstallation(db: Db, keys: { secretFingerprint: string; sealingKeyId: string }) {
  await db
    .insertInto('installation')
    .values(keys)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return db.selectFrom('installation').selectAll().executeTakeFirstOrThrow();
}

export async function ping(db: Db): Promise<void> {
  await sql`select 1`.execute(db);
}
