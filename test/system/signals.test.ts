import { expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { PATIENTLY } from '../signals/rig.js';
import { purchase, purchases, senderFor } from '../signals/sender.js';
import { Agent } from '../support/agent.js';
import { startApp, testCleanup } from '../support/app.js';
import { launchServer } from '../support/cli.js';
import { MetaSide } from '../support/meta.js';
import { scratchDirectory } from '../support/servers.js';

async function startProduct() {
  const cleanup = testCleanup();
  const dataDir = `--data-dir=${await scratchDirectory(cleanup)}`;
  const { url } = (await launchServer(['sandbox', '--meta-accounts=1', '--google-accounts=0'], cleanup)).ready;
  async function start() {
    const { ready, stop } = await launchServer(['start', '--port=0', dataDir, `--sandbox-url=${url}`], cleanup);
    const agent = await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup);
    return { stop, agent, keys: present(ready.sandbox.signal, 'Signal'), review: () => agent.call('signals_review') };
  }
  return { start, meta: new MetaSide(url) };
}

test('a SIGKILL during intake and delivery loses no acknowledged event', async () => {
  const { start, meta } = await startProduct();
  const first = await start();
  const before = await first.review();
  const received = () => meta.received(before.scope.dataset_id);
  // Meta takes the second batch and keeps its reply back, so the kill falls between a send and its record.
  await meta.inject({ kind: 'slow_reply', path: '/events', skip: 1, delayMs: 600_000 });
  const [acknowledged, unanswered] = [new Set<string>(), [] as unknown[]];
  async function sendUntilKilled(size: number) {
    // The sandbox shows its last 5,000 events, so past 2,000 the same ones are sent again.
    for (let batch = purchases(size); ; batch = acknowledged.size < 2000 ? purchases(size) : batch) {
      const reply = await senderFor(first.keys)(batch).catch(() => undefined);
      if (!reply) return void unanswered.push(...batch);
      expect(reply.status).toBe(200);
      for (const event of batch) acknowledged.add(event.event_id);
    }
  }
  const senders = Promise.all([1, 1, 2, 5].map(sendUntilKilled));
  await expect.poll(async () => (await meta.state()).faults.length, PATIENTLY).toBe(0);
  await first.stop('SIGKILL');
  await senders;

  const second = await start();
  const nothingWaits = () => expect.poll(async () => (await second.review()).deliveries.pending, PATIENTLY).toBe(0);
  await nothingWaits();
  const arrived = new Set((await received()).events.map((event) => event.event_id));
  expect([...acknowledged].filter((id) => !arrived.has(id))).toEqual([]);

  // A sender that got no answer sends again, and each event still counts once.
  expect((await senderFor(second.keys)(unanswered)).status).toBe(200);
  await nothingWaits();
  const { count, duplicates } = await received();
  expect(duplicates).toBeGreaterThan(0);
  expect((await second.review()).events.all_time - before.events.all_time).toBe(count - duplicates);
}, 240_000);

test('an operator sets a Signal up, follows an event, rotates the key and erases a person', async () => {
  const { agent, account, ready, cli } = await startApp();
  const keys = present(ready.sandbox?.signal, 'Signal');
  const signal = (...args: string[]) => cli(['signal', ...args]);
  const review = () => agent.call('signals_review');
  const create = (...args: string[]) => signal('create', `--account=${account.externalId}`, ...args);
  expect((await signal('delete', '--yes')).stdout).toBe('Deleted.\n');
  expect(await create('--hostname=https://events.example.com')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^--hostname: /),
  });

  const made = JSON.parse(
    (await create('--hostname=Events.example.com', '--origin=https://shop.example.com/', '--json')).stdout,
  );
  expect(made).toMatchObject({
    eventsUrl: 'https://events.example.com/v1/events',
    allowedOrigins: ['https://shop.example.com'],
    health: { status: 'waiting' },
  });
  expect(
    (await senderFor({ ...keys, secretKey: made.secretKey })(purchase({ event_id: 'order-1' }))).body.accepted,
  ).toBe(1);
  await expect.poll(async () => (await review()).deliveries.accepted, PATIENTLY).toBe(1);
  expect((await signal('event', 'order-1')).stdout).toMatch(/^Purchase \(observed, server\).* accepted /s);

  const secretKey = (await signal('rotate')).stdout.trim();
  expect((await senderFor({ ...keys, secretKey })(purchase({ event_id: 'order-1' }))).body.duplicates).toBe(1);
  expect((await signal('erase', '--email=Buyer@example.com')).stdout).toBe('1 event erased.\n');
  const { stdout } = await signal('update', '--retention-days=10', '--origin');
  expect(stdout).toMatch(/keeps events for 10 days.*no site yet/s);
  expect(stdout).not.toContain('cs_signal_');
}, 240_000);
