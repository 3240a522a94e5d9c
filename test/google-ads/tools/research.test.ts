import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { png } from '../../../src/sandbox/drive/pictures.js';
import { GOOGLE } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { type RecordedApp, startRecordedApp } from '../recorded.js';

const cleanup = new Cleanup();
const accountId = GOOGLE.us;
let app: RecordedApp;

beforeAll(async () => {
  app = await startRecordedApp(cleanup, { googleAccounts: 3 });
});
afterEach(async () => {
  await app.meta.configure({ googleAccess: 'basic' });
  expect(app.protoComplaints()).toEqual([]);
});
afterAll(() => cleanup.run());

const plan = (input: object) => app.agent.call('google_keyword_planner', { accountId, ...input });
const media = (input: object) => app.agent.call('campaign_media', { platform: 'google_ads', accountId, ...input });
const imageIds = async () =>
  (
    await app.google.search(accountId, "SELECT asset.id FROM asset WHERE asset.type = 'IMAGE' ORDER BY asset.id DESC")
  ).map(({ asset }) => asset.id);

test('the library has every image with its uses, and the videos, audiences and negative lists', async () => {
  const { images, videos, audiences, negativeLists } = await app.agent.call('google_ads_library', { accountId });
  const ids = await imageIds();
  expect([images.count, images.items.map(({ assetId }: Json) => assetId)]).toEqual([ids.length, ids]);
  const usesAt = (width: number, height: number) =>
    images.items.find((one: Json) => one.width === width && one.height === height).usableAs;
  expect([usesAt(1200, 628), usesAt(512, 512), usesAt(1200, 300)]).toEqual([
    ['landscapeImages'],
    ['squareImages', 'logos'],
    ['wideLogos'],
  ]);
  expect(videos.items).toMatchObject([{ youtubeId: 'DemoShop001' }]);
  expect(audiences.items.map(({ name }: Json) => name)).toEqual(['Past visitors', 'Outdoor shoppers']);
  expect(negativeLists.items).toMatchObject([{ name: 'Not buying', keywordCount: 2, campaignCount: 2 }]);

  const rest = await app.agent.call('google_ads_library', { accountId, section: 'images', after: '20' });
  expect([Object.keys(rest).includes('videos'), rest.images.items[0].assetId]).toEqual([false, ids[20]]);
  await expect(app.agent.call('google_ads_library', { accountId: app.account.id })).rejects.toThrow('wrong_platform');
});

test('an upload lands once though its reply is lost, and the list pages through every image', async () => {
  const upload = (seed: string) =>
    media({
      operation: 'upload',
      fileName: 'tent.png',
      mimeType: 'image/png',
      base64: png({ width: 600, height: 314 }, seed).toString('base64'),
    });
  const before = await imageIds();
  await app.google.inject({ path: 'googleAds:mutate', kind: 'drop_reply' });
  const first = await upload('one');
  expect(first).toMatchObject({ status: 'landed', mediaId: `image:${first.assetId}` });
  expect((await upload('one')).assetId).toBe(first.assetId);
  const other = await upload('other bytes under the same name');
  expect(await imageIds()).toEqual([other.assetId, first.assetId, ...before]);

  const listed: Json[] = [];
  for (let after: string | undefined | null; after !== null; ) {
    const page = await media({ operation: 'list', after });
    listed.push(...page.media);
    after = page.nextCursor;
  }
  expect(listed.filter(({ kind }) => kind === 'image').map(({ assetId }) => assetId)).toEqual(await imageIds());
  expect(listed[1]).toMatchObject({ width: 600, height: 314, name: expect.stringContaining('tent.png') });
  expect(listed.filter(({ kind }) => kind === 'video')).toHaveLength(1);
  await expect(media({ operation: 'list', after: 'image=1+LIMIT+1' })).rejects.toThrow('after: pass the nextCursor');
});

test("volumes count merged keywords once, leave missing figures null, and are in the account's currency", async () => {
  const rare = 'boots that nobody has ever looked for';
  const keywords = ['Trail Shoes', '[trail shoe]', rare, 'tent'];
  const result = await plan({ accountId: GOOGLE.japan, mode: 'volumes', keywords, countries: ['jp'], language: 'ja' });
  const { body: sent } = app.recorder.seen.at(-1) as Json;
  expect(sent).toMatchObject({ geoTargetConstants: ['geoTargetConstants/2392'], language: 'languageConstants/1005' });
  app.clock.advanceWithoutTimers(1000);
  const { body } = await app.google.request(`customers/${GOOGLE.japan}:generateKeywordHistoricalMetrics`, sent);
  const [tent, shoe] = ['tent', 'trail shoe'].map(
    (text) => body.results.find((one: Json) => one.text === text).keywordMetrics,
  );

  expect(result).toMatchObject({
    currency: 'JPY',
    countries: ['Japan'],
    language: 'Japanese',
    keywordCount: 3,
    withoutFigures: 1,
  });
  expect(result.totalMonthlySearches).toBe(Number(tent.avgMonthlySearches) + Number(shoe.avgMonthlySearches));
  expect(result.keywords).toMatchObject([
    {
      keyword: 'tent',
      lowBid: tent.lowTopOfPageBidMicros / 1e6,
      highBid: Math.round(tent.highTopOfPageBidMicros / 1e6),
    },
    {
      keyword: 'trail shoe',
      countedWith: ['trail shoes'],
      searchesByMonth: shoe.monthlySearchVolumes.map((one: Json) => Number(one.monthlySearches)),
    },
    { keyword: rare, monthlySearches: null, lowBid: null },
  ]);
});

test('calls made together take turns, and ideas come from words or a page', async () => {
  const sentBefore = app.recorder.seen.length;
  const [words, page] = await Promise.all([
    plan({ mode: 'ideas', keywords: ['tent'] }),
    plan({ mode: 'ideas', url: 'https://shop.example.com/rain-jackets' }),
  ]);
  expect(app.recorder.seen.slice(sentBefore).filter(({ path }) => path.endsWith('Ideas'))).toHaveLength(2);
  expect(words).toMatchObject({ countries: ['Everywhere'], language: 'Any' });
  expect(words.keywords.map(({ keyword }: Json) => keyword)).toContain('best tent');
  expect(page.keywords[0].keyword).toBe('rain jackets');
});

test('the planner names the field at fault, and says what Explorer access lacks', async () => {
  const cases: [object, RegExp][] = [
    [{ mode: 'volumes', url: 'https://example.com/' }, /keywords: give the keywords.*\nurl: it is for/],
    [{ mode: 'ideas' }, /keywords: give a few words/],
    [{ mode: 'ideas', keywords: Array.from({ length: 21 }, (_, index) => `tent ${index}`) }, /at most 20/],
    [
      { mode: 'ideas', keywords: ['tent'], countries: ['US', 'KP'], language: 'xx' },
      /countries\[1\]: "KP".*\nlanguage: "xx"/,
    ],
    [{ mode: 'ideas', url: 'https://gone.invalid/', accountId: GOOGLE.france }, /url: Google could not read/],
  ];
  for (const [input, message] of cases) await expect(plan(input)).rejects.toThrow(message);
  await app.meta.configure({ googleAccess: 'explorer' });
  await expect(plan({ mode: 'volumes', keywords: ['tent'] })).rejects.toThrow(/planner_not_allowed.*Basic/);
});
