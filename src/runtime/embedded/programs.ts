import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { Refusal } from '../../domain/refusal.js';
import type { Settings } from '../settings.js';

export const run = promisify(execFile);
export const isRoot = process.getuid?.() === 0;

export const OLDEST_POSTGRES = 14;

/** Root's home is closed to the user that Postgres runs as. */
const CACHE = isRoot
  ? '/var/cache/countersign'
  : join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'countersign');

const entriesIn = (directory: string, prefix = '') =>
  existsSync(directory)
    ? readdirSync(directory)
        .filter((name) => name.startsWith(prefix))
        .sort()
        .reverse()
        .map((name) => join(directory, name))
    : [];

/** Returns the `bin` folder, or nothing where there is no micromamba. */
async function installFromCondaForge(folder: string, spec: string): Promise<string | undefined> {
  const micromamba = await which('micromamba', { nothrow: true });
  if (!micromamba) return undefined;
  console.error(`Installing ${spec} from conda-forge. This happens once.`);
  mkdirSync(CACHE, { recursive: true });
  const prefix = join(CACHE, folder);
  await run(micromamba, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    spec,
  ]).catch((error) => {
    throw new Refusal(
      'install_failed',
      `micromamba could not install ${spec}. Install it yourself, and put it on PATH.\n${error.stderr}`,
    );
  });
  return join(prefix, 'bin');
}

function requireSetting(name: string, path: string, program: string): string {
  if (existsSync(program)) return path;
  throw new Refusal('invalid_setting', `${name}: there is no ${program}. Correct the setting, or unset it.`);
}

async function majorOf(program: string): Promise<number> {
  const { stdout } = await run(program, ['--version']).catch(() => ({ stdout: '' }));
  return Number(/\) (\d+)/.exec(stdout)?.[1] ?? 0);
}

/** The first folder on this machine that holds both programs, of the given major version or else of any that will do. */
async function findOnMachine(
  [program, companion]: [string, string],
  major: number | undefined,
): Promise<string | undefined> {
  const onPath = ((await which(program, { all: true, nothrow: true })) ?? []).map((path) =>
    dirname(realpathSync(path)),
  );
  const packaged = [
    ...entriesIn('/usr/lib/postgresql'),
    ...['/opt/homebrew/opt', '/usr/local/opt', CACHE].flatMap((directory) => entriesIn(directory, 'postgresql')),
  ].map((prefix) => join(prefix, 'bin'));
  for (const bin of [...onPath, ...packaged]) {
    if (![program, companion].every((name) => existsSync(join(bin, name)))) continue;
    const found = await majorOf(join(bin, program));
    if (major ? found === major : found >= OLDEST_POSTGRES) return bin;
  }
  return undefined;
}

const installPostgres = (major: number | undefined) =>
  installFromCondaForge(`postgresql${major ?? ''}`, major ? `postgresql=${major}` : 'postgresql');

/** The folder with `pg_dump`, `pg_restore` and `psql`. Those of another major version may not suit the server. */
export async function findPostgresClient(settings: Settings, major: number): Promise<string> {
  const bin =
    settings.COUNTERSIGN_POSTGRES_BIN ??
    (await findOnMachine(['pg_dump', 'psql'], major)) ??
    (await installPostgres(major));
  if (bin) return requireSetting('COUNTERSIGN_POSTGRES_BIN', bin, join(bin, 'pg_dump'));
  throw new Refusal(
    'no_postgres',
    `This needs the client programs of Postgres ${major}. Install postgresql-client-${major}, or name their folder in COUNTERSIGN_POSTGRES_BIN.`,
  );
}

/** The folder with `postgres` and `initdb`. A cluster can only be opened by the `major` that made it. */
export async function findPostgres(settings: Settings, major: number | undefined): Promise<string> {
  const chosen = settings.COUNTERSIGN_POSTGRES_BIN;
  if (chosen) return requireSetting('COUNTERSIGN_POSTGRES_BIN', chosen, join(chosen, 'postgres'));

  const onMachine = () => findOnMachine(['postgres', 'initdb'], major);
  const bin =
    (await onMachine()) ?? (await installPostgres(major)) ?? ((await offerSystemInstall(major)) && (await onMachine()));
  if (bin) return bin;
  const need = major
    ? `This data directory was made by Postgres ${major}, which is not installed.`
    : `Postgres ${OLDEST_POSTGRES} or later is not installed.`;
  throw new Refusal(
    'no_postgres',
    `${need} Install it (apt-get install postgresql, or brew install postgresql), or set DATABASE_URL.`,
  );
}

async function offerSystemInstall(major: number | undefined): Promise<boolean> {
  const apt = `${isRoot ? '' : 'sudo '}apt-get install -y postgresql${major ? `-${major}` : ''}`;
  const command =
    (which.sync('apt-get', { nothrow: true }) && apt) ||
    (which.sync('brew', { nothrow: true }) && `brew install postgresql@${major ?? 17}`);
  if (!command || !process.stdin.isTTY) return false;
  const { default: confirm } = await import('@inquirer/confirm');
  const agreed = await confirm(
    { message: `Countersign needs Postgres. Run "${command}"?`, default: false },
    { output: process.stderr },
  );
  return agreed && spawnSync(command, { shell: true, stdio: [0, 2, 2] }).status === 0;
}

/** The path of the `temporal` command. */
export async function findTemporal(settings: Settings): Promise<string> {
  const chosen = settings.COUNTERSIGN_TEMPORAL_BIN;
  if (chosen) return requireSetting('COUNTERSIGN_TEMPORAL_BIN', chosen, chosen);
  const downloaded = () => entriesIn(CACHE, 'temporal-sdk-').find((path) => !path.endsWith('.downloading'));
  const known = [
    '/opt/homebrew/bin/temporal',
    join(homedir(), '.temporalio/bin/temporal'),
    join(CACHE, 'temporalio-cli/bin/temporal'),
  ];
  const present =
    (await which('temporal', { nothrow: true })) ?? known.find((path) => existsSync(path)) ?? downloaded();
  if (present) return present;
  const bin = await installFromCondaForge('temporalio-cli', 'temporalio-cli');
  if (bin) return join(bin, 'temporal');

  // The SDK downloads its server only on the way to running it.
  console.error('Downloading the Temporal server. This happens once.');
  mkdirSync(CACHE, { recursive: true });
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const problem = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'cached-download', downloadDir: CACHE } },
  }).then(
    (environment) => environment.teardown(),
    (error: Error) => error.message,
  );
  const path = downloaded();
  if (path) return path;
  throw new Refusal(
    'no_temporal',
    `The Temporal server could not be downloaded (${problem}). Put the temporal command on PATH, or set TEMPORAL_ADDRESS.`,
  );
}
