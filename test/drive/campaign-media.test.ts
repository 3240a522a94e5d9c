import { createHash, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { jpeg } from '../../src/sandbox/drive/pictures.js';
import { setFreeze } from '../../src/services/changes/freeze.js';
import { type App, startApp } from '../support/app.js';
import { FEED } from '../support/drive.js';
import { pngOf } from '../support/images.js';
import type { Json } from '../support/meta.js';

const GIF = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { googleAccounts: 1 } }, cleanup);
});
afterAll(() => cleanup.run());

const inputOf = (content: Buffer, type = 'png') => ({
  ...{ operation: 'upload', platform: 'meta', accountId: app.account.id },
  ...{ fileName: `picture.${type}`, mimeType: `image/${type}`, base64: content.toString('base64') },
});
const upload = (input: object) => app.agent.call('campaign_media', input);
const list = (input: object = {}) =>
  upload({ operation: 'list', platform: 'meta', accountId: app.account.id, ...input });
const writeCount = async () => (await app.meta.writes()).length;

test('an image goes up once with no approval, is audited, and is then listed', async () => {
  const before = await writeCount();
  const largest = Buffer.concat([pngOf()], 512_000);
  for (const [type, content] of Object.entries({ png: largest, jpeg: jpeg(FEED, 'one'), gif: GIF })) {
    const call = { input: inputOf(content, type), idempotencyKey: randomUUID() };
    const { result } = await app.agent.raw('campaign_media', call);
    expect(await app.agent.finished(result)).toMatchObject({ status: 'landed', decision: { via: 'policy' } });
    const hash = createHash('md5').update(content).digest('hex');
    expect((await app.agent.raw('campaign_media', call)).result).toMatchObject({
      actionId: result.actionId,
      mediaId: `image:${hash}`,
    });
    const records = await app.deps.db
      .selectFrom('auditRecords')
      .select('kind')
      .where('subjectId', '=', result.actionId)
      .execute();
    expect(records).toContainEqual({ kind: 'proposal.decided' });
  }
  expect(await writeCount()).toBe(before + 3);

  const seen: Json[] = [];
  let after: string | undefined;
  do {
    const page = await list({ after });
    seen.push(...page.media);
    after = page.nextCursor;
  } while (after);
  const held = async (edge: string) =>
    (await app.meta.get(`${app.account.externalId}/${edge}`, { limit: 500 })).data.length;
  expect(new Set(seen.map(({ mediaId }) => mediaId)).size).toBe((await held('adimages')) + (await held('advideos')));
  expect(seen).toContainEqual(expect.objectContaining({ name: 'picture.jpeg', ...FEED, ready: true }));
  expect((await list({ kind: 'video' })).media.filter(({ kind }: Json) => kind !== 'video')).toEqual([]);
});

test('bad input names its field', async () => {
  const good = inputOf(pngOf());
  const cases: [object, string][] = [
    [inputOf(Buffer.concat([pngOf()], 512_001)), 'image_too_large: base64: the image has 512,001 bytes'],
    [inputOf(pngOf().subarray(0, 100)), 'base64: the PNG is cut short'],
    [inputOf(GIF.subarray(0, 30), 'gif'), 'base64: the GIF is cut short'],
    [inputOf(Buffer.from('<svg/>')), 'base64: it holds'],
    [inputOf(GIF), 'mimeType: the bytes are image/gif'],
    [{ ...good, fileName: 'picture.jpg' }, 'fileName: the bytes are a PNG'],
    [{ ...good, base64: undefined }, 'base64: an upload needs it'],
    [{ ...good, operation: 'list' }, 'fileName: leave it out'],
    [{ ...good, platform: 'google_ads' }, 'wrong_platform'],
  ];
  for (const [input, message] of cases) await expect(upload(input)).rejects.toThrow(message);
  await expect(list({ after: '3' })).rejects.toThrow('after: pass the nextCursor');
});

test('a member, a key without the scope, suggest-only mode and a freeze each keep an upload from Meta', async () => {
  const before = await writeCount();
  const input = inputOf(pngOf());
  for (const { agent } of [
    await app.addMember('member'),
    await app.addMember('admin', { scopes: ['read', 'actions:prepare'] }),
  ])
    expect(await agent.raw('campaign_media', { input, idempotencyKey: randomUUID() })).toMatchObject({ status: 403 });
  await app.setPolicy({ mode: 'suggest' });
  await expect(upload(input)).rejects.toThrow('suggest_only');
  await app.setPolicy({ mode: 'ask' });
  onTestFinished(() =>
    setFreeze(app.deps, {
      workspaceId: app.workspace.id,
      accountIds: [app.account.id],
      frozen: false,
      actor: 'operator',
    }),
  );
  await app.agent.call('accounts_freeze', { accountId: app.account.id, reason: 'A test' });
  expect(await upload(input)).toMatchObject({ status: 'blocked', reasons: [{ code: 'frozen' }] });
  expect(await writeCount()).toBe(before);
});
