import { setTimeout as sleep } from 'node:timers/promises';
import { present } from '../src/domain/collections.js';
import { MINUTE, SECOND } from '../src/domain/time.js';
import type { Cleanup } from '../src/runtime/cleanup.js';
import { purchases, senderFor } from '../test/signals/sender.js';
import { Agent } from '../test/support/agent.js';
import { Visitor } from '../test/support/visitor.js';
import { percentile, type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const WAITING = 10_000;
const LOAD_MINUTES = 10;

async function switchesIn({ agent, meta, accounts }: Product) {
  return Promise.all(
    accounts.map(async ({ id: accountId, externalId }) => {
      const target = {
        accountId,
        entityType: 'campaign',
        entityId: await meta.idOf(externalId, 'campaigns', 'Retargeting'),
      };
      let turn = 0;
      return {
        /** For a proposal that is then approved. */
        flip: () => agent.propose('campaigns_set_status', { ...target, status: turn++ % 2 ? 'ACTIVE' : 'PAUSED' }),
        /** For one that is left waiting. */
        pause: () => agent.propose('campaigns_pause', target),
      };
    }),
  );
}

/** Needs 3 accounts. */
export async function* backlogRows(product: Product): AsyncGenerator<Row> {
  const { agent, ready, land, residentMegabytes } = product;
  const [measured, ...others] = await switchesIn(product);
  const { flip } = present(measured, 'account');
  const visitor = await Visitor.signIn(ready.signInUrl);
  async function* rowsAt(waiting: number): AsyncGenerator<Row> {
    const proposing: number[] = [];
    const landing = await sample(50, async () => {
      const started = performance.now();
      const proposal = await flip();
      proposing.push(performance.now() - started);
      await sleep(50);
      return land(proposal);
    });
    const state = `${waiting.toLocaleString('en')} waiting`;
    yield { name: `Propose (${state}, ${await residentMegabytes()} MB)`, samples: proposing.slice(-50), goalMs: 50 };
    yield { name: `Approval to \`landed\` (${state})`, samples: landing, goalMs: 100 };
    yield {
      name: `\`actions_recent\` (${state})`,
      samples: await sample(20, () => timed(() => agent.call('actions_recent'))),
    };
    yield {
      name: `The inbox (${state})`,
      samples: await sample(20, () => timed(() => visitor.open(ready.url))),
      goalMs: 100,
    };
  }

  yield* rowsAt(0);
  for (const waiting of [WAITING / 2, WAITING]) {
    for (let made = 0; made < WAITING / 2; made++) await others[made % others.length]?.pause();
    yield* rowsAt(waiting);
  }
}

/** Needs 10 accounts. Any error ends the run. */
export async function* mixedLoadRows(product: Product, cleanup: Cleanup): AsyncGenerator<Row> {
  const { accounts, ready, land, residentMegabytes } = product;
  const switches = await switchesIn(product);
  const reader = await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup);
  const visitor = await Visitor.signIn(ready.signInUrl);
  const send = senderFor(present(ready.sandbox.signal, 'signal'));
  const pick = <T>(items: T[], turn: number) => present(items[turn % items.length], 'item');
  async function sendEvents() {
    const { body } = await send(purchases(20));
    if (body.accepted !== 20) throw new Error(JSON.stringify(body));
  }
  async function openInbox() {
    const { status } = await visitor.open(ready.url);
    if (status !== 200) throw new Error(`The inbox answered ${status}`);
  }
  const kinds: [name: string, pauseMs: number, work: (turn: number) => Promise<unknown>][] = [
    ['A whole lifecycle', 200, async (turn) => land(await pick(switches, turn).flip())],
    [
      '`reporting_overview`',
      100,
      (turn) => reader.call('reporting_overview', { accountIds: [pick(accounts, turn).id] }),
    ],
    ['`findings_review`', 500, () => reader.call('findings_review')],
    ['The inbox', 500, openInbox],
    ['20 events', 100, sendEvents],
    ['Asking for a sync', 10 * SECOND, (turn) => reader.call('meta_sync', { accountId: pick(accounts, turn).id })],
  ];

  const started = performance.now();
  const minute = () => Math.floor((performance.now() - started) / MINUTE);
  async function repeat(pauseMs: number, once: (turn: number) => Promise<number>) {
    const byMinute = Array.from({ length: LOAD_MINUTES }, (): number[] => []);
    for (let turn = 0; minute() < LOAD_MINUTES; turn++, await sleep(pauseMs))
      byMinute[minute()]?.push(await once(turn));
    return byMinute;
  }
  const [memory, ...times] = await Promise.all([
    repeat(SECOND, residentMegabytes),
    ...kinds.map(([, pauseMs, work]) => repeat(pauseMs, (turn) => timed(() => work(turn)))),
  ]);
  for (const [index, [name]] of kinds.entries()) {
    const [early, late] = [times[index]?.[1] ?? [], times[index]?.at(-1) ?? []];
    yield {
      name: `${name}, in the last minute (${percentile(early, 0.5).toFixed(1)} ms in the second)`,
      samples: late,
    };
  }
  const megabytes = memory.map((samples) => percentile(samples, 0.5));
  yield { name: `Memory in MB, in the last minute (by minute: ${megabytes.join(', ')})`, samples: memory.at(-1) ?? [] };
}
