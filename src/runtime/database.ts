import type { Logger } from 'pino';
import { Refusal } from '../domain/refusal.js';
import type { Keyring } from '../services/access/keyring.js';
import { type Db, openDatabase } from '../store/database.js';
import { claimInstallation, migrate, ping } from '../store/migrate.js';
import type { Cleanup } from './cleanup.js';
import { queries } from './metrics.js';
import { reach } from './reach.js';

export async function connectDatabase(url: string, log: Logger, cleanup: Cleanup): Promise<Db> {
  const db = openDatabase(
    url,
    (err) => log.warn({ err }, 'lost a connection to Postgres'),
    () => queries.inc(),
  );
  cleanup.add(() => db.destroy());
  await reach('the Postgres of DATABASE_URL', () => ping(db));
  return db;
}

/** Migrates, and makes sure that this process can read what is stored. */
export async function prepareDatabase(db: Db, keyring: Keyring): Promise<void> {
  await migrate(db);
  const needed = await claimInstallation(db, {
    secretFingerprint: keyring.fingerprint,
    sealingKeyId: keyring.sealingKeyId,
  });
  if (needed.secretFingerprint === keyring.fingerprint) return void keyring.requireKey(needed.sealingKeyId);
  throw new Refusal(
    'wrong_secret',
    'This database was set up with another secret. Give every process the same COUNTERSIGN_SECRET, or the same data directory.',
  );
}
