import { expect, test } from 'vitest';
import { withoutQuotesOf } from '../../src/domain/signals/stray-identity.js';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { PlatformError } from '../../src/providers/platform-error.js';
import type { Fault } from '../../src/sandbox/faults.js';
import { deliverEvents } from '../../src/services/signals/deliver.js';
import { erasePerson } from '../../src/services/signals/erasure.js';
import { applyRetention } from '../../src/services/signals/retention.js';
import { requireSignal, setSignalStatus } from '../../src/services/signals/setup.js';
import { verifyIngestion } from '../../src/services/signals/verify.js';
import { deliveryWorkflowId } from '../../src/workflows/names.js';
import { tablesHolding } from '../sources/rig.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';
import { PATIENTLY, startWithNewSignal } from './rig.js';
import { digest, purchase, purchases } from './sender.js';

const idsOf = (events: Json[]) => events.map((event) => event.event_id).sort();
const codesOf = (health: Json) => health.diagnostics.map(({ code }: Json) => code);

test('observed events reach the dataset in batches, and leave nothing unhashed behind, in Postgres or Temporal', async () => {
  const rig = await startWithNewSignal({ backEnd: devServer });
  const { deps, send, meta, signal, temporal } = rig;
  const quotas = () => deps.db.selectFrom('platformQuotas').selectAll().orderBy('key').execute();
  const quotasBefore = await quotas();
  const events = purchases(2500);
  await rig.stopWorker();
  for (const start of [0, 1000, 2000]) await send(events.slice(start, start + 1000));
  await send([purchase({ test: true }), purchase({ modeled: true })]);
  await send({ data: purchases(2), test_event_code: 'TEST1' });
  expect([await verifyIngestion(deps, signal), await verifyIngestion(deps, signal)]).toEqual(
    [false, true].map((duplicate) => ({ event_id: 'signal_verification', duplicate })),
  );
  expect((await rig.review()).deliveries).toMatchObject({ pending: 2500, acceptance_rate_percent: null });
  await rig.runWorker();
  await rig.delivered();

  const received = await meta.received(signal.datasetId);
  expect(idsOf(received.events)).toEqual(idsOf(events));
  const { consent: _, ...first } = events[0];
  expect(received.events.find(({ event_id }) => event_id === first.event_id)).toEqual({
    ...first,
    action_source: 'website',
    event_time: expect.any(Number),
    user_data: { ...first.user_data, em: [digest('buyer@example.com')] },
  });
  const requests = await deps.db.selectFrom('deliveryLedger').selectAll().execute();
  expect(requests.map(({ positions }) => positions.length).sort()).toEqual([1000, 1000, 500]);
  expect(await rig.review()).toMatchObject({
    status: 'healthy',
    events: { last_24h: 2500, last_7d: 2500, all_time: 2500, test_last_24h: 3, modeled_last_24h: 2 },
    deliveries: { accepted: 2500, failed: 0, pending: 0, total: 2500, acceptance_rate_percent: 100 },
  });
  expect(await quotas()).toEqual(quotasBefore);
  expect(JSON.stringify([await rig.ledger(), requests])).not.toMatch(/203\.0\.113|Browser\/|example\.com/);

  const workflow = temporal.workflow.getHandle(deliveryWorkflowId(signal.id));
  await workflow.result();
  const payloads = [...JSON.stringify(await workflow.fetchHistory()).matchAll(/"data":"([^"]+)"/g)]
    .map(([, data]) => Buffer.from(data ?? '', 'base64').toString())
    .join();
  expect(payloads).toContain(signal.id);
  expect(payloads).not.toMatch(/203\.0\.113|Browser|example|Purchase|[0-9a-f]{64}/);
});

test('the events for which Meta refuses a batch fail alone, with its reason', async () => {
  const { send, meta, signal, review, delivered } = await startWithNewSignal();
  const events = purchases(200);
  const tooBroad = { user_data: { country: 'de', client_user_agent: 'Browser/1.0' } };
  await send(events.toSpliced(137, 0, purchase(tooBroad)).toSpliced(3, 0, purchase(tooBroad)));
  await delivered();

  expect(idsOf((await meta.received(signal.datasetId)).events)).toEqual(idsOf(events));
  expect(await review()).toMatchObject({
    status: 'warning',
    summary: expect.stringMatching(/^2 events .* too broad to match\. \(code 100\/2804050, trace \S+\)/),
    deliveries: { accepted: 200, failed: 2, pending: 0, total: 202, acceptance_rate_percent: 99 },
  });
});

test("a failure that is no event's fault holds every event, and each is counted once when it goes", async () => {
  const { deps, send, meta, signal, review, skip, clock, stopWorker } = await startWithNewSignal();
  async function statusAfterTheWait() {
    const { retryAt } = await requireSignal(deps, signal.workspaceId);
    if (retryAt && retryAt > deps.clock.now()) await skip(11 * MINUTE);
    return (await review()).status;
  }
  let sent = 0;
  async function failAndRecover(kind: Fault['kind'], deliver?: () => Promise<unknown>) {
    await meta.inject({ kind, path: '/events', times: 1000 });
    sent += (await send(purchases(5))).body.accepted;
    await deliver?.();
    await expect.poll(async () => codesOf(await review()), PATIENTLY).toContain('delivery_failing');
    expect((await review()).deliveries).toMatchObject({ accepted: sent - 5, failed: 0, pending: 5 });
    await meta.clearFaults();
    await deliver?.();
    await expect.poll(statusAfterTheWait, PATIENTLY).toBe('healthy');
  }
  await failAndRecover('transient');
  // The workflow lingers after each delivery, so the other kinds are tried without it.
  await stopWorker();
  for (const kind of ['throttle', 'revoked_token', 'refusal', 'drop_request', 'false_success', 'drop_reply'] as const)
    await failAndRecover(kind, () => {
      clock.advanceWithoutTimers(11 * MINUTE);
      return deliverEvents(deps, signal.id, new AbortController().signal);
    });
  const { count, duplicates } = await meta.received(signal.datasetId);
  expect([count - duplicates, (await review()).deliveries.accepted]).toEqual([35, 35]);
  expect(duplicates).toBeGreaterThanOrEqual(5);
  for (const [code, message] of [
    ['100', '(#100) Missing Permission'],
    ['200', 'Denied'],
    ['368', 'Blocked'],
  ] as const)
    expect(deps.conversions.blamesEvents(new PlatformError('refused', message, { code }))).toBe('no');
  const outcomes = await deps.db.selectFrom('deliveryLedger').select('outcome').distinct().orderBy('outcome').execute();
  expect(outcomes).toEqual([{ outcome: 'accepted' }, { outcome: 'retrying' }]);
});

test('a refusal that names no culprit fails an event only once the dataset has taken another', async () => {
  const { deps, send, meta, signal, review, clock, stopWorker } = await startWithNewSignal();
  await stopWorker();
  const refuseAndDeliver = async (skip: number) => {
    await meta.inject({ kind: 'refusal', path: '/events' });
    await meta.inject({ kind: 'refusal', path: '/events', skip });
    await deliverEvents(deps, signal.id, new AbortController().signal);
    await meta.clearFaults();
    clock.advanceWithoutTimers(11 * MINUTE);
    return (await review()).deliveries;
  };
  await send(purchase());
  expect(await refuseAndDeliver(0)).toMatchObject({ accepted: 0, failed: 0, pending: 1 });
  await send(purchase());
  // The pair is refused, the newer is taken alone, and the older is refused again.
  expect(await refuseAndDeliver(1)).toMatchObject({ accepted: 1, failed: 1, pending: 0 });
});

test("Meta's reason is kept without what it quotes of an event", () => {
  const reason = 'Bad 203.0.113.7 at https://shop.example.com/thanks for other@example.com (code 100)';
  expect(withoutQuotesOf([JSON.stringify(purchase())], reason)).toBe(
    'Bad _removed_ at _removed_ for _removed_ (code 100)',
  );
});

test('an event that turns 7 days old is not sent, and the sweep restarts a terminated delivery', async () => {
  const { send, meta, signal, review, delivered, skip, secondsAgo, temporal, stopWorker, runWorker } =
    await startWithNewSignal();
  await stopWorker();
  const fresh = purchase();
  await send([purchase({ event_time: secondsAgo(7 * DAY - HOUR) }), fresh]);
  const terminate = () =>
    temporal.workflow
      .getHandle(deliveryWorkflowId(signal.id))
      .terminate()
      .then(
        () => true,
        () => false,
      );
  await expect.poll(terminate, PATIENTLY).toBe(true);
  await runWorker();
  expect(codesOf(await review())).not.toContain('delivery_late');
  await skip(2 * HOUR);
  await delivered();

  expect(idsOf((await meta.received(signal.datasetId)).events)).toEqual([fresh.event_id]);
  expect(await review()).toMatchObject({
    summary: expect.stringContaining('7 days old'),
    deliveries: { accepted: 1, failed: 1 },
  });
});

test("erasing a person takes all of their events, stops those that wait, and leaves others'", async () => {
  const rig = await startWithNewSignal();
  const { deps, send, meta, signal, review, delivered, ledger, stopWorker, runWorker } = rig;
  const by = (user_data: object, more = {}) => purchase({ action_source: 'other', user_data, ...more });
  const others = [by({ em: 'stays@example.com' }), by({ em: 'stays@example.com' })];
  const [gone, waiting] = [by({ em: 'Leaves@example.com' }), by({ ph: '+49 30 1234567' })];
  await send([others[0], gone]);
  await delivered();
  await stopWorker();
  const fbp = 'fb.1.1798761600000.42';
  await send([others[1], waiting, by({ fbp }), by({ external_id: '17' }, { test: true })]);

  await expect(erasePerson(deps, signal, {})).rejects.toThrow('--email');
  expect(
    await erasePerson(deps, signal, { email: 'leaves@example.com', phone: '0049301234567', externalId: '17', fbp }),
  ).toBe(4);
  // A sender that got no answer tries again.
  expect((await send([gone, waiting])).body).toMatchObject({ accepted: 0, duplicates: 2 });
  expect(await tablesHolding(rig, gone.event_id)).toEqual([]);
  await runWorker();
  await delivered();
  expect((await ledger()).map(({ eventId }) => eventId).sort()).toEqual(idsOf(others));
  expect(idsOf((await meta.received(signal.datasetId)).events)).toEqual(idsOf([...others, gone]));
  expect((await review()).deliveries).toMatchObject({ accepted: 3, failed: 0, pending: 0 });

  expect((await send(by({ em: 'leaves@example.com' }))).body.accepted).toBe(1);
  const remembered = async (afterMs: number) => {
    rig.clock.advanceWithoutTimers(afterMs);
    await applyRetention(deps);
    return (await deps.db.selectFrom('erasedEvents').selectAll().execute()).length;
  };
  await delivered();
  expect([await remembered(29 * DAY), await remembered(DAY + MINUTE)]).toEqual([4, 0]);
});

test("erasing a person takes their browser's unnamed events and their lead's, but not another user's of that browser", async () => {
  const { deps, send, signal, ledger, outbox, stopWorker } = await startWithNewSignal();
  await stopWorker();
  const by = (user_data: object) => purchase({ action_source: 'other', user_data });
  const fbp = 'fb.1.1798761600000.42';
  const others = [by({ fbp, em: 'stays@example.com' }), by({ fbp: `${fbp}0` }), by({ external_id: '123' })];
  await send([by({ fbp }), by({ fbp, em: 'leaves@example.com' }), by({ lead_id: '123' }), ...others]);

  expect(await erasePerson(deps, signal, { email: 'leaves@example.com', leadId: '123' })).toBe(3);
  expect((await ledger()).map(({ eventId }) => eventId).sort()).toEqual(idsOf(others));
  expect(await outbox()).toHaveLength(3);
});

test('nothing outstays its time, even while the Signal is paused, and the counts remain', async () => {
  const { deps, send, signal, review, delivered, ledger, outbox, clock, stopWorker } = await startWithNewSignal();
  await verifyIngestion(deps, signal);
  await send(purchases(3));
  await delivered();
  await stopWorker();
  await send(purchases(2));
  await setSignalStatus(deps, signal, 'paused');
  await expect(verifyIngestion(deps, signal)).rejects.toThrow('no active Signal');
  const after = async (ms: number) => {
    clock.advanceWithoutTimers(ms);
    await applyRetention(deps);
    return [(await outbox()).length, (await ledger()).length];
  };

  expect(await after(6 * DAY)).toEqual([2, 6]);
  expect(codesOf(await review())).toEqual(expect.arrayContaining(['signal_paused', 'events_stopped', 'delivery_late']));
  expect(await after(DAY)).toEqual([0, 6]);
  expect(await after(23 * DAY + MINUTE)).toEqual([0, 1]);
  expect(await after(7 * DAY)).toEqual([0, 1]);
  expect(await deps.db.selectFrom('deliveryLedger').selectAll().execute()).toEqual([]);
  expect(await deps.db.selectFrom('eventCounts').select('minute').execute()).toHaveLength(1);
  const health = await review();
  expect(health.events).toMatchObject({ last_24h: 0, last_7d: 0, all_time: 5 });
  expect(codesOf(health)).not.toContain('delivery_late');
});
