import { createApp } from '../api/app.js';
import { together } from '../domain/promises.js';
import { Refusal } from '../domain/refusal.js';
import { HOUR, later, MINUTE } from '../domain/time.js';
import { PlatformError } from '../providers/platform-error.js';
import { type Auth, createAuth, issueSignInLink } from '../services/access/auth.js';
import { SANDBOX_OWNER } from '../services/access/people.js';
import { ensureSandboxWorkspace } from '../services/access/sandbox-workspace.js';
import type { Deps } from '../services/deps.js';
import { syncAndWait } from '../services/reporting/sync-and-wait.js';
import { ensureSandboxSignal } from '../services/signals/sandbox-signal.js';
import { ensureSandboxSources } from '../services/sources/sandbox-sources.js';
import { updateAccounts } from '../store/access/accounts.js';
import { saveSimulator } from '../store/channels/channels.js';
import { oneAtATime } from '../store/database.js';
import type { Ready } from './banner.js';
import type { HttpServer } from './http-server.js';

export interface SandboxLink {
  url: string;
  /** Whether it is known to hold what it held at the last start. If not, its whole history is read afresh. */
  isUnchanged: boolean;
  /** The synced sources to connect. By default, all. */
  sources?: string[];
}

/** Serves the API, and sets up the Sandbox workspace if there are simulators for it. */
export async function serveApi(deps: Deps, server: HttpServer, sandbox: SandboxLink | undefined): Promise<Ready> {
  const auth = createAuth(deps);
  server.serve(createApp(deps, auth).callback());
  const addresses = { url: server.url, mcpUrl: `${server.url}/mcp` };
  if (!sandbox) return { ...addresses, signInUrl: `${server.url}/sign-in` };

  // Several APIs may start at once on a database that has no Sandbox workspace yet.
  const ready = await oneAtATime(deps.db, 'sandbox workspace', () => setUpSandbox(deps, auth, sandbox));
  return { ...addresses, signInUrl: await issueSignInLink(auth, SANDBOX_OWNER), sandbox: ready };
}

async function setUpSandbox(deps: Deps, auth: Auth, sandbox: SandboxLink): Promise<Ready['sandbox']> {
  const { workspace, accounts, workspaceKey, accountToken, approvalHook } = await ensureSandboxWorkspace(
    deps,
    auth,
    sandbox.url,
  ).catch((error) => {
    throw error instanceof PlatformError
      ? new Refusal(
          'no_sandbox',
          `No sandbox answers at ${sandbox.url}. Start it, or correct --sandbox-url. ${error.message}`,
        )
      : error;
  });
  await saveSimulator(deps.db, workspace.id, sandbox.url);
  if (!sandbox.isUnchanged)
    await updateAccounts(
      deps.db,
      accounts.map(({ id }) => id),
      { coveredFrom: null, coveredTo: null },
    );
  const isStale = ({ syncedAt }: (typeof accounts)[number]) =>
    !sandbox.isUnchanged || !syncedAt || later(syncedAt, HOUR) < deps.clock.now();
  const first = accounts.find(({ platform }) => platform === 'meta');
  const [signal, jobs] = await together(
    first &&
      ensureSandboxSignal(deps, first).catch(
        (err) => void deps.log.warn({ err }, "The sandbox's Signal is not ready."),
      ),
    syncAndWait(deps, accounts.filter(isStale), 5 * MINUTE),
    ensureSandboxSources(deps, workspace, sandbox),
  );
  for (const job of jobs)
    if (job.status !== 'succeeded')
      deps.log.warn({ accountId: job.accountId }, `A sandbox account is not synced yet. ${job.detail ?? ''}`);
  return { url: sandbox.url, workspaceKey, accountToken, approvalHook, signal };
}
