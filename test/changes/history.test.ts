import { afterAll, beforeAll, expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { addDays, dayIn } from '../../src/domain/days.js';
import { DAY, HOUR, SECOND } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { SANDBOX_OWNER } from '../../src/services/access/people.js';
import { saveEdits } from '../../src/store/changes/platform-edits.js';
import { type App, startApp } from '../support/app.js';
import { draftInput } from '../support/drafts.js';
import type { Json } from '../support/meta.js';

const FORMULA = '=HYPERLINK("https://example.com","Déjà, vu")';
const REASON = 'Both markets;=1+1;\n@risk';

const cleanup = new Cleanup();
let app: App;
let batchId: string;
const history = (input: object = {}, agent = app.agent) => agent.call('changes_history', input);
const lines = ({ changes }: Json) => changes.map(({ source, person, change }: Json) => `${source} ${person} ${change}`);

/** A batch cuts a budget in each account and pauses an ad. A colleague edits one of them, and the batch is undone. */
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  const [edited, other] = [await app.campaign('Retargeting'), await app.campaign('Guides', app.accounts[1])];
  const rows = [
    { ...edited, dailyBudget: 80 },
    { ...other, dailyBudget: 30 },
    { ...(await app.ad('Readers')), status: 'PAUSED' },
  ];
  batchId = (await app.approve(app.agent.propose('changes_propose', { rows, reason: REASON }))).actionId;
  await app.meta.postAs('Media buyer', edited.entityId, { daily_budget: 9000 });
  await app.meta.postAs('Media buyer', (await app.campaign('Test - No sales')).entityId, { name: FORMULA });
  await app.approve(app.agent.propose('actions_undo', { actionId: batchId }));
  await app.sync();
  await app.sync();
});
afterAll(() => cleanup.run());

test('our writes are listed once, with who asked and approved, among the edits made on the platform', async () => {
  const result = await history({ accountIds: [app.account.id] });

  expect(lines(result).sort()).toEqual([
    `countersign ${SANDBOX_OWNER} Daily budget: USD 100.00 to USD 80.00`,
    `countersign ${SANDBOX_OWNER} Status: active to paused`,
    `countersign ${SANDBOX_OWNER} Status: paused to active`,
    'platform Media buyer Daily budget: USD 80.00 to USD 90.00',
    `platform Media buyer Name: Test - No sales yet to ${FORMULA}`,
  ]);
  expect(result).toMatchObject({ receiptCount: 3, platformEditCount: 2, nextCursor: null });
  expect(result.changes).toContainEqual(
    expect.objectContaining({
      actionId: batchId,
      approvedBy: SANDBOX_OWNER,
      reason: REASON,
      state: 'verified',
    }),
  );
  const times = result.changes.map(({ at }: Json) => at);
  expect(times).toEqual(times.toSorted().reverse());
});

test('it filters by person, entity and day, and says how far back outside edits are known', async () => {
  const second = present(app.accounts[1], 'account');
  const day = addDays(dayIn(second.timeZone, app.clock.now()), -3);
  const seeded = ['platform Account manager Daily budget: EUR 60.00 to EUR 80.00'];

  expect(lines(await history({ person: 'account MANAGER' }))).toEqual(seeded);
  expect(await history({ accountIds: [second.id], from: day, to: day })).toMatchObject({
    changes: [{ entityName: 'Backpacks' }],
    gaps: [],
  });
  expect(lines(await history({ entityId: (await app.campaign('Retargeting')).entityId }))).toHaveLength(2);
  expect((await history({ person: '%' })).changes).toEqual([]);
  expect((await history({ from: addDays(day, -90) })).gaps[0].gap).toMatch(/^Collected from/);
  await expect(history({ from: day, to: addDays(day, -1) })).rejects.toThrow(/Swap them/);
});

test('the CSV keeps text as text, and the download is for members only, within their accounts', async () => {
  const { csv, csvUrl } = await history({ format: 'csv', person: 'buyer' });
  expect(csv.trimEnd().split('\r\n')).toHaveLength(3);
  expect(csv).toContain(`,"'${FORMULA.replaceAll('"', '""')}",`);
  expect((await history({ format: 'csv' })).csv).toContain(`"Both markets;'=1+1;\n'@risk"`);
  const download = await (await app.signIn()).open(csvUrl);
  expect([download.html, download.headers.get('content-type')]).toEqual([csv, 'text/csv; charset=utf-8']);
  expect((await fetch(csvUrl, { redirect: 'manual' })).headers.get('location')).toMatch(/^\/sign-in/);

  const limited = await app.addMember('member', { accountIds: [app.account.id] });
  const own = await history({}, limited.agent);
  const visitor = await app.signIn(limited.email);
  const told = JSON.stringify(own) + (await visitor.open(own.csvUrl)).html;
  expect(own.changes).toHaveLength(5);
  expect(told).not.toMatch(new RegExp(`Germany|EUR|Both markets|${batchId}`));
  expect((await visitor.open(`${own.csvUrl}?accountIds=${app.accounts[1]?.id}`)).html).not.toContain('EUR');
});

test('what we create is listed once, and edits outlive the log that they came from', async () => {
  const own = await startApp();
  await own.approve(own.agent.propose('campaigns_create_draft', await draftInput(own.meta, own.account)));
  await own.meta.postAs('Media buyer', (await own.campaign('Guides')).entityId, { status: 'PAUSED' });
  await own.sync();
  const from = addDays(dayIn(own.account.timeZone, own.clock.now()), -1);
  await own.clock.advance(60 * DAY);
  await own.meta.inject({ kind: 'refusal', path: '/activities' });

  expect(await own.sync()).toMatchObject([{ status: 'succeeded' }]);
  const result = await history({ from }, own.agent);
  expect(result).toMatchObject({
    receiptCount: 3,
    platformEditCount: 1,
    gaps: [{ gap: expect.stringContaining('last read failed') }],
  });
  expect(lines(result)).toContain('platform Media buyer Status: paused');
});

test('a colleague who repeats our change is not taken for us, and a log that is behind says so', async () => {
  const own = await startApp();
  const campaign = await own.campaign('Guides');
  await own.approve(own.agent.propose('changes_propose', { rows: [{ ...campaign, dailyBudget: 35 }] }));
  const [{ change }] = (await history({}, own.agent)).changes;
  for (const amount of change.match(/\d+\.00/g)) {
    await own.clock.advance(20 * SECOND);
    await own.meta.postAs('Media buyer', campaign.entityId, { daily_budget: Number(amount) * 100 });
  }
  await own.sync();
  await own.clock.advance(4 * HOUR);

  const result = await history({}, own.agent);
  expect(result).toMatchObject({ receiptCount: 1, platformEditCount: 2 });
  expect(lines(result)[0]).toBe(`platform Media buyer ${change}`);
  expect(result.gaps).toMatchObject([{ gap: expect.stringMatching(/^Collected up to/) }]);
});

test('an entry with values still tells of a creation or of other fields, and an unnamed entity gets its name', async () => {
  const { entityId } = await app.ad('Readers');
  const at = new Date(Number(app.clock.now()) - 10 * DAY).toISOString();
  const entry = { at, actor: 'Agency', via: null, entityType: 'ad', entityId, entityName: null, before: {} } as const;
  await saveEdits(app.deps.db, app.account.id, [
    { ...entry, id: '1', summary: 'Created ad', after: { status: 'active' } },
    { ...entry, id: '2', summary: 'Changed ad: status, final urls', after: { status: 'paused' } },
  ]);

  expect((await history({ person: 'Agency' })).changes).toMatchObject([
    { change: 'Created ad; Status: active', entityName: expect.stringContaining('Readers') },
    { change: 'Changed ad: status, final urls; Status: paused' },
  ]);
});
