import type { Command } from 'commander';
import { Refusal } from '../../domain/refusal.js';
import { type Auth, createAuth } from '../../services/access/auth.js';
import type { Deps } from '../../services/deps.js';
import { listWorkspaces, type WorkspaceRecord } from '../../store/access/workspaces.js';
import { Cleanup } from '../cleanup.js';
import { runningInstance } from '../embedded/instance.js';
import { PLATFORM_ADDRESSES, type Settings } from '../settings.js';
import { openDeps, type Wiring } from '../wiring.js';
import { dataDirOption, settingsFor } from './options.js';
import { ownServers, publicUrlOf } from './run-commands.js';

/** Whoever can run the CLI beside the server holds its secret, and so may do anything. */
export interface Operator {
  deps: Deps;
  settings: Settings;
  auth: Auth;
  workspace(): Promise<WorkspaceRecord>;
}

export const command = (parent: Command, signature: string, description: string): Command =>
  parent.command(signature).description(description).addOption(dataDirOption());

export const workspaceCommand = (parent: Command, signature: string, description: string): Command =>
  command(parent, signature, description).option(
    '--workspace <name>',
    'needed once there are several besides the sandbox',
  );

/** The instance that holds the data directory, or else the servers that the settings name. */
export function findServers(options: { dataDir?: string }): Promise<Wiring> {
  const dataDir = settingsFor(options).COUNTERSIGN_DATA_DIR;
  const settings = settingsFor(options, runningInstance(dataDir)?.environment);
  const differing = PLATFORM_ADDRESSES.find(
    (name) => process.env[name] && settingsFor(options)[name] !== settings[name],
  );
  if (differing) {
    throw new Refusal(
      'invalid_setting',
      `${differing}: the running server uses ${settings[differing] ?? 'the default'}. Unset it here, or restart the server with it.`,
    );
  }
  const remedy = `No Countersign is running on ${dataDir}. Start it first, give its --data-dir, or set DATABASE_URL and TEMPORAL_ADDRESS.`;
  return ownServers(settings, publicUrlOf(settings), remedy);
}

export async function operate(
  options: { dataDir?: string; workspace?: string },
  work: (operator: Operator) => Promise<void>,
): Promise<void> {
  const wiring = await findServers(options);
  const { settings } = wiring;
  const cleanup = new Cleanup();
  try {
    const deps = await openDeps(wiring, cleanup);
    await work({ deps, settings, auth: createAuth(deps), workspace: () => chooseWorkspace(deps, options.workspace) });
  } finally {
    await cleanup.run();
  }
}

async function chooseWorkspace({ db }: Deps, given: string | undefined): Promise<WorkspaceRecord> {
  const all = await listWorkspaces(db);
  const live = all.filter(({ kind }) => kind === 'live');
  const named = ({ id, name, slug }: WorkspaceRecord) =>
    [id, name.toLowerCase(), slug].includes(given?.toLowerCase() ?? '');
  const [only, ...more] = given === undefined ? (live.length > 0 ? live : all) : all.filter(named);
  if (only && more.length === 0) return only;
  const names = all.map(({ name }) => `"${name}"`).join(', ');
  throw new Refusal(
    'no_workspace',
    names ? `--workspace: name one of ${names}.` : 'There is no workspace yet. Run `countersign workspace create`.',
  );
}

export function printTable(rows: Record<string, unknown>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const cell = (value: unknown) => (value instanceof Date ? value.toISOString() : String(value ?? '-'));
  const lines = [columns, ...rows.map((row) => columns.map((name) => cell(row[name])))];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index]?.length ?? 0)));
  console.log(
    rows.length > 0
      ? lines
          .map((line) =>
            line
              .map((text, index) => text.padEnd(widths[index] ?? 0))
              .join('  ')
              .trimEnd(),
          )
          .join('\n')
      : 'None.',
  );
}
