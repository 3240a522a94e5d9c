import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client, Connection, WorkflowNotFoundError } from '@temporalio/client';
import { build } from 'esbuild';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { proposalWorkflowId, wakeSignal } from '../../src/workflows/names.js';
import { Agent, decideByHook } from '../support/agent.js';
import { CLI, launchCli, launchServer } from '../support/cli.js';
import { GoogleSide } from '../support/google.js';
import { MetaSide } from '../support/meta.js';
import { scratchDirectory, startServers } from '../support/servers.js';
import { SharedClock } from './shared-clock.js';

/** Shorter than the defaults, so that a run takes minutes. The order of events that they force is the same. */
const TIMING = {
  COUNTERSIGN_SEND_WINDOW_SECONDS: '2',
  COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS: '3',
  COUNTERSIGN_SETTLE_SECONDS: '2',
  COUNTERSIGN_SEARCH_SECONDS: '6',
};

export type Rig = Awaited<ReturnType<typeof startRig>>;

export interface Account {
  id: string;
  externalId: string;
  platform: string;
  currency: string;
}

/** The API itself fails while Postgres is away, and a user would try again. */
export async function persistently<T>(call: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (tries === 120) throw error;
      await sleep(500);
    }
  }
}

/** A workflow that has just finished can no longer be signalled or terminated. */
export function unlessFinished(error: unknown): void {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Workers start dozens of times, and tsx would pass every module of theirs through its hooks. Built where its imports resolve. */
async function buildTrappedCli(cleanup: Cleanup): Promise<string> {
  const outfile = pathOf(`../../node_modules/.cache/trapped-cli-${randomUUID()}.mjs`);
  await build({
    entryPoints: [pathOf('trapped-cli.ts')],
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  });
  cleanup.add(() => rm(outfile));
  return outfile;
}

/** Real processes against the sandbox: Postgres, Temporal, the API, and two workers that restart when killed. */
export async function startRig(accounts: { meta: number; google: number }, cleanup: Cleanup) {
  const servers = await startServers(cleanup);
  const traps = await scratchDirectory(cleanup);
  const env = {
    ...TIMING,
    DATABASE_URL: servers.databaseUrl,
    TEMPORAL_ADDRESS: servers.temporalAddress,
    COUNTERSIGN_DATA_DIR: await scratchDirectory(cleanup),
    FAULT_CLI: CLI,
    FAULT_TRAPS: traps,
  };
  const clock = new SharedClock(traps);
  const sandbox = await startSandbox({ metaAccounts: accounts.meta, googleAccounts: accounts.google, clock });
  cleanup.add(sandbox.close);
  const program = [await buildTrappedCli(cleanup)];
  const launchWorker = () => launchCli(['worker'], cleanup, { env, program });
  const workers = [await launchWorker(), await launchWorker()];
  const { ready } = await launchServer(['api', '--port=0', `--sandbox-url=${sandbox.url}`], cleanup, { env, program });
  const agent = await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup);
  const connection = await Connection.connect({ address: servers.temporalAddress });
  cleanup.add(() => connection.close());
  const temporal = new Client({ connection });
  const hook = ready.sandbox.approvalHook;
  const resume = () => workers.map(({ child }) => child.kill('SIGCONT'));
  cleanup.add(resume);

  return {
    ...{ agent, traps, env, resume, clock, temporal, hook },
    serversDir: servers.dataDir,
    signInUrl: ready.signInUrl,
    killWorkers: () => Promise.all(workers.map(({ stop }) => stop('SIGKILL'))),
    meta: new MetaSide(sandbox.url),
    google: new GoogleSide(sandbox.url),
    accounts: (await agent.call('accounts_list')).accounts as Account[],

    approve: (proposal: { actionId: string; planHash: string }) =>
      persistently(async () => {
        const { status, body } = await decideByHook(hook, proposal);
        if (status !== 200) throw new Error(`${status} ${body.message}`);
      }),

    /** In place of its timer, which a skip of the clock does not move. */
    wake: ({ actionId }: { actionId: string }) =>
      persistently(() =>
        temporal.workflow.getHandle(proposalWorkflowId(actionId)).signal(wakeSignal).catch(unlessFinished),
      ),

    async replaceKilledWorkers() {
      await sleep(100);
      for (const [index, { child }] of workers.entries()) if (child.signalCode) workers[index] = await launchWorker();
    },
  };
}
