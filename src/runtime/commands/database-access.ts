import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../domain/refusal.js';
import type { Db } from '../../store/database.js';
import { type Cleanup, withCleanup } from '../cleanup.js';
import { connectDatabase } from '../database.js';
import { Instance, runningInstance } from '../embedded/instance.js';
import { startPostgres } from '../embedded/postgres.js';
import { createLog } from '../log.js';
import type { Settings } from '../settings.js';
import { settingsFor } from './options.js';

export interface DatabaseAccess {
  settings: Settings;
  url: string;
  db: Db;
}

async function startPrivatePostgres(settings: Settings, mayCreate: boolean, cleanup: Cleanup) {
  const dataDir = settings.COUNTERSIGN_DATA_DIR;
  if (!mayCreate && !existsSync(join(dataDir, 'postgres', 'data')))
    throw new Refusal('no_data', `${dataDir} holds no database. Give its --data-dir, or set DATABASE_URL.`);
  const instance = await Instance.claim(dataDir);
  cleanup.add(() => instance.release());
  return startPostgres(settings, instance, cleanup);
}

/** For commands that need Postgres alone, whether Countersign is running or not. It migrates nothing. */
export async function withDatabase(
  { dataDir, mayCreate = false }: { dataDir?: string; mayCreate?: boolean },
  work: (access: DatabaseAccess) => Promise<void>,
): Promise<void> {
  const settings = settingsFor(
    { dataDir },
    runningInstance(settingsFor({ dataDir }).COUNTERSIGN_DATA_DIR)?.environment,
  );
  const finished = await withCleanup(async (cleanup) => {
    const url = settings.DATABASE_URL ?? (await startPrivatePostgres(settings, mayCreate, cleanup));
    await work({ settings, url, db: await connectDatabase(url, createLog(settings), cleanup) });
  });
  if (!finished) process.exitCode = 1;
}
