import { expect, test } from 'vitest';
import { unique } from '../../src/domain/collections.js';
import { decideByHook } from '../support/agent.js';
import { testCleanup } from '../support/app.js';
import { briefFor, builtAs } from '../support/brief.js';
import { DriveSide, FOLDERS, folderLink } from '../support/drive.js';
import type { Json } from '../support/meta.js';
import { Visitor } from '../support/visitor.js';
import { type Account, startRig } from './rig.js';

test('180 files become 60 verified paused ads and never more, with replies dropped and the workers killed at ad 41', async () => {
  const rig = await startRig({ meta: 1, google: 0 }, testCleanup());
  const { agent, meta } = rig;
  const account = rig.accounts[0] as Account;
  const answers = { ...(await briefFor(meta, account, 'Catalogue')), folderId: folderLink(FOLDERS.large) };
  const { brief, ads } = await agent.call('launch_brief', {
    ...answers,
    copy: 'generate',
    options: { adsPerAdSet: 30 },
  });
  const copies = ads.map(({ name }: Json) => ({ ad: name, primaryText: `All about ${name}.`, headline: name }));
  const launch = await agent.call('campaigns_launch', { ...brief, copies });
  expect(await meta.writes()).toEqual([]);

  // Each fault starts to count once the one before it is spent. Ad 41 is made, and nothing after it arrives.
  const onAds = { method: 'POST', path: '/ads$' } as const;
  await meta.inject({ ...onAds, kind: 'drop_reply', skip: 10, times: 5 });
  await meta.inject({ ...onAds, kind: 'html_502', skip: 10, times: 5 });
  await meta.inject({ ...onAds, kind: 'slow_reply', skip: 10, delayMs: 2000 });
  await meta.inject({ ...onAds, kind: 'drop_request', times: 1000 });
  const adsMade = async () => (await meta.writes({ op: 'create', type: 'ad' })).length;
  expect((await decideByHook(rig.hook, launch)).status).toBe(200);
  await expect.poll(adsMade, { timeout: 200_000 }).toBeGreaterThanOrEqual(41);
  await rig.killWorkers();
  expect(await adsMade()).toBe(41);

  await meta.clearFaults();
  await meta.inject({ ...onAds, kind: 'drop_reply', times: 3 });
  await rig.replaceKilledWorkers();
  const atRest = () =>
    agent.until(launch, ({ status }) => ['landed', 'uncertain', 'partial', 'unverified'].includes(status), 200_000);
  const publication = async () =>
    (await agent.call('jobs_status', { kind: 'publication', id: launch.launchId })).launch;
  if ((await atRest()).status === 'uncertain') {
    // What may have left before the kill is never sent again until a person has looked for it.
    await expect(agent.call('campaigns_publish_draft', { draftId: launch.draftId })).rejects.toThrow(/must settle it/);
    const owner = await Visitor.signIn(rig.signInUrl);
    const { html } = await owner.open(launch.approvalUrl);
    for (const stepId of unique([...html.matchAll(/name="stepId" value="([^"]+)"/g)].map(([, id]) => id as string)))
      expect((await owner.submit(`${launch.approvalUrl}/settle`, { stepId, outcome: 'retry' })).status).toBeLessThan(
        400,
      );
  }
  expect(await atRest()).toMatchObject({ status: 'landed' });
  expect(await publication()).toMatchObject({ attempts: 1 });
  expect((await publication()).counts).toContainEqual({ type: 'ad', total: 60, verified: 60, waiting: 0, notDone: 0 });

  // The simulator's log only grows, so 60 now means that there were never more.
  expect(await adsMade()).toBe(60);
  expect((await meta.writes({ op: 'update' })).filter(({ type }) => type !== 'video')).toEqual([]);
  const built = await builtAs(meta, account, 'Catalogue');
  expect([built.campaigns.length, built.adSets.length]).toEqual([1, 2]);
  expect(unique(Object.values(built).flatMap((nodes) => nodes.map(({ status }) => status)))).toEqual(['PAUSED']);
  expect(built.ads.map(({ name }) => name)).toEqual(
    Array.from({ length: 60 }, (_, index) => `Product ${`${index + 1}`.padStart(2, '0')}`),
  );

  const files = await new DriveSide(meta.url).files(FOLDERS.large);
  const videos = await meta.writes({ op: 'update', type: 'video' });
  expect([files.length, videos.length]).toEqual([180, 90]);
  for (const { name, creative } of built.ads) {
    const { images = [], videos: shown = [], bodies } = creative.asset_feed_spec;
    const own = files.filter((file) => file.name.startsWith(name));
    const hashes = [
      ...images.map(({ hash }: Json) => hash),
      ...shown.map(({ video_id }: Json) => videos.find(({ id }) => id === video_id)?.params.sha256),
    ];
    expect(hashes.sort(), name).toEqual(
      own.map((file) => (file.name.endsWith('.mp4') ? file.sha256Checksum : file.md5Checksum)).sort(),
    );
    expect(bodies[0].text).toBe(`All about ${name}.`);
  }
}, 600_000);
