import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { findTemporal } from '../../src/runtime/embedded/programs.js';
import { TUNING } from '../../src/runtime/embedded/temporal.js';
import { readSettings } from '../../src/runtime/settings.js';
import { machineEnvironment, scratchDirectory } from '../../test/support/servers.js';
import { type Row, sample, timed } from '../measure.js';
import { type Product, startProduct } from '../product.js';
import { approveSignal, type textbookWorkflow } from './textbook-workflow.js';

const RUNS = 50;
const AT_ONCE = 20;
const IN_A_LANE = 10;

/** One side of the comparison. A lane is one caller's, and has its own key and entity. */
interface Contender {
  /** Returns once it awaits approval, with what approves it and waits for its end. */
  propose(lane: number): Promise<() => Promise<unknown>>;
}

/** With its store in a file, as ours has. */
async function startTemporalServer(extraArgs: string[], cleanup: Cleanup) {
  const path = await findTemporal(readSettings(machineEnvironment()));
  const dbFilename = join(await scratchDirectory(cleanup), 'temporal.db');
  const server = {
    executable: { type: 'existing-path' as const, path },
    dbFilename,
    extraArgs,
    log: { format: 'json', level: 'never' },
  };
  const environment = await TestWorkflowEnvironment.createLocal({ server });
  cleanup.add(() => environment.teardown());
  return environment;
}

/** Its worker shares the caller's process, so it hears of "awaiting" at no cost. */
async function textbook({ client, nativeConnection }: TestWorkflowEnvironment, cleanup: Cleanup): Promise<Contender> {
  const steps = new EventEmitter().setMaxListeners(AT_ONCE);
  const taskQueue = 'textbook';
  const worker = await Worker.create({
    connection: nativeConnection,
    taskQueue,
    workflowsPath: fileURLToPath(new URL('textbook-workflow.ts', import.meta.url)),
    activities: { step: async (name: string, workflowId: string) => void steps.emit(`${name} ${workflowId}`) },
  });
  const running = worker.run();
  cleanup.add(() => {
    worker.shutdown();
    return running;
  });
  return {
    async propose() {
      const workflowId = randomUUID();
      const [handle] = await Promise.all([
        client.workflow.start<typeof textbookWorkflow>('textbookWorkflow', { workflowId, taskQueue }),
        once(steps, `await approval ${workflowId}`),
      ]);
      return () => handle.signal(approveSignal).then(() => handle.result());
    },
  };
}

/** Through MCP and the hook, with policy, Postgres, the audit trail and the calls to the sandbox. */
async function ours({ addAgent, meta, accounts, land }: Product): Promise<Contender> {
  const lanes = await Promise.all(
    accounts.map(async ({ id, externalId }) => ({
      agent: await addAgent(externalId),
      target: {
        accountId: id,
        entityType: 'campaign',
        entityId: await meta.idOf(externalId, 'campaigns', 'Retargeting'),
      },
      turn: 0,
    })),
  );
  return {
    async propose(index) {
      const lane = present(lanes[index], 'lane');
      const status = lane.turn++ % 2 ? 'ACTIVE' : 'PAUSED';
      const proposal = await lane.agent.propose('campaigns_set_status', { ...lane.target, status });
      return () => land(proposal, lane.agent);
    },
  };
}

async function measure({ propose }: Contender) {
  const proposing: number[] = [];
  const landing = await sample(RUNS, async () => {
    await sleep(50);
    const started = performance.now();
    const approve = await propose(0);
    proposing.push(performance.now() - started);
    await sleep(50);
    return timed(approve);
  });
  async function runLane(_: unknown, lane: number) {
    for (let done = 0; done < IN_A_LANE; done++) await (await propose(lane))();
  }
  const burst = () => timed(() => Promise.all(Array.from({ length: AT_ONCE }, runLane)));
  return { proposing: proposing.slice(-RUNS), landing, bursts: await sample(3, burst) };
}

async function measureAlone(start: (cleanup: Cleanup) => Promise<Contender>, outer: Cleanup) {
  const cleanup = new Cleanup();
  outer.add(() => cleanup.run());
  return measure(await start(cleanup)).finally(() => cleanup.run());
}

/** Each side on each server, one at a time. The goals are for ours as shipped against the textbook on a stock server. */
export async function* textbookRows(outer: Cleanup): AsyncGenerator<Row> {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const size = { accounts: AT_ONCE, campaigns: 0 };
  const textbookWith = (flags: string[]) =>
    measureAlone(async (cleanup) => textbook(await startTemporalServer(flags, cleanup), cleanup), outer);
  const oursTuned = await measureAlone(async (cleanup) => ours(await startProduct(cleanup, size)), outer);
  const [theirsStock, theirsTuned] = [await textbookWith([]), await textbookWith(TUNING)];
  const oursStock = await measureAlone(async (cleanup) => {
    const { address } = await startTemporalServer([], cleanup);
    return ours(await startProduct(cleanup, size, { TEMPORAL_ADDRESS: address }));
  }, outer);

  const pairs = [
    ['ours as shipped, its server stock', oursTuned, theirsStock],
    ['both with our server flags', oursTuned, theirsTuned],
    ['both on a stock server', oursStock, theirsStock],
  ] as const;
  const works = [
    ['proposing', 'Propose', 5],
    ['landing', 'Approval to landed', 5],
    ['bursts', `${AT_ONCE * IN_A_LANE} whole lifecycles from ${AT_ONCE} callers`, 2],
  ] as const;
  for (const [index, [setting, own, other]] of pairs.entries())
    for (const [work, name, goal] of works)
      yield {
        name: `${name} (${setting})`,
        samples: own[work],
        rival: { samples: other[work], goalTimes: index === 0 ? goal : undefined },
      };
}
