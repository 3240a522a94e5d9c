import { sql } from 'kysely';
import { beforeAll, expect, test } from 'vitest';
import { isUnderWay } from '../../src/domain/changes/status.js';
import { present } from '../../src/domain/collections.js';
import { sha256 } from '../../src/domain/digest.js';
import { HOUR, MINUTE } from '../../src/domain/time.js';
import type { Uploads } from '../../src/providers/uploads.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { syncFolder } from '../../src/services/drive/sync.js';
import { listIntents } from '../../src/store/changes/intents.js';
import { type App, startApp } from '../support/app.js';
import { type NewItem, SQUARE } from '../support/drive.js';
import { advanceWith } from './advance-with.js';
import { approveAds } from './approve-ads.js';

const CHUNK = 4096;
const SANDBOX = { metaVideoChunkBytes: CHUNK };

/** Its worker is stopped, so that each test can say where a run ends. */
let shared: App;
beforeAll(async () => {
  const cleanup = new Cleanup();
  shared = await startApp({ sandbox: SANDBOX }, cleanup);
  await shared.stopWorker();
  return () => cleanup.run();
});

async function addFile({ deps, drive, workspace }: App, item: Partial<NewItem> = {}) {
  const name = item.name ?? `${crypto.randomUUID()}.mp4`;
  const folder = await drive.addFolder(crypto.randomUUID(), [{ ...SQUARE, sizeBytes: 5 * CHUNK, ...item, name }]);
  const { assets } = await syncFolder(deps, { workspace, accountIds: null }, folder.id);
  const { id, fileId } = present(assets[0], 'asset');
  return { name, fileId, media: `drive:${id}`, sha256: sha256(await drive.bytes(fileId)) };
}
type File = Awaited<ReturnType<typeof addFile>>;

const launch = (app: App, ...files: File[]) =>
  approveAds(app, [files.map(({ name, media }) => ({ name, media: [media] }))]);
type Action = { actionId: string };

/** One run of a worker, whose uploads can be interfered with. */
const runOnce = (action: Action, interfere: (real: Uploads) => Partial<Uploads> = () => ({})) =>
  advanceWith(shared, action, ({ uploads }) => {
    const real = present(uploads, 'uploads');
    return { uploads: { ...real, ...interfere(real) } };
  });

async function runToEnd(action: Action, interfere?: Parameters<typeof runOnce>[1]) {
  for (let progress = await runOnce(action, interfere); isUnderWay(progress.status); ) {
    shared.clock.advanceWithoutTimers(progress.waitMs);
    progress = await runOnce(action, interfere);
  }
  return shared.agent.status(action);
}

/** Does something once Meta has the third chunk, before its answer is recorded. */
const atThirdChunk = (act: () => Promise<unknown>) => (real: Uploads) => ({
  async sendChunk(...given: Parameters<Uploads['sendChunk']>) {
    const answer = await real.sendChunk(...given);
    if (given[0].start === 2 * CHUNK) await act();
    return answer;
  },
});

const codesOf = ({ reasons }: { reasons: { code: string }[] }) =>
  reasons.map(({ code }) => code).filter((code) => code !== 'prerequisite_failed');
const die = () => Promise.reject(new Error('The worker died'));
const finishedAs = async ({ meta }: App, { name }: File) =>
  (await meta.writes({ type: 'video' })).filter(({ params }) => params.title === name);
const digestsOf = async (file: File) => (await finishedAs(shared, file)).map(({ params }) => params.sha256);
const startsRead = async ({ fileId }: File) =>
  (await shared.drive.downloads()).flatMap(({ id, range }) =>
    id === fileId && range ? Number(/\d+/.exec(range)?.[0]) / CHUNK : [],
  );
const adsOf = async ({ meta, account }: App, { name }: File) =>
  (await meta.list(`${account.externalId}/ads`, 'name,status,creative{object_story_spec}')).filter(
    (ad) => ad.name === name,
  );

test('an ad waits on timers for its video and gets its thumbnail, while a video that fails takes only its own ad', async () => {
  const app = await startApp({ sandbox: { ...SANDBOX, metaVideoSeconds: 600 } });
  const { agent, meta, clock } = app;
  const [good, bad] = [await addFile(app), await addFile(app, { corrupt: true })];
  const image = await addFile(app, { name: 'Stiefel "grün".png' });
  const action = await launch(app, good, bad, image);
  await agent.waitingFor(action, 'video_processing');
  await clock.advance(5 * MINUTE);
  expect([await adsOf(app, good), await adsOf(app, image)]).toMatchObject([[], [{ status: 'PAUSED' }]]);

  await clock.advance(10 * MINUTE);
  const outcome = await agent.finished(action);
  expect([outcome.status, ...codesOf(outcome)]).toEqual(['partial', 'video_failed']);
  const [video, ...again] = await finishedAs(app, good);
  expect([video?.params.sha256, again, await adsOf(app, bad)]).toEqual([good.sha256, [], []]);
  expect(await finishedAs(app, bad)).toHaveLength(1);
  const frames = await meta.list(`${video?.id}/thumbnails`, 'uri,is_preferred');
  expect((await adsOf(app, good))[0].creative.object_story_spec.video_data).toMatchObject({
    video_id: video?.id,
    image_url: frames.find((frame) => frame.is_preferred).uri,
  });
});

test('two proposals at once, and a later one, upload the same bytes once', async () => {
  const files = [await addFile(shared), await addFile(shared, { name: 'Shared.png' })] as const;
  const [first, second] = [await launch(shared, ...files), await launch(shared, ...files)];
  await Promise.all([runOnce(first), runOnce(second), runOnce(first)]);
  const later = await launch(shared, ...files);

  for (const action of [first, second, later]) expect((await runToEnd(action)).status).toBe('landed');
  expect(await digestsOf(files[0])).toEqual([files[0].sha256]);
  const intents = await Promise.all(
    [first, second, later].map(({ actionId }) => listIntents(shared.deps.db, actionId)),
  );
  const requestsFor = (file: File) => intents.flat().filter(({ entityKey }) => entityKey?.endsWith(file.sha256));
  // A start, five chunks and a finish.
  expect(files.map((file) => requestsFor(file).length)).toEqual([7, 1]);
  expect(await adsOf(shared, files[0])).toHaveLength(3);
});

test('after a worker dies, another goes on from the chunk that was in flight', async () => {
  const file = await addFile(shared);
  const before = (await startsRead(file)).length;
  const action = await launch(shared, file);
  await expect(runOnce(action, atThirdChunk(die))).rejects.toThrow('died');
  await runOnce(action);
  expect((await shared.agent.status(action)).reasons).toMatchObject([{ code: 'outcome_unknown' }]);

  expect((await runToEnd(action)).status).toBe('landed');
  expect(await digestsOf(file)).toEqual([file.sha256]);
  expect((await startsRead(file)).slice(before)).toEqual([0, 1, 2, 2, 3, 4]);
});

test.each([
  ['drop_reply', 'start', 0],
  ['drop_reply', 'chunk', 3],
  ['drop_request', 'chunk', 3],
  ['drop_reply', 'finish', 6],
  ['drop_request', 'finish', 6],
] as const)('a %s at the %s makes one video', async (kind, _phase, skip) => {
  const file = await addFile(shared);
  const action = await launch(shared, file);
  await shared.meta.inject({ kind, method: 'POST', path: '/advideos', skip });

  expect((await runToEnd(action)).status).toBe('landed');
  expect((await shared.meta.state()).faults).toEqual([]);
  expect(await digestsOf(file)).toEqual([file.sha256]);
});

test('a finish whose reply is lost makes one video even while reads do not show it', async () => {
  const file = await addFile(shared);
  const action = await launch(shared, file);
  await shared.meta.inject({ kind: 'drop_reply', method: 'POST', path: '/advideos', skip: 6 });
  await shared.meta.configure({ readLagMs: MINUTE });

  const { status } = await runToEnd(action);
  await shared.meta.configure({ readLagMs: 0 });
  expect([status, await digestsOf(file)]).toEqual(['landed', [file.sha256]]);
});

test('files that changed after approval are never used, even part way through, and the rest lands', async () => {
  const [video, image] = [await addFile(shared), await addFile(shared, { name: 'Changed.png' })];
  const sound = await addFile(shared, { name: 'Unchanged.png' });
  const action = await launch(shared, video, image, sound);
  const imagesBefore = (await shared.meta.writes({ type: 'image' })).length;
  await shared.drive.change(image.fileId, { width: 2160, height: 2160 });

  const outcome = await runToEnd(
    action,
    atThirdChunk(() => shared.drive.change(video.fileId)),
  );
  expect([outcome.status, ...codesOf(outcome)]).toEqual(['partial', 'source_changed', 'source_changed']);
  expect(await digestsOf(video)).toEqual([]);
  expect(await shared.meta.writes({ type: 'image' })).toHaveLength(imagesBefore + 1);
  expect((await Promise.all([video, image, sound].map((file) => adsOf(shared, file)))).flat()).toMatchObject([
    { name: sound.name },
  ]);
});

test('a changed chunk that Meta took as the worker died is not finished, though the file was put back', async () => {
  const file = await addFile(shared, { content: 'approved' });
  const action = await launch(shared, file);
  const swapping = (real: Uploads): Partial<Uploads> => ({
    async sendChunk(session, ...rest) {
      const answer = await atThirdChunk(die)(real).sendChunk(session, ...rest);
      if (session.start === CHUNK) await shared.drive.change(file.fileId, { content: 'other' });
      return answer;
    },
  });
  await expect(runOnce(action, swapping)).rejects.toThrow('died');
  await shared.drive.change(file.fileId, { content: 'approved' });

  expect(codesOf(await runToEnd(action))).toEqual(['source_changed']);
  expect(await digestsOf(file)).toEqual([]);
});

test.each([
  ['withdrawal', 'lapsed', (action: Action) => shared.agent.call('changes_withdraw', action)],
  ['freeze', 'frozen', () => setFrozen(new Date())],
])('a %s stops a transfer at the next chunk, and a later proposal goes on from there', async (_name, code, stop) => {
  const file = await addFile(shared);
  const before = (await startsRead(file)).length;
  const action = await launch(shared, file);

  const { reasons } = await runToEnd(
    action,
    atThirdChunk(() => stop(action)),
  );
  await setFrozen(null);
  expect(reasons.map((reason) => reason.code)).toContain(code);
  const intents = await listIntents(shared.deps.db, action.actionId);
  expect(intents.filter(({ entityKey }) => entityKey)).toHaveLength(4);
  expect(await digestsOf(file)).toEqual([]);

  expect((await runToEnd(await launch(shared, file))).status).toBe('landed');
  expect(await digestsOf(file)).toEqual([file.sha256]);
  expect((await startsRead(file)).slice(before).filter((start) => start < 3)).toEqual([0, 1, 2]);
});

const setFrozen = (frozenAt: Date | null) => shared.deps.db.updateTable('adAccounts').set({ frozenAt }).execute();

test('a session that has expired while it lay idle is begun afresh', async () => {
  const file = await addFile(shared);
  const action = await launch(shared, file);
  await expect(runOnce(action, atThirdChunk(die))).rejects.toThrow('died');
  shared.clock.advanceWithoutTimers(6 * HOUR);
  await shared.meta.inject({ kind: 'refusal', method: 'POST', path: '/advideos' });

  expect((await runToEnd(action)).status).toBe('landed');
  expect(await digestsOf(file)).toEqual([file.sha256]);
});

test('a transfer whose saved hash can no longer be read is begun afresh', async () => {
  const file = await addFile(shared);
  const action = await launch(shared, file);
  await expect(runOnce(action, atThirdChunk(die))).rejects.toThrow('died');
  await shared.deps.db
    .updateTable('uploads')
    .set({ transfer: sql`transfer || '{"hashState": "AAAA"}'` })
    .where('key', 'like', `%${file.sha256}`)
    .execute();

  expect((await runToEnd(action)).status).toBe('landed');
  expect(await digestsOf(file)).toEqual([file.sha256]);
});

test('a download that is cut off is tried again', async () => {
  const files = [await addFile(shared), await addFile(shared, { name: 'Cut off.png' })] as const;
  const action = await launch(shared, ...files);
  await shared.drive.configure({ cutDownloads: 2 });

  expect((await runToEnd(action)).status).toBe('landed');
  expect(await digestsOf(files[0])).toEqual([files[0].sha256]);
});
