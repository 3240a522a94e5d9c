import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type FileHandle, link, open, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { present } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';

export interface Server {
  url: string;
  /** The folder of its client programs. */
  bin: string;
}

/** The password goes in the environment, since anyone on the machine can read a command line. */
function connectTo({ url, bin }: Server, program: string, args: string[], stdio: SpawnOptions['stdio']) {
  const address = new URL(url);
  const password =
    decodeURIComponent(address.password) || address.searchParams.get('password') || process.env.PGPASSWORD;
  address.password = '';
  address.searchParams.delete('password');
  const env = { ...process.env, PGPASSWORD: password };
  return spawn(join(bin, program), [...args, '--no-password', `--dbname=${address}`], { env, stdio });
}

/** Undefined if it succeeded. */
async function complaintOf(child: ChildProcess): Promise<string | undefined> {
  const [said, [code]] = await Promise.all([text(present(child.stderr, 'standard error')), once(child, 'close')]);
  if (code === 0) return undefined;
  return /(?:ERROR|error): +(.*)/.exec(said)?.[1] ?? (said.trim() || `${basename(child.spawnfile)} was stopped.`);
}

const unusable = (path: string, remedy: string) => (error: NodeJS.ErrnoException) => {
  throw new Refusal('bad_file', `Cannot use ${path} (${error.code}). ${remedy}`);
};

/** One consistent snapshot, in Postgres's custom format. The file appears whole or not at all, and replaces none. */
export async function writeArchive(server: Server, path: string): Promise<void> {
  const draft = `${path}.${process.pid}.partial`;
  const file = await open(draft, 'wx', 0o600).catch(unusable(path, 'Name a file in a folder that you can write to.'));
  try {
    const complaint = await complaintOf(connectTo(server, 'pg_dump', ['--format=custom'], ['ignore', file.fd, 'pipe']));
    if (complaint) throw new Refusal('backup_failed', `No backup was made. ${complaint}`);
    await file.sync();
    await link(draft, path).catch(unusable(path, 'Name a file that does not exist yet.'));
  } finally {
    await file.close();
    await rm(draft);
  }
}

export const openArchive = (path: string): Promise<FileHandle> =>
  open(path).catch(unusable(path, 'Name a file that `countersign backup` wrote.'));

/** Loads an archive between two scripts, in one transaction: after any failure the database is as it was. */
export async function loadArchive(server: Server, file: FileHandle, around: { before: string; after: string }) {
  const reader = spawn(join(server.bin, 'pg_restore'), ['--no-owner', '--no-privileges', '--file=-'], {
    stdio: [file.fd, 'pipe', 'pipe'],
  });
  const loader = connectTo(
    server,
    'psql',
    ['--no-psqlrc', '--quiet', '--set=ON_ERROR_STOP=1'],
    ['pipe', 'ignore', 'pipe'],
  );
  const [read, loaded] = [complaintOf(reader), complaintOf(loader)];
  let unread: string | undefined;
  async function* script() {
    yield `begin; ${around.before}\n`;
    yield* present(reader.stdout, 'standard output');
    unread = await read;
    // Without this line, the end of its input rolls everything back.
    if (!unread) yield `${around.after}\ncommit;\n`;
  }
  const broken = await pipeline(script, present(loader.stdin, 'standard input')).catch((error: Error) => error.message);
  reader.kill();
  const refused = await loaded;
  const complaint = unread ? `The file is not a whole backup: ${unread}` : (refused ?? broken);
  if (complaint) throw new Refusal('restore_failed', `Nothing was restored. ${complaint}`);
}
