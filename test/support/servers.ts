import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { together } from '../../src/domain/promises.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { Instance } from '../../src/runtime/embedded/instance.js';
import { startPostgres } from '../../src/runtime/embedded/postgres.js';
import { startTemporal } from '../../src/runtime/embedded/temporal.js';
import { PLATFORM_ADDRESSES, readSettings } from '../../src/runtime/settings.js';
import { openDatabase } from '../../src/store/database.js';
import { migrate } from '../../src/store/migrate.js';

export interface Servers {
  dataDir: string;
  databaseUrl: string;
  temporalAddress: string;
}

/** All that tests inherit from the machine: where its programs are. Never its servers. */
export function machineEnvironment(): Record<string, string | undefined> {
  const { PATH, HOME, COUNTERSIGN_POSTGRES_BIN, COUNTERSIGN_TEMPORAL_BIN } = process.env;
  // A closed loopback port, so that no test can reach the real Meta or Google by default.
  const closed = Object.fromEntries(PLATFORM_ADDRESSES.map((name) => [name, 'http://127.0.0.1:1']));
  return {
    PATH,
    HOME,
    COUNTERSIGN_POSTGRES_BIN,
    COUNTERSIGN_TEMPORAL_BIN,
    COUNTERSIGN_SHUTDOWN_SECONDS: '8',
    ...closed,
  };
}

export async function scratchDirectory(cleanup: Cleanup): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), 'countersign-test-'));
  cleanup.add(() => rm(directory, { recursive: true, force: true }));
  return directory;
}

/** A real Postgres and a real Temporal, started as the product starts them. */
export async function startServers(cleanup: Cleanup): Promise<Servers> {
  const settings = readSettings(machineEnvironment());
  const instance = await Instance.claim(await scratchDirectory(cleanup));
  const [databaseUrl, { address }] = await together(
    startPostgres(settings, instance, cleanup),
    startTemporal(settings, instance, cleanup),
  );
  return { dataDir: instance.dataDir, databaseUrl, temporalAddress: address };
}

export async function runSql(url: string, ...statements: string[]): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  for (const statement of statements) await client.query(statement);
  await client.end();
}

const urlOf = (serverUrl: string, name: string) => serverUrl.replace('/postgres?', `/${name}?`);

/** Empty, unless `template` names one to copy. It is dropped, or Postgres would go on visiting hundreds to vacuum them. */
export async function createDatabase(serverUrl: string, cleanup: Cleanup, template = 'template0'): Promise<string> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await runSql(serverUrl, `create database ${name} template ${template}`);
  cleanup.add(() => runSql(serverUrl, `drop database ${name} with (force)`));
  return urlOf(serverUrl, name);
}

/** Has the schema and no rows. Copying it is quicker than migrating. */
export const MIGRATED = 'migrated';

export async function createMigratedTemplate(serverUrl: string): Promise<void> {
  await runSql(serverUrl, `create database ${MIGRATED}`);
  const db = openDatabase(urlOf(serverUrl, MIGRATED), console.error);
  await migrate(db).finally(() => db.destroy());
}
