import { createHash } from 'node:crypto';
import * as modern from '@modelcontextprotocol/client';
import { sql } from 'kysely';
import { symbols } from 'pino';
import { expect, test, vi } from 'vitest';
import { MEGABYTE } from '../../../src/domain/creatives/image.js';
import { DAY, HOUR, MINUTE } from '../../../src/domain/time.js';
import { stageImage } from '../../../src/services/changes/staging.js';
import { tidy } from '../../../src/services/installation/retention.js';
import { listStagedMedia } from '../../../src/store/changes/media.js';
import { proposalWorkflowId } from '../../../src/workflows/names.js';
import { accountAgent, actionOn, copyOf, stagedAction, uploadOf } from '../../support/account-agent.js';
import { type App, startApp } from '../../support/app.js';
import { useBrowser } from '../../support/browser.js';
import { pngOf } from '../../support/images.js';
import type { Json } from '../../support/meta.js';

const open = useBrowser();
const digest = (algorithm: string, content: Buffer) => createHash(algorithm).update(content).digest('hex');

/** The tables that hold any of these texts, in any column. */
async function tablesHolding({ deps: { db } }: App, texts: string[]): Promise<string[]> {
  const holding = [];
  for (const { name } of await db.introspection.getTables()) {
    const { rows } =
      await sql`select from ${sql.table(name)} one where one::text like any(${texts.map((text) => `%${text}%`)}) limit 1`.execute(
        db,
      );
    if (rows.length > 0) holding.push(name);
  }
  return holding;
}

test('an uploaded image becomes a paused copy of an ad, which stays IN_PROCESS for hours and then lands', async () => {
  const app = await startApp();
  const [agent, image] = [await accountAgent(app), pngOf()];
  const uploading = uploadOf(image);
  const upload = await agent.call('upload-asset', uploading);
  expect(upload).toMatchObject({ status: 'awaiting_approval', preview: { title: 'Upload image "autumn.png"' } });
  expect(
    Object.fromEntries(upload.evidence_provenance[0].observed.map(({ field, value }: Json) => [field, value])),
  ).toEqual({
    staged_asset_id: upload.actions[0].params.staged_asset_id,
    content_sha256: digest('sha256', image),
    mime_type: 'image/png',
    size_bytes: image.length,
    account_id: app.account.id,
    frozen: true,
    immutable: true,
  });
  expect(await app.meta.writes()).toEqual([]);

  await app.approve(upload);
  const { asset_id } = (await agent.call('upload-asset', uploading)).actions[0].result;
  expect(asset_id).toBe(`image:${digest('md5', image)}`);
  expect((await agent.call('get-creative-library')).images).toContainEqual(
    expect.objectContaining({ asset_id, name: 'autumn.png', ad_count: 0, performance: null }),
  );

  await app.meta.configure({ reviewDelaySeconds: 5 * 3600 });
  const [source] = await app.meta.list(`${app.account.externalId}/ads`, 'id');
  const copying = copyOf({ entityId: source.id }, asset_id);
  const copy = await agent.call('duplicate-ad-with-creative', copying);
  await app.decide(copy);
  await app.agent.waitingFor(copy, 'in_review');
  await app.clock.advance(4 * HOUR);
  const waiting = await agent.call('duplicate-ad-with-creative', copying);
  expect(waiting).toMatchObject({ status: 'verifying', reasons: [{ message: expect.stringContaining('IN_PROCESS') }] });
  await app.clock.advance(3 * HOUR);
  await app.agent.finished(copy);
  expect((await agent.call('duplicate-ad-with-creative', copying)).status).toBe('landed');
  expect(
    await app.meta.get(waiting.actions[0].result.ad_id, { fields: 'effective_status,creative{image_hash}' }),
  ).toMatchObject({
    effective_status: 'PAUSED',
    creative: { image_hash: digest('md5', image) },
  });
  expect((await app.meta.writes()).map(({ type }) => type)).toEqual(['image', 'creative', 'ad']);

  // A refused call is recorded too.
  await expect(agent.call('upload-asset', uploadOf(image, { filename: 'a.jpg' }))).rejects.toThrow(
    /^filename_mismatch/,
  );
  const sample = image.subarray(300, 312);
  expect(await tablesHolding(app, [sample.toString('base64'), sample.toString('hex')])).toEqual(['staged_media']);
  const { events } = await app.temporal.workflow.getHandle(proposalWorkflowId(upload.actionId)).fetchHistory();
  expect(JSON.stringify(events).length).toBeGreaterThan(1000);
  expect(JSON.stringify(events)).not.toMatch(/"[\w+/]{1000}/);
});

test('no log holds the bytes of an image, even when the database quotes them in an error', async () => {
  const app = await startApp();
  const { db, log } = app.deps;
  const written = vi.spyOn((log as Json)[symbols.streamSym], 'write').mockReturnValue(true);
  log.level = 'trace';
  const [agent, image] = [await accountAgent(app), pngOf()];
  await expect(agent.call('upload-asset', uploadOf(image, { filename: 'a.jpg' }))).rejects.toThrow(
    /^filename_mismatch/,
  );
  await sql`alter table staged_media add constraint broken check (false)`.execute(db);
  await expect(agent.call('upload-asset', uploadOf(image))).rejects.toThrow(/^internal_error/);
  await sql`alter table staged_media drop constraint broken`.execute(db);
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: 'adimages' });
  expect((await app.approve(agent.call('upload-asset', uploadOf(image)))).status).toBe('failed');
  expect((await app.approve(agent.call('upload-asset', uploadOf(image)))).status).toBe('landed');

  const logged = written.mock.calls.join();
  expect(logged).toMatch(/broken.*tool failed/);
  for (const sample of [image.subarray(0, 12), image.subarray(300, 312)])
    for (const form of [sample.toString('base64'), sample.toString('hex'), sample.join()])
      expect(logged).not.toContain(form);
});

test('an 8 MB image lands whole, and only an account token may send so much', async () => {
  const app = await startApp();
  const [agent, image] = [await accountAgent(app), pngOf(1673)];
  expect(image.length).toBeGreaterThan(8 * MEGABYTE);
  const args = uploadOf(image, { content_base64: image.toString('base64').replace(/.{76}/g, '$&\r\n') });
  expect((await app.approve(agent.call('upload-asset', args))).status).toBe('landed');
  expect(await app.meta.writes()).toMatchObject([{ params: { hash: digest('md5', image) } }]);

  const newer = new modern.Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  const requestInit = { headers: { authorization: `Bearer ${app.ready.sandbox?.accountToken}` } };
  await newer.connect(new modern.StreamableHTTPClientTransport(new URL(app.ready.mcpUrl), { requestInit }));
  app.cleanup.add(() => newer.close());
  expect((await newer.callTool({ name: 'upload-asset', arguments: args })).structuredContent).toMatchObject({
    status: 'awaiting_approval',
  });

  const small = uploadOf(pngOf(600));
  expect((await app.agent.raw('upload-asset', small)).status).toBe(413);
  expect((await agent.raw('upload-asset', small, { authorization: 'Bearer cs_acct_unknown' })).status).toBe(401);
  expect((await agent.raw('upload-asset', uploadOf(image, { content_base64: 'A'.repeat(16 * MEGABYTE) }))).status).toBe(
    413,
  );
  const refusals: [object, RegExp][] = [
    [{ asset_type: 'video' }, /asset_type: Must be .{1,2}image/],
    [{ filename: `${'a'.repeat(97)}.png` }, /filename: Too big/],
    [{ filename: '../a.png' }, /filename: Give the file's name alone/],
    [{ content_base64: undefined }, /content_base64: This is required/],
    [{ content_base64: 'data:image/png;base64,iVBORw0KGgo=' }, /^invalid_image.*data URI/],
    [{ rationale: ' ' }, /rationale: Too small/],
    [{ rationale: 'x'.repeat(1001) }, /rationale: Too big/],
  ];
  for (const [change, refusal] of refusals)
    await expect(agent.call('upload-asset', uploadOf(pngOf(), change))).rejects.toThrow(refusal);
  expect(await listStagedMedia(app.deps.db, [app.account.id])).toHaveLength(1);
});

test('staged bytes cannot change, are bounded, and go once no open proposal needs them', async () => {
  const app = await startApp();
  const { deps, account, clock } = app;
  const agent = await accountAgent(app);
  await app.setPolicy({ expiryMinutes: 3 * 24 * 60 });
  const [waiting, declined] = [
    await agent.call('upload-asset', uploadOf()),
    await agent.call('upload-asset', uploadOf()),
  ];
  await app.decide(declined, { decision: 'decline' });
  await expect(deps.db.updateTable('stagedMedia').set({ content: pngOf() }).execute()).rejects.toThrow(
    'check constraint',
  );
  const stagedIds = async () => (await listStagedMedia(deps.db, [account.id])).map(({ id }) => id);

  await tidy(deps, 800);
  expect(await stagedIds()).toHaveLength(2);
  clock.advanceWithoutTimers(DAY + MINUTE);
  await tidy(deps, 800);
  expect(await stagedIds()).toEqual([waiting.actions[0].params.staged_asset_id]);
  await expect(agent.propose([stagedAction(declined)])).rejects.toThrow(/^staged_asset_not_found/);

  const roomForTwo = pngOf().length * 2;
  const stage = (content: Buffer) => stageImage(deps, account, { content, mimeType: 'image/png' }, roomForTwo);
  const [second, third] = [pngOf(), pngOf()];
  expect(await stage(second)).toEqual(await stage(second));
  await expect(stage(third)).rejects.toMatchObject({ code: 'staging_full', temporary: true });
  clock.advanceWithoutTimers(11 * MINUTE);
  const { id } = await stage(third);
  expect((await stagedIds()).sort()).toEqual([waiting.actions[0].params.staged_asset_id, id].sort());
  expect((await app.approve(waiting)).status).toBe('landed');
});

test("the approver sees the image, the evidence and the platform's names, and approves", async () => {
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const agent = await accountAgent(app);
  const { page, press, text } = await open(app.ready.signInUrl);
  const photo = await page.screenshot({ type: 'jpeg', clip: { x: 0, y: 0, width: 320, height: 200 } });
  const staging = await agent.call('upload-asset', uploadOf(photo, { filename: '<b>sale.JPG' }));
  const target = await app.campaign('Guides');
  const { gateway_verified } = await agent.call('get_performance');
  const proposal = await agent.propose(
    [stagedAction(staging), actionOn(target, 'set_status', { status: 'paused' }, 'An old test')],
    {
      evidence: [{ source_tool: 'get_performance', fields_used: ['gateway_verified'] }],
    },
  );

  await page.goto(proposal.approvalUrl);
  const shown = page.getByAltText('The staged file <b>sale.JPG');
  expect(await shown.evaluate((image: Json) => [image.naturalWidth, image.naturalHeight])).toEqual([320, 200]);
  expect(await text()).toContain(`gateway_verified\n${gateway_verified}`);
  for (const words of [
    await app.meta.field(target.entityId, 'name'),
    'The agent knew it by another name',
    'The reason for set_status',
  ])
    expect(await text()).toContain(words);
  expect(await text()).not.toContain('An old test');

  const url = new URL((await shown.getAttribute('src')) ?? '', proposal.approvalUrl).href;
  const outsider = await app.addMember('admin', { accountIds: app.accounts.slice(1).map(({ id }) => id) });
  expect((await fetch(url, { redirect: 'manual' })).headers.get('location')).toContain('/sign-in');
  expect((await (await app.signIn(outsider.email)).open(url)).status).toBe(404);
  const unrelated = await agent.call('upload-asset', uploadOf());
  expect((await (await app.signIn()).open(url.replace(proposal.actionId, unrelated.actionId))).status).toBe(404);

  await press('Approve the ticked changes');
  await page.getByText('Landed', { exact: true }).waitFor();
  expect(await app.meta.writes({ type: 'image' })).toMatchObject([{ params: { hash: digest('md5', photo) } }]);
});
