import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { DAY } from '../../src/domain/time.js';
import { listen } from '../../src/runtime/ports.js';
import { editSignal } from '../../src/services/signals/manage.js';
import { restoreSchedules } from '../../src/services/sweep.js';
import { signalCheckScheduleId } from '../../src/workflows/names.js';
import { accountAgent, actionOn } from '../support/account-agent.js';
import { useBrowser } from '../support/browser.js';
import { devServer } from '../support/clock.js';
import { PATIENTLY, type Rig, startWithNewSignal } from './rig.js';
import { digest } from './sender.js';

const open = useBrowser();

const shopPage = (scriptUrl: string, early: string) => `<!doctype html>
  <script>window.countersign ||= (...call) => (countersign.q ||= []).push(call)</script>
  <script>${early}</script>
  <script async src="${scriptUrl}"></script>
  <button onclick="countersign('consent', 'granted')">Agree</button>
  <button onclick="countersign('consent', 'denied')">Refuse</button>
  <button onclick="countersign('identify', { em: ' Buyer@Example.com' });
    countersign('track', 'Purchase', { value: 49.9, currency: 'EUR' }, { event_id: 'order-1' })">Buy</button>`;

/** A shop on an origin of its own, whose visitor has come from an ad. `posts` is every request to the intake. */
async function visitShop({ deps, signal, ready, cleanup }: Rig, early = '') {
  const scriptUrl = `${ready.url.replace('127.0.0.1', 'localhost')}/v1/signal.js?key=${signal.publicKey}`;
  const server = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end(shopPage(scriptUrl, early)),
  );
  const origin = `http://127.0.0.1:${await listen(server, 0, '127.0.0.1')}`;
  cleanup.add(() => server.close().closeAllConnections());
  await editSignal(deps, signal, { hostname: 'localhost', origins: [origin] });
  const tab = await open('about:blank');
  const posts: string[] = [];
  tab.page.on('request', (request) => request.url().includes('/v1/events') && posts.push(request.postData() ?? ''));
  await tab.page.goto(`${origin}/thanks?fbclid=Click_1&token=private`);
  const cookies = async () =>
    Object.fromEntries((await tab.page.context().cookies()).map(({ name, value }) => [name, value]));
  return { ...tab, origin, posts, cookies };
}

test('a purchase goes from the browser to the dataset, is reconciled, is cited in a proposal, and that lands', async () => {
  const rig = await startWithNewSignal({ backEnd: devServer });
  const { deps, meta, signal, account, clock, temporal } = rig;
  const shop = await visitShop(rig, "countersign('track', 'PageView')");
  await shop.press('Buy');
  expect([shop.posts, await shop.cookies()]).toEqual([[], {}]);

  await shop.press('Agree');
  await expect.poll(async () => (await rig.review()).deliveries.accepted, PATIENTLY).toBe(2);
  const { _fbp: fbp, _fbc: fbc } = await shop.cookies();
  expect([fbp, fbc]).toEqual([
    expect.stringMatching(/^fb\.1\.\d{13}\.\d+$/),
    expect.stringMatching(/^fb\.1\.\d{13}\.Click_1$/),
  ]);
  const order = (await meta.received(signal.datasetId)).events.find(({ event_id }) => event_id === 'order-1');
  expect(order).toMatchObject({
    event_name: 'Purchase',
    event_source_url: `${shop.origin}/thanks`,
    custom_data: { value: 49.9, currency: 'EUR' },
    user_data: {
      em: [digest('buyer@example.com')],
      fbp,
      fbc,
      client_ip_address: '127.0.0.1',
      client_user_agent: expect.stringContaining('Chrome'),
    },
  });

  const agent = await accountAgent(rig);
  const target = await rig.campaign('Guides', account);
  const propose = () =>
    agent.propose([actionOn(target, 'set_status', { status: 'paused' })], {
      evidence: [{ source_tool: 'get_performance', fields_used: ['gateway_verified', 'alignment_percent'] }],
    });
  await expect(propose()).rejects.toThrow(/no_history/);

  clock.advanceWithoutTimers(2 * DAY);
  await restoreSchedules(deps);
  await temporal.schedule.getHandle(signalCheckScheduleId(signal.id, 'reconciliation')).trigger();
  const day = dayIn(account.timeZone, new Date(order.event_time * 1000));
  await expect
    .poll(() => agent.call('get_performance'), PATIENTLY)
    .toMatchObject({
      ...{ gateway_verified: 2, meta_reported: 2, alignment_percent: 100 },
      daily: expect.arrayContaining([expect.objectContaining({ date: day, gateway_verified: 2 })]),
      latest_report_date: addDays(dayIn(account.timeZone, clock.now()), -1),
    });
  await deps.runs.unscheduleSignalChecks(signal.id);

  const proposal = await propose();
  expect(JSON.stringify(proposal)).toMatch(/get_performance.*gateway_verified/);
  expect((await rig.approve(proposal)).status).toBe('landed');
  expect(await meta.field(target.entityId, 'status')).toBe('PAUSED');
});

test('a refusal drops what was held, deletes the cookies and stops later events; a failed request is sent again', async () => {
  const rig = await startWithNewSignal();
  const shop = await visitShop(rig);
  await shop.press('Buy');
  await shop.press('Refuse');
  await shop.press('Buy');
  await shop.press('Agree');
  expect([shop.posts, Object.keys(await shop.cookies()).sort()]).toEqual([[], ['_fbc', '_fbp']]);

  await shop.page.route('**/v1/events*', (route) => route.abort(), { times: 1 });
  await shop.press('Buy');
  await expect.poll(rig.ledger, PATIENTLY).toMatchObject([{ eventId: 'order-1', source: 'browser' }]);
  await shop.press('Refuse');
  await shop.press('Buy');
  expect([shop.posts, await shop.cookies()]).toEqual([[shop.posts[0], shop.posts[0]], {}]);
});
