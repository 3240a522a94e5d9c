import { expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { SIGNAL_CHECKS } from '../../src/domain/signals/signal.js';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { runSignalCheck } from '../../src/services/signals/checks.js';
import { editSignal } from '../../src/services/signals/manage.js';
import { setSignalStatus } from '../../src/services/signals/setup.js';
import { restoreSchedules } from '../../src/services/sweep.js';
import { signalCheckScheduleId } from '../../src/workflows/names.js';
import { startApp } from '../support/app.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';
import { PATIENTLY, type Rig, startWithNewSignal } from './rig.js';
import { digest, purchases } from './sender.js';

const codesOf = (health: Json) => health.diagnostics.map(({ code }: Json) => code);

/** Moves to noon in the account's zone. Returns today, and the Unix time at which it began. */
function goToNoon({ clock, account }: Pick<Rig, 'clock' | 'account'>) {
  const hourOf = new Intl.DateTimeFormat('en', { timeZone: account.timeZone, hour: 'numeric', hourCycle: 'h23' });
  clock.advanceWithoutTimers(HOUR - (clock.now().getTime() % HOUR));
  while (hourOf.format(clock.now()) !== '12') clock.advanceWithoutTimers(HOUR);
  const today = dayIn(account.timeZone, clock.now());
  let midnight = clock.now().getTime() - (clock.now().getTime() % HOUR);
  while (dayIn(account.timeZone, new Date(midnight - 1)) === today) midnight -= HOUR;
  return { today, midnight: midnight / 1000 };
}

test("reconciliation compares the account's whole days, raises alerts, and goes stale", async () => {
  const rig = await startWithNewSignal();
  const { deps, send, meta, signal, review, delivered, clock } = rig;
  const { today, midnight } = goToNoon(rig);
  const reconcile = () => runSignalCheck(deps, signal.id, 'reconciliation');
  await reconcile();
  expect((await review()).performance).toMatchObject({
    measurability: {
      status: 'not_measurable',
      reason: 'no_history',
      report_count: 0,
      quantitative_citations_allowed: false,
    },
    ...{ gateway_verified: null, alignment_percent: null, alert_days: null, daily: [] },
  });

  const [lastNight, twoDaysAgo] = [midnight - 1, midnight - 36 * 3600];
  await send([
    ...purchases(7, { event_time: midnight }),
    ...purchases(20, { event_time: lastNight }),
    ...purchases(9, { event_time: lastNight, modeled: true }),
    ...purchases(9, { event_time: lastNight, test: true }),
    ...purchases(10, { event_time: twoDaysAgo, event_name: 'Lead' }),
  ]);
  await delivered();
  const fromElsewhere = {
    event_name: 'Lead',
    event_time: twoDaysAgo,
    action_source: 'email',
    user_data: { em: digest('a@example.com') },
  };
  await meta.post(`${signal.datasetId}/events`, { data: Array(10).fill(fromElsewhere) });
  await reconcile();

  const figures = (ours: number, theirs: number, alignment: number) => ({
    gateway_verified: ours,
    meta_reported: theirs,
    observed_gap: ours - theirs,
    alignment_percent: alignment,
  });
  const health = await review();
  expect(health.performance).toMatchObject({
    period: { days: 7, since: addDays(today, -7), until: addDays(today, -1) },
    measurability: {
      status: 'measurable',
      reason: null,
      report_count: 2,
      stale_after_hours: 48,
      quantitative_citations_allowed: true,
    },
    ...{ ...figures(30, 40, 75), alert_days: 1, latest_report_date: addDays(today, -1), days_without_report: 5 },
    by_event: [
      { event_name: 'Purchase', ...figures(20, 20, 100), alert_days: 0 },
      { event_name: 'Lead', ...figures(10, 20, 50), alert_days: 1 },
    ],
    daily: [
      { date: addDays(today, -2), ...figures(10, 20, 50), alert: true },
      { date: addDays(today, -1), ...figures(20, 20, 100), alert: false },
    ],
  });
  expect([health.status, health.summary]).toEqual(['warning', "Meta's counts differ from ours on 1 day, for Lead."]);
  expect((await review({ days: 1 })).performance).toMatchObject(figures(20, 20, 100));

  await meta.inject({ kind: 'transient', path: '/stats' });
  clock.advanceWithoutTimers(48 * HOUR + MINUTE);
  expect(await reconcile()).toBeGreaterThan(0);
  const stale = await review();
  expect(stale.performance.measurability).toMatchObject({
    reason: 'stale_history',
    quantitative_citations_allowed: false,
  });
  expect(codesOf(stale)).toEqual(expect.arrayContaining(['reconciliation_failing', 'stale_history']));

  // By now Meta has forgotten the first two days, which must not turn their reports into losses.
  clock.advanceWithoutTimers(4 * DAY);
  await reconcile();
  const later = await review({ days: 30 });
  expect(later.performance).toMatchObject({
    gateway_verified: 37,
    meta_reported: 47,
    measurability: { report_count: 8, reason: null },
  });
  expect(codesOf(later)).not.toContain('reconciliation_failing');
});

test('match quality is kept day by day, and a fall over a week raises an alert', async () => {
  const rig = await startWithNewSignal();
  const { deps, send, meta, signal, review, delivered, clock } = rig;
  const { today } = goToNoon(rig);
  async function measure(user_data: object): Promise<number> {
    await send(
      purchases(4, { user_data: { client_ip_address: '203.0.113.7', client_user_agent: 'Browser/1.0', ...user_data } }),
    );
    await delivered();
    await runSignalCheck(deps, signal.id, 'match-quality');
    const { web } = await meta.get('dataset_quality', { dataset_id: signal.datasetId, fields: 'web' });
    return web[0].event_match_quality.composite_score;
  }
  expect((await review()).event_match_quality).toMatchObject({ score: null, alert_state: 'unknown', history: [] });

  const good = await measure({ em: 'buyer@example.com', ph: '+49 30 1234567', external_id: '17' });
  expect((await review()).event_match_quality).toMatchObject({
    ...{ event_name: 'Purchase', score: good, week_over_week_change: null, alert_state: 'ok' },
    by_event: [{ coverage_percent: { email: 100 } }],
  });
  clock.advanceWithoutTimers(7 * DAY);
  const poor = await measure({});
  const health = await review();
  expect(health.event_match_quality).toMatchObject({
    ...{ score: poor, week_over_week_change: expect.closeTo(poor - good), alert_state: 'falling' },
    history: [
      { date: addDays(today, 7), score: poor },
      { date: today, score: good },
    ],
  });
  expect(codesOf(health)).toContain('match_quality_falling');
  clock.advanceWithoutTimers(7 * DAY);
  await measure({});
  expect(codesOf(await review())).toContain('match_quality_low');
});

test("both checks run on daily Schedules in the account's zone, which the sweep restores", async () => {
  const { deps, send, signal, account, review, delivered, temporal, secondsAgo } = await startWithNewSignal({
    backEnd: devServer,
  });
  await send(purchases(3, { event_time: secondsAgo(26 * HOUR) }));
  await delivered();
  await restoreSchedules(deps);
  await deps.runs.unscheduleSignalChecks(signal.id);
  await restoreSchedules(deps);
  for (const check of SIGNAL_CHECKS) {
    const schedule = temporal.schedule.getHandle(signalCheckScheduleId(signal.id, check));
    const times = (await schedule.describe()).info.nextActionTimes.slice(0, 2);
    expect(
      times.map((time) => time.toLocaleTimeString('en-GB', { timeZone: account.timeZone, hour: '2-digit' })),
    ).toEqual(['04', '04']);
    await schedule.trigger();
  }
  await expect.poll(review, PATIENTLY).toMatchObject({
    performance: { gateway_verified: 3, meta_reported: 3 },
    event_match_quality: { score: expect.any(Number) },
  });
  await deps.runs.unscheduleSignalChecks(signal.id);
});

test("the Sandbox's Signal has a history that agrees with the simulated dataset, and that only its account shows", async () => {
  const { deps, agent, meta, account, accounts, clock, addMember } = await startApp({ sandbox: { metaAccounts: 2 } });
  const health = await agent.call('signals_review', { days: 90 });
  const { pixelId } = await meta.assets(account.externalId);
  expect(health).toMatchObject({
    status: 'healthy',
    scope: { account_id: account.id, dataset_id: pixelId },
    performance: { measurability: { status: 'measurable', report_count: 90 }, alert_days: 0 },
    event_match_quality: { event_name: 'Purchase', alert_state: 'ok' },
  });
  expect(health.events.all_time).toBeGreaterThan(health.performance.gateway_verified);
  const yesterday = addDays(dayIn(account.timeZone, clock.now()), -1);
  const hours = await meta.list(`${pixelId}/stats`, '');
  const counts = hours
    .filter(({ start_time }) => dayIn(account.timeZone, new Date(start_time)) === yesterday)
    .flatMap(({ data }) => data);
  expect(health.performance.daily.at(-1)).toMatchObject({
    date: yesterday,
    meta_reported: counts.reduce((sum, { count }) => sum + count, 0),
  });
  await runSignalCheck(deps, health.signal.id, 'reconciliation');
  expect((await agent.call('signals_review', { days: 90 })).performance.daily).toEqual(health.performance.daily);
  const { body } = await agent.raw('signals_review', { input: { days: 90 } });
  expect(JSON.stringify(body).length).toBeLessThan(40_000);

  const otherId = accounts[1]?.id as string;
  const nothing = {
    status: 'not_configured',
    events: null,
    deliveries: null,
    dataset: null,
    performance: { daily: [] },
  };
  expect(await agent.call('signals_review', { accountId: otherId })).toMatchObject({
    ...nothing,
    signal: { id: health.signal.id },
  });
  const limited = (await addMember('member', { accountIds: [otherId] })).agent;
  const seen = await limited.call('signals_review');
  expect(seen).toMatchObject({ ...nothing, signal: null, hostname: null });
  for (const secret of [account.id, pixelId, health.signal.id, 'update'])
    expect(JSON.stringify(seen)).not.toContain(secret);
  await expect(limited.call('signals_review', { accountId: account.id })).rejects.toThrow('account_not_accessible');
});

test("a new destination starts with none of the last one's reports, and an edit changes only what it names", async () => {
  const { deps, send, meta, signal, account, accounts, review, delivered, secondsAgo } = await startWithNewSignal({
    backEnd: devServer,
  });
  await send(purchases(3, { event_time: secondsAgo(26 * HOUR) }));
  await delivered();
  await runSignalCheck(deps, signal.id, 'reconciliation');

  const moved = await editSignal(deps, signal, { accountId: accounts[0]?.id });
  await send(purchases(2));
  await delivered();
  expect([(await meta.received(signal.datasetId)).count, (await meta.received(moved.datasetId)).count]).toEqual([3, 2]);
  expect((await review()).performance.measurability.reason).toBe('no_history');
  await editSignal(deps, moved, { accountId: account.id, datasetId: signal.datasetId });
  expect((await review()).performance.gateway_verified).toBe(3);

  // Someone pauses it while an edit is under way.
  await setSignalStatus(deps, signal, 'paused');
  expect(await editSignal(deps, signal, { retentionDays: 10 })).toMatchObject({ status: 'paused', retentionDays: 10 });
  expect(await editSignal(deps, signal, {})).toEqual(signal);
});
