import { readFile } from 'node:fs/promises';
import { isUnderWay } from '../src/domain/changes/status.js';
import type { ProposalSummary } from '../src/mcp/proposal-summary.js';
import type { Cleanup } from '../src/runtime/cleanup.js';
import { runningInstance } from '../src/runtime/embedded/instance.js';
import { Agent, decideByHook } from '../test/support/agent.js';
import { launchServer, runCli } from '../test/support/cli.js';
import { MetaSide } from '../test/support/meta.js';
import { scratchDirectory } from '../test/support/servers.js';
import { timed } from './measure.js';

export type Product = Awaited<ReturnType<typeof startProduct>>;

/** `countersign start` as users run it, with fsync on, against a sandbox in a process of its own. */
export async function startProduct(
  cleanup: Cleanup,
  size: { accounts: number; campaigns: number; ads?: number; google?: string[] },
  env?: Record<string, string>,
) {
  const sizes = [
    `--meta-accounts=${size.accounts}`,
    `--meta-campaigns=${size.campaigns}`,
    `--meta-ads=${size.ads ?? 0}`,
  ];
  const sandbox = await launchServer(['sandbox', ...sizes, ...(size.google ?? ['--google-accounts=0'])], cleanup);
  const dataDir = await scratchDirectory(cleanup);
  const { ready, child } = await launchServer(
    ['start', '--port=0', `--data-dir=${dataDir}`, `--sandbox-url=${sandbox.ready.url}`],
    cleanup,
    { env },
  );
  const agent = await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup);
  const accounts: { id: string; externalId: string; currency: string }[] = (await agent.call('accounts_list')).accounts;

  /** Of the process that holds the API and the worker. Only Linux tells. */
  async function megabytes(measure: string) {
    const status = await readFile(`/proc/${child.pid}/status`, 'utf8').catch(() => '');
    return Math.round(Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(status)?.[1]) / 1024);
  }

  return {
    ready,
    agent,
    accounts,
    meta: new MetaSide(sandbox.ready.url),
    databaseUrl: runningInstance(dataDir)?.environment?.DATABASE_URL,

    /** With a key of its own, as each agent has. */
    async addAgent(name: string) {
      const { stdout } = await runCli(['key', 'create', name, `--data-dir=${dataDir}`, '--json']);
      return Agent.connect(ready.mcpUrl, JSON.parse(stdout).workspaceKey, cleanup);
    },

    peakMegabytes: () => megabytes('VmHWM'),
    residentMegabytes: () => megabytes('VmRSS'),

    /** From sending the approval to an agent seeing `landed`. */
    land: (proposal: ProposalSummary, watcher = agent) =>
      timed(async () => {
        let { status } = (await decideByHook(ready.sandbox.approvalHook, proposal)).body;
        while (isUnderWay(status)) ({ status } = await watcher.status(proposal, 20));
        if (status !== 'landed')
          throw new Error(`It ended ${status}: ${JSON.stringify((await watcher.status(proposal)).reasons)}`);
      }),
  };
}
