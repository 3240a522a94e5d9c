import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runningInstance } from '../../src/runtime/embedded/instance.js';
import type { Fault as WireFault } from '../../src/sandbox/faults.js';
import { proposalWorkflowId, wakeSignal } from '../../src/workflows/names.js';
import type { Case, Random } from './cases.js';
import { POINTS, type Point, SIGNALS } from './points.js';
import { type Rig, unlessFinished } from './rig.js';

export interface Round {
  rig: Rig;
  cases: Case[];
  random: Random;
  /** Sets every case going: by its approval, or by its time. */
  release(): Promise<unknown>;
}

export interface Fault {
  name: string;
  /** A wire fault strikes each proposal by itself. A process fault strikes once, with all of them in flight. */
  strikes: 'each' | 'all';
  play(round: Round): Promise<unknown>;
}

/** Past the heartbeat timeout and the intent's quiet period, so that the other worker has taken over. */
const STALL_MS = 9000;

const onTheWire = (
  name: string,
  kind: WireFault['kind'],
  options: (random: Random) => Partial<WireFault> = () => ({}),
): Fault => ({
  name,
  strikes: 'each',
  async play({ rig, cases, random, release }) {
    for (const { aim } of cases) await rig.meta.inject({ kind, method: 'POST', ...aim, ...options(random) });
    await release();
  },
});

const laggingReads = (name: string, fault?: Fault): Fault => ({
  name,
  strikes: 'each',
  async play(round) {
    await round.rig.meta.configure({ readLagMs: 500 + round.random() * 1000 });
    await (fault ? fault.play(round) : round.release());
  },
});

const revokedToken: Fault = {
  name: 'token revoked, then restored',
  strikes: 'each',
  async play({ rig, random, release }) {
    const releasing = release();
    await sleep(random() * 300);
    await rig.meta.inject({ kind: 'revoked_token', times: 1_000_000 });
    await Promise.all([releasing, sleep(3000)]);
    await rig.meta.clearFaults();
  },
};

const trappedWorker = (point: Point, signal: (typeof SIGNALS)[number]): Fault => ({
  name: `worker ${signal === 'SIGKILL' ? 'killed' : 'stalled'} ${point}`,
  strikes: 'all',
  async play({ rig, release }) {
    const trap = join(rig.traps, `${point}.${signal}`);
    writeFileSync(trap, '');
    const releasing = release();
    for (let waited = 0; !existsSync(`${trap}.sprung`); waited += 20) {
      if (waited > 60_000) throw new Error(`No worker reached the point "${point}"`);
      await sleep(20);
    }
    rmSync(`${trap}.sprung`);
    if (signal === 'SIGSTOP') await sleep(STALL_MS);
    rig.resume();
    await Promise.all([releasing, rig.replaceKilledWorkers()]);
  },
});

const killedServer = (name: string, server: string): Fault => ({
  name,
  strikes: 'all',
  async play({ rig, random, release }) {
    await release();
    await sleep(random() * 200);
    const { pid } = runningInstance(rig.serversDir)?.children[server] ?? {};
    if (!pid) throw new Error(`${server} is not running`);
    process.kill(pid, 'SIGKILL');
  },
});

const onEachWorkflow = (name: string, act: (rig: Rig, workflowId: string) => Promise<unknown>): Fault => ({
  name,
  strikes: 'all',
  async play({ rig, cases, random, release }) {
    await release();
    await Promise.all(
      cases.map(({ proposal }) =>
        sleep(random() * 200).then(() => act(rig, proposalWorkflowId(proposal.actionId)).catch(unlessFinished)),
      ),
    );
  },
});

async function reset({ temporal }: Rig, workflowId: string) {
  const firstTask = async () =>
    (await temporal.workflow.getHandle(workflowId).fetchHistory()).events?.find(
      (event) => event.workflowTaskCompletedEventAttributes,
    );
  for (let tries = 0; tries < 600 && !(await firstTask()); tries++) await sleep(100);
  await temporal.workflowService.resetWorkflowExecution({
    namespace: temporal.options.namespace,
    workflowExecution: { workflowId },
    workflowTaskFinishEventId: (await firstTask())?.eventId,
    requestId: crypto.randomUUID(),
  });
}

export const PERMANENT_REFUSAL = onTheWire('permanent refusal', 'refusal');

export const FAULTS: Fault[] = [
  onTheWire('reply dropped after commit', 'drop_reply'),
  onTheWire('HTML 502 after commit', 'html_502'),
  onTheWire('reply later than the timeout', 'slow_reply', () => ({ delayMs: 4000 })),
  onTheWire('late commit', 'late_commit', (random) => ({ delayMs: 200 + random() * 1300 })),
  onTheWire('request lost before commit', 'drop_request'),
  onTheWire('throttle', 'throttle', (random) => ({ times: 1 + Math.floor(random() * 2) })),
  PERMANENT_REFUSAL,
  laggingReads('reads lag writes'),
  laggingReads('reads lag, and reply dropped', onTheWire('', 'drop_reply')),
  revokedToken,
  ...SIGNALS.flatMap((signal) => POINTS.map((point) => trappedWorker(point, signal))),
  killedServer('Postgres killed and restarted', 'postgres'),
  killedServer('Temporal killed and restarted', 'temporal'),
  onEachWorkflow('workflow reset', reset),
  onEachWorkflow('workflow terminated', ({ temporal }, id) => temporal.workflow.getHandle(id).terminate()),
  onEachWorkflow('two workers, woken needlessly', async ({ temporal }, id) => {
    for (let count = 0; count < 5; count++) await temporal.workflow.getHandle(id).signal(wakeSignal);
  }),
];
