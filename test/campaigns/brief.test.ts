import { afterAll, beforeAll, expect, test } from 'vitest';
import { readSchedule } from '../../src/domain/campaigns/brief/schedule.js';
import { addDays, dayIn } from '../../src/domain/days.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import type { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { briefFor } from '../support/brief.js';
import { FEED, FOLDERS, SQUARE, STORY } from '../support/drive.js';
import type { Json } from '../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let germany: App['account'];
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, googleAccounts: 1 } }, cleanup);
  germany = app.accounts.find(({ currency, platform }) => currency === 'EUR' && platform === 'meta') as App['account'];
});
afterAll(() => cleanup.run());

const say = (input: object, agent: Agent = app.agent) => agent.call('launch_brief', input);
const start = async (input: object = {}) =>
  say({ ...(await briefFor(app.meta, app.account, 'Brief')), ...input, restart: true });
const fieldsOf = ({ questions }: Json) => questions.map(({ field }: Json) => field);
const question = ({ questions }: Json, field: string) => questions.find((one: Json) => one.field === field);
const valuesOf = (reply: Json, field: string) => question(reply, field).options.map(({ value }: Json) => value);

test('it asks in order for what is missing, with the options of the account, and keeps the answers', async () => {
  const writes = await app.meta.writes();
  const { agent } = await app.addMember('member', { scopes: ['read'] });
  const first = await say({}, agent);
  expect(fieldsOf(first)).toEqual(['accountId']);
  expect(valuesOf(first, 'accountId').sort()).toEqual([app.account.id, germany.id].sort());

  const where = await say({ accountId: germany.externalId }, agent);
  expect(fieldsOf(where)).toEqual(['target', 'source']);
  expect(valuesOf(where, 'target')).toEqual(
    expect.arrayContaining(['new', expect.stringMatching(/^campaign:/), expect.stringMatching(/^ad_set:/)]),
  );
  expect(valuesOf(await say({ target: 'new', source: 'drive_folder' }, agent), 'folderId')).toContain(FOLDERS.tidy);

  const rest = await say({ folderId: FOLDERS.tidy, objective: 'Sales' }, agent);
  expect(fieldsOf(rest)).toEqual(
    'layout pixelId conversionEvent countries languages dailyBudget schedule pageId destinationUrl copy'.split(' '),
  );
  const { facebookPageId: pageId, pixelId } = await app.meta.assets(germany.externalId);
  expect(valuesOf(rest, 'pixelId')).toContain(pixelId);
  expect(valuesOf(rest, 'pageId')).toContain(pageId);
  expect(valuesOf(rest, 'countries')).toContain('DE');
  expect(question(rest, 'dailyBudget').question).toMatch(/EUR.*for each ad if the layout/);
  expect(question(rest, 'schedule').question).toContain('Europe/Berlin');

  const firstOptions = Object.fromEntries(
    rest.questions.map(({ field, options: [{ value }] }: Json) => [
      field,
      /countries|languages/.test(field) ? [value] : value,
    ]),
  );
  expect(fieldsOf(await say(firstOptions, agent))).toEqual(['beneficiary']);
  const done = await say({ beneficiary: 'Demo store' }, agent);
  expect(done).toMatchObject({
    complete: true,
    questions: [],
    adCount: 3,
    brief: { ...firstOptions, accountId: germany.id },
  });
  expect(done.message).toMatch(/^Write texts for each ad/);
  expect(done.ads[2]).toMatchObject({ name: 'Unboxing', kind: 'video', ratios: ['1:1', '4:5', '9:16'] });
  expect(done.writing.runningAds[0].primaryText).toEqual(expect.any(String));
  expect(await app.meta.writes()).toEqual(writes);

  expect(fieldsOf(await say({}, (await app.addMember('member')).agent)), 'another connection').toEqual(['accountId']);
  expect(fieldsOf(await say({ restart: true }, agent))).toEqual(['accountId']);
});

test('an answer that cannot be used is asked for again with its reason, and the others are kept', async () => {
  const yesterday = addDays(dayIn(app.account.timeZone, app.clock.now()), -1);
  const reply = await start({
    pixelId: '404',
    conversionEvent: 'Lead',
    dailyBudget: 0.01,
    schedule: yesterday,
    pageId: '404',
    folderId: 'no-such-folder-id',
  });
  expect(Object.fromEntries(reply.questions.map(({ field, problem }: Json) => [field, problem]))).toEqual({
    folderId: expect.stringContaining('no such folder'),
    pixelId: expect.stringContaining('404'),
    conversionEvent: expect.stringContaining('Lead'),
    dailyBudget: expect.stringContaining('minimum'),
    schedule: expect.stringContaining('has passed'),
    pageId: expect.stringContaining('404'),
  });
  expect(reply.brief).toMatchObject({ countries: ['US'], objective: 'Sales' });
  expect(question(await start({ target: 'Nowhere' }), 'target').problem).toContain('no campaign or ad set');
  expect(question(await start({ folderId: FOLDERS.large }), 'layout').problem).toContain('at most 50');
  await expect(start({ options: { colour: 'red' } })).rejects.toThrow(/options.*colour/);
  await expect(start({ accountId: app.accounts.find(({ platform }) => platform !== 'meta')?.id })).rejects.toThrow(
    /wrong_platform/,
  );
});

test('what exists is not asked about, and an answer that does not apply is said to be unused', async () => {
  const base = { restart: true, accountId: app.account.id, folderId: FOLDERS.tidy };
  const adSet = await say({ ...base, target: 'backpacks', dailyBudget: 30 });
  expect(fieldsOf(adSet)).toEqual(['pageId', 'destinationUrl', 'copy']);
  expect(adSet.brief.target).toBe(`ad_set:${(await app.adSet('Backpacks')).entityId}`);
  expect(adSet.brief.dailyBudget).toBeUndefined();
  expect(adSet.notes[0]).toMatch(/^Not used: dailyBudget/);

  const withBudget = await say({ ...base, target: (await app.campaign('Guides')).entityId });
  expect(fieldsOf(withBudget)).toEqual('layout countries languages schedule pageId destinationUrl copy'.split(' '));
  expect(valuesOf(withBudget, 'layout')).toEqual(['one_ad_set', 'ad_set_per_ad']);
  expect(fieldsOf(await say({ ...base, target: 'Bestsellers' }))).toEqual(
    expect.arrayContaining(['pixelId', 'dailyBudget']),
  );
});

test("one account's answers do not carry over to another, nor outlive the reach", async () => {
  await start();
  expect(fieldsOf(await say({ accountId: germany.id, target: 'new' }))).toEqual(['pixelId', 'dailyBudget', 'pageId']);

  const member = await app.addMember('member');
  await say({ accountId: germany.id, target: 'Bestsellers' }, member.agent);
  await member.setRole('member', [app.account.id]);
  const reply = await say({}, member.agent);
  expect(reply.brief).toEqual({});
  expect(valuesOf(reply, 'accountId'), 'even the only account is not chosen for them').toEqual([app.account.id]);
});

test('missing formats are waited for, or launched as they are', async () => {
  const { id } = await app.drive.addFolder('Gaps', [
    { name: 'A_1x1.png', ...SQUARE },
    { name: 'A_9x16.png', ...STORY },
    { name: 'B_4x5.png', ...FEED },
    { name: 'Banner.png', width: 728, height: 90 },
  ]);
  const asked = await start({ folderId: id });
  expect(question(asked, 'formats').question).toContain('"B" lacks 9:16');
  expect(asked.leftOut).toEqual([expect.stringContaining('Banner.png')]);
  expect(await say({ formats: 'as_is' })).toMatchObject({ complete: true, adCount: 2 });
  expect(await say({ formats: 'send_missing' })).toMatchObject({ complete: false });
  await app.drive.add({ name: 'B_9x16.png', ...STORY, parent: id });
  expect(await say({})).toMatchObject({ complete: true });
});

test('ads of one name are told apart, and a large brief fits in one result', async () => {
  const { ads } = await start({ folderId: FOLDERS.nested });
  expect(ads.map(({ name }: Json) => name)).toEqual([
    'Markets/France/Offer',
    'Markets/Germany/Offer',
    'Markets/US/Offer',
    'Testimonial',
  ]);
  const input = { folderId: FOLDERS.large, layout: 'ad_set_per_ad', copy: 'generate' };
  const { body, result } = await app.agent.raw('launch_brief', { input, idempotencyKey: 'large-brief' });
  expect(result).toMatchObject({
    adCount: 60,
    nextCursor: null,
    notes: [expect.stringContaining('each of 60 ad sets, so USD 2,400.00 in all')],
  });
  expect(JSON.stringify(body).length).toBeLessThan(40_000);
});

test('a label that is cut short in the middle of an emoji is still whole text', async () => {
  const { entityId } = await app.campaign('Spring launch');
  // One of the two has half of an emoji at the cut.
  for (const name of ['🥾'.repeat(100), `A${'🥾'.repeat(100)}`]) {
    await app.meta.post(entityId, { name });
    await app.sync();
    const { options } = question(await say({ restart: true, accountId: app.account.id, target: '🥾' }), 'target');
    expect(options[1]).toEqual({ value: `campaign:${entityId}`, label: expect.stringMatching(/^\P{Cs}+$/u) });
  }
});

test("a schedule is read on the account's clock", () => {
  const now = new Date('2026-11-02T03:00:00Z');
  const read = (schedule: string, zone = 'America/Los_Angeles') => readSchedule(schedule, zone, now);
  expect(read('tomorrow')).toEqual({ text: '2026-11-02', startAt: '2026-11-02T08:00:00.000Z' });
  expect(read('2026-11-01')).toEqual({ text: '2026-11-01' });
  expect(() => read('2026-11-01', 'Pacific/Auckland')).toThrow(/has passed/);
  expect(read('2027-03-13 09:30 to 2027-03-14')).toMatchObject({
    startAt: '2027-03-13T17:30:00.000Z',
    endAt: '2027-03-15T06:59:59.000Z',
  });
  for (const bad of ['2027-02-30', 'next week', '2027-01-09 to 2027-01-08', '01/02/2027', '2027-01-09 25:00'])
    expect(() => read(bad), bad).toThrow(/not a date|before it starts|Write now/);
});
