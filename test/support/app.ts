import { randomUUID } from 'node:crypto';
import { inject, onTestFinished } from 'vitest';
import { type Role, SCOPES, type Scope } from '../../src/domain/access/principal.js';
import type { PolicySettings } from '../../src/domain/changes/policy/settings.js';
import { present } from '../../src/domain/collections.js';
import { together } from '../../src/domain/promises.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import { createGuardedFetch } from '../../src/providers/guarded-fetch.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { openHttpServer } from '../../src/runtime/http-server.js';
import { serveApi } from '../../src/runtime/serve.js';
import { readSettings } from '../../src/runtime/settings.js';
import { openDeps, temporalConfig } from '../../src/runtime/wiring.js';
import { type SandboxOptions, startSandbox } from '../../src/sandbox/server.js';
import { createAuth, issueSignInLink } from '../../src/services/access/auth.js';
import { issueCredential, issueHook } from '../../src/services/access/credentials.js';
import { requireMember, SANDBOX_OWNER, setMember } from '../../src/services/access/people.js';
import { editPolicy } from '../../src/services/changes/edit-policy.js';
import type { Deps } from '../../src/services/deps.js';
import { syncAndWait } from '../../src/services/reporting/sync-and-wait.js';
import { listAccounts } from '../../src/store/access/accounts.js';
import { listWorkspaces } from '../../src/store/access/workspaces.js';
import { listConnectedSources } from '../../src/store/sources/sources.js';
import {
  automationWorkflowId,
  batchWorkflowId,
  channelWorkflowId,
  observationWorkflowId,
  proposalWorkflowId,
  sourceWorkflowId,
  syncWorkflowId,
} from '../../src/workflows/names.js';
import { Agent, decideByHook, type Target } from './agent.js';
import { runCli } from './cli.js';
import { defaultBackEnd, TestClock, type TimeBackEnd, untilQuietHour } from './clock.js';
import { DriveSide } from './drive.js';
import { MetaSide } from './meta.js';
import { resultDaysOfThisTest } from './result-days.js';
import { createDatabase, MIGRATED, machineEnvironment, scratchDirectory } from './servers.js';
import { Visitor } from './visitor.js';
import { TestWorker } from './worker.js';

export interface AppOptions {
  sandbox?: SandboxOptions;
  /** The stores, billing and analytics that the workspace starts with. By default, none. */
  sources?: string[];
  env?: Record<string, string>;
  /** Another name for the loopback address. */
  hostName?: 'localhost';
  backEnd?: (cleanup: Cleanup) => Promise<TimeBackEnd>;
  /** Starts the clock at the machine's time, for a test of what keeps that: Schedules, OAuth, another process. */
  realTime?: boolean;
}

export type App = Awaited<ReturnType<typeof startApp>>;

/** What is added to it is stopped when the current test ends. */
export function testCleanup(): Cleanup {
  const cleanup = new Cleanup();
  onTestFinished(() => cleanup.run());
  return cleanup;
}

async function workflowIdsOf({ db }: Deps): Promise<string[]> {
  const [proposals, syncs, batches] = await Promise.all([
    db.selectFrom('proposals').select('id').execute(),
    db.selectFrom('syncJobs').select('id').where('dueAt', 'is not', null).execute(),
    db.selectFrom('launcherBatches').select('id').where('dueAt', 'is not', null).execute(),
  ]);
  return [
    ...proposals.flatMap(({ id }) => [proposalWorkflowId(id), observationWorkflowId(id)]),
    ...(await listConnectedSources(db)).map(({ id }) => sourceWorkflowId(id)),
    ...(await db.selectFrom('channels').select('id').execute()).map(({ id }) => channelWorkflowId(id)),
    ...syncs.map(({ id }) => syncWorkflowId(id)),
    ...batches.map(({ id }) => batchWorkflowId(id)),
    ...(await db.selectFrom('automationRuns').select('id').where('dueAt', 'is not', null).execute()).map(({ id }) =>
      automationWorkflowId(id),
    ),
  ];
}

/** The product, on a database, a worker, a sandbox and a clock of its own. */
export async function startApp(options: AppOptions = {}, cleanup = testCleanup()) {
  const [backEnd, databaseUrl, dataDir] = await together(
    (options.backEnd ?? defaultBackEnd)(cleanup),
    createDatabase(inject('servers').databaseUrl, cleanup, MIGRATED),
    scratchDirectory(cleanup),
  );
  const clock: TestClock = new TestClock(backEnd, () => workflowIdsOf(deps), options.realTime ? 0 : untilQuietHour());
  const sandbox = await startSandbox({
    metaAccounts: 1,
    googleAccounts: 0,
    resultDays: resultDaysOfThisTest(),
    ...options.sandbox,
    clock,
  });
  cleanup.add(sandbox.close);
  const worker = TestWorker.take(backEnd);
  const environment = {
    ...machineEnvironment(),
    COUNTERSIGN_DATA_DIR: dataDir,
    COUNTERSIGN_META_URL: `${sandbox.url}/meta`,
    COUNTERSIGN_RATE_LIMIT_SCALE: '1000',
    COUNTERSIGN_LOG_LEVEL: 'error',
    TEMPORAL_TASK_QUEUE: worker.taskQueue,
    ...options.env,
  };
  const settings = readSettings(environment);
  const server = await openHttpServer(settings, 0, cleanup);
  const wiring = {
    settings,
    publicUrl: server.url.replace('127.0.0.1', options.hostName ?? '127.0.0.1'),
    databaseUrl,
    temporal: temporalConfig(backEnd.address, true),
    clock,
    // No name resolves and no address is allowed, so no test can reach outside by mistake.
    fetchPublic: createGuardedFetch({ resolve: async () => [], isAllowed: () => false }),
  };
  const deps: Deps = await openDeps(wiring, cleanup);
  cleanup.add(() => worker.release());
  const runWorker = () => worker.run(deps, wiring);
  const [, ready] = await together(
    runWorker(),
    serveApi(deps, server, { url: sandbox.url, isUnchanged: true, sources: options.sources ?? [] }),
  );

  const { workspaceKey, approvalHook: hook } = present(ready.sandbox, 'sandbox');
  const workspace = present((await listWorkspaces(deps.db))[0], 'workspace');
  const accounts = await listAccounts(deps.db, workspace.id);
  const account = present(accounts[0], 'account');
  const agent = await Agent.connect(ready.mcpUrl, workspaceKey, cleanup);
  const meta = new MetaSide(sandbox.url);
  const auth = createAuth(deps);
  const signIn = async (email = SANDBOX_OWNER) => Visitor.signIn(await issueSignInLink(auth, email));
  const finder =
    (entityType: Target['entityType'], edge: 'campaigns' | 'adsets' | 'ads') =>
    async (name: string, within = account): Promise<Target> => ({
      accountId: within.id,
      entityType,
      entityId: await meta.idOf(within.externalId, edge, name),
    });

  return {
    ...{
      deps,
      auth,
      settings,
      ready,
      clock,
      cleanup,
      workspace,
      accounts,
      account,
      agent,
      hook,
      meta,
      signIn,
      runWorker,
    },
    drive: new DriveSide(sandbox.url),
    temporal: backEnd.client,
    /** The built command, as an operator runs it beside this app. */
    cli: (args: string[], env: Record<string, string> = {}) =>
      runCli(args, { env: { ...environment, DATABASE_URL: databaseUrl, TEMPORAL_ADDRESS: backEnd.address, ...env } }),
    closeSandbox: sandbox.close,
    stopWorker: () => worker.stop(),
    campaign: finder('campaign', 'campaigns'),
    adSet: finder('ad_group', 'adsets'),
    ad: finder('ad', 'ads'),
    decide: (proposal: ProposalSummary, extra?: object) => decideByHook(hook, proposal, extra),
    sync: () => syncAndWait(deps, accounts, 60_000),
    setPolicy: (values: Partial<PolicySettings>, accountId?: string) =>
      editPolicy(deps, { workspaceId: workspace.id, accountId, values, actor: 'operator' }),

    /** Approves, and returns the proposal once it has come to rest. */
    async approve(proposal: ProposalSummary | Promise<ProposalSummary>, extra?: object): Promise<ProposalSummary> {
      const { status, body } = await decideByHook(hook, await proposal, extra);
      if (status !== 200) throw new Error(`${status} ${body.message}`);
      return agent.finished(await proposal);
    },

    /** Another person, with an agent and a hook of their own. */
    async addMember(
      role: Role,
      {
        scopes = SCOPES,
        within = workspace,
        accountIds = null,
      }: { scopes?: readonly Scope[]; within?: typeof workspace; accountIds?: string[] | null } = {},
    ) {
      const email = `${role}-${randomUUID()}@example.com`;
      await setMember(deps, auth, within, email, { role, accountIds });
      const grant = {
        workspaceId: within.id,
        userId: (await requireMember(deps, within, email)).userId,
        name: `${role} client`,
      };
      const key = await issueCredential(deps, { ...grant, kind: 'workspace_key', scopes });
      return {
        email,
        keyId: key.id,
        key: key.token,
        agent: await Agent.connect(ready.mcpUrl, key.token, cleanup),
        hook: await issueHook(deps, grant),
        setRole: (next: Role | null, nextAccountIds = accountIds) =>
          setMember(deps, auth, within, email, next && { role: next, accountIds: nextAccountIds }),
      };
    },
  };
}
