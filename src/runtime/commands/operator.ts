import { Refusal } from '../../domain/refusal.js';
import { type Auth, createAuth } from '../../services/access/auth.js';
import type { Deps } from '../../services/deps.js';
import { listWorkspaces, type WorkspaceRecord } from '../../store/access/workspaces.js';
import { Cleanup } from '../cleanup.js';
import type { Settings } from '../settings.js';
import { openDeps } from '../wiring.js';
import { findServers } from './servers.js';

/** Whoever can run the CLI beside the server holds its secret, and so may do anything. */
export interface Operator {
  deps: Deps;
  settings: Settings;
  auth: Auth;
  workspace(): Promise<WorkspaceRecord>;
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
