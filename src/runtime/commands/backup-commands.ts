import { existsSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import type { Command } from 'commander';
import { Refusal } from '../../domain/refusal.js';
import { systemClock } from '../../domain/time.js';
import { retireCheckpoints } from '../../services/changes/audit-verification.js';
import {
  finishHold,
  holdAfterRestore,
  type Records,
  resumeAfterRestore,
  resumeAutomaticMode,
} from '../../services/installation/restore-hold.js';
import { listWorkspaces } from '../../store/access/workspaces.js';
import { heldSince, listVoided } from '../../store/installation/restores.js';
import { describeServer, EMPTY_DATABASE, finishRestore } from '../../store/installation/server.js';
import { hasTable, migrationNames } from '../../store/migrate.js';
import { loadArchive, openArchive, writeArchive } from '../backup/archive.js';
import { checkpointDirectory, keyringOf, secretFile } from '../data-dir.js';
import { prepareDatabase } from '../database.js';
import { findPostgresClient } from '../embedded/programs.js';
import type { Settings } from '../settings.js';
import { type DatabaseAccess, withDatabase } from './database-access.js';
import { command, settingsFor } from './options.js';
import { printTable } from './table.js';

export function addBackupCommands(program: Command): void {
  command(program, 'backup <file>', 'write the database to a file, while it runs or not').action((path, options) =>
    withDatabase(options, (access) => backUp(access, path)),
  );

  command(program, 'restore <file>', 'load a backup, and hold all writing until `resume`')
    .option('--replace', 'discard what the database holds now')
    .action(async (path, options) => {
      requireSecret(settingsFor(options));
      const file = await openArchive(path);
      await withDatabase({ ...options, mayCreate: true }, (access) => restore(access, file, options.replace)).finally(
        () => file.close(),
      );
    });

  command(program, 'reconcile', 'after a restore with other tools: hold all writing and void open proposals').action(
    (options) => withDatabase(options, hold),
  );

  command(program, 'resume', 'show what became of the voided proposals, and let writing go on')
    .option('--now', 'even though some are still being looked for')
    .option('--automatic', 'also let automatic mode approve again, though a retried change may then apply twice')
    .action((options) => withDatabase(options, (access) => resume(access, options)));
}

/** Otherwise a new one would be made, under which nothing restored can be read. */
function requireSecret(settings: Settings): void {
  if (settings.COUNTERSIGN_SECRET || existsSync(secretFile(settings))) return;
  const remedy = `Set COUNTERSIGN_SECRET, or put the file at ${secretFile(settings)}.`;
  throw new Refusal('no_secret', `This needs the secret that the data was stored under. ${remedy}`);
}

async function requireInstallation({ db }: DatabaseAccess): Promise<void> {
  if (!(await hasTable(db, 'installation')))
    throw new Refusal('no_data', 'That database holds no Countersign data. Check DATABASE_URL and --data-dir.');
}

async function recordsOf(access: DatabaseAccess): Promise<Records> {
  await requireInstallation(access);
  requireSecret(access.settings);
  const keyring = keyringOf(access.settings);
  await prepareDatabase(access.db, keyring);
  return { db: access.db, keyring, clock: systemClock };
}

async function backUp(access: DatabaseAccess, path: string): Promise<void> {
  const { settings, url, db } = access;
  await requireInstallation(access);
  await writeArchive({ url, bin: await findPostgresClient(settings, (await describeServer(db)).major) }, path);
  const secret = settings.COUNTERSIGN_SECRET ? 'COUNTERSIGN_SECRET' : secretFile(settings);
  const keys = settings.COUNTERSIGN_ENCRYPTION_KEYS.length > 0 ? ' and COUNTERSIGN_ENCRYPTION_KEYS' : '';
  console.log(`Wrote ${path}. It cannot be restored without ${secret}${keys}: keep a copy, apart from the backup.`);
}

async function restore(access: DatabaseAccess, file: FileHandle, replace: boolean | undefined): Promise<void> {
  const { settings, url, db } = access;
  const { major, tables, otherSessions } = await describeServer(db);
  if (otherSessions > 0)
    throw new Refusal('in_use', 'Countersign is using this database. Stop every API and worker, then restore.');
  if (tables > 0) {
    if (!(await hasTable(db, 'installation')))
      throw new Refusal('not_empty', "This database holds another program's tables. Restore into an empty one.");
    if (!replace)
      throw new Refusal('not_empty', 'This database holds data. Add --replace to discard it, or use an empty one.');
  }
  await loadArchive({ url, bin: await findPostgresClient(settings, major) }, file, {
    before: tables > 0 ? EMPTY_DATABASE : '',
    after: finishRestore(keyringOf(settings), await migrationNames(), systemClock.now()),
  });
  console.log('The backup is restored.');
  await hold(access);
}

async function forgetLostWorkspaces({ db, settings }: DatabaseAccess): Promise<void> {
  const workspaceIds = (await listWorkspaces(db)).map(({ id }) => id);
  await retireCheckpoints(checkpointDirectory(settings), workspaceIds);
}

async function hold(access: DatabaseAccess): Promise<void> {
  const voided = await holdAfterRestore(await recordsOf(access), 'operator');
  await forgetLostWorkspaces(access);
  console.log(`Writing is held. Open proposals voided: ${voided}.
1. Start Countersign. It looks on the platforms for whatever those proposals had already changed.
2. Do again what was done since the backup: revoked keys, removed members, policy, freezes, erasures.
3. Run \`countersign resume\`.`);
}

async function resume(access: DatabaseAccess, { now, automatic }: { now?: true; automatic?: true }): Promise<void> {
  const records = await recordsOf(access);
  const since = await heldSince(records.db);
  if (since) {
    await reviewVoided(records, since, now);
    const askUntil = await resumeAfterRestore(records);
    await forgetLostWorkspaces(access);
    console.log('Writing has resumed. Changes made after the backup will show in the history as outside edits.');
    if (!automatic)
      console.log(
        `Automatic mode asks a person until ${askUntil.toISOString()}, since agents may retry those changes.`,
      );
  } else console.log('Writing is not held.');
  if (!automatic) return;
  await resumeAutomaticMode(records);
  console.log('Automatic mode approves by itself again.');
}

/** Lists what became of them, and refuses while some are still being looked for. */
async function reviewVoided(records: Records, since: Date, now: true | undefined): Promise<void> {
  await finishHold(records);
  const voided = await listVoided(records.db, since);
  if (voided.length > 0)
    printTable(
      voided.map(({ id, status, applied, steps, title }) => ({
        proposal: id,
        status: status === 'executing' ? 'being looked for' : status,
        applied: `${applied} of ${steps}`,
        title: JSON.stringify(title),
      })),
    );
  if (!now && voided.some(({ status }) => status === 'executing')) {
    const remedy = 'That takes about a minute of a running worker. Try again then, or add --now.';
    throw new Refusal('reconciling', `Writing is still held, since some proposals are being looked for. ${remedy}`);
  }
}
