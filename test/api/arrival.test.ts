import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MEGABYTE } from '../../src/domain/creatives/image.js';
import { MINUTE } from '../../src/domain/time.js';
import { tidyStaging } from '../../src/services/changes/staging.js';
import { startApp } from '../support/app.js';

const FIRST_PART = Buffer.concat([Buffer.from('\0\0\0\x18ftypisom')], MEGABYTE);
const PART = Buffer.alloc(MEGABYTE);

async function answerTo(sending: ClientRequest) {
  const [reply] = (await once(sending, 'response')) as [IncomingMessage];
  return { status: reply.statusCode, body: await json(reply) };
}

/** Resolves once the server has the request, and waits for its body. */
async function begin(url: string, megabytes: number, headers: Record<string, string>) {
  const size = { 'content-length': megabytes * MEGABYTE, expect: '100-continue' };
  const sending = request(url, { method: 'POST', agent: false, headers: { ...size, ...headers } });
  const answer = answerTo(sending);
  // The server may close the connection on a body that is not whole.
  sending.on('error', () => {});
  await once(sending, 'continue');
  return { sending, answer };
}

test('an upload may take long while it keeps coming, and any other request has five minutes', async () => {
  const { deps, ready, workspace, account, clock, signIn, stopWorker } = await startApp();
  await stopWorker();
  const owner = await signIn();
  const page = `${ready.url}/workspaces/${workspace.id}/launches/media`;
  const formToken = /name="formToken" value="(\w+)"/.exec((await owner.open(page)).html)?.[1] ?? '';
  const upload = () =>
    begin(`${page}/file?accountId=${account.id}&name=clip.mp4`, 5, { cookie: owner.cookie, 'x-form-token': formToken });
  const partsStored = async () => (await deps.db.selectFrom('uploadedParts').select('position').execute()).length;
  /** Without a timer of its own, since the timers are ours. */
  async function untilStored(parts: number) {
    while ((await partsStored()) !== parts);
  }
  async function pass(minutes: number) {
    vi.advanceTimersByTime(minutes * MINUTE);
    clock.advanceWithoutTimers(minutes * MINUTE);
    await tidyStaging(deps);
  }
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const tooSlow = { status: 408, body: { error: 'request_failed' } };

  const stalled = await upload();
  stalled.sending.write(FIRST_PART);
  await untilStored(1);
  await pass(5);
  expect(await stalled.answer).toMatchObject(tooSlow);
  await untilStored(0);

  const slow = await upload();
  const other = await begin(`${ready.url}/v1/launcher/imports`, 1, {
    authorization: `Bearer ${ready.sandbox?.workspaceKey}`,
  });
  for (const [index, part] of [FIRST_PART, PART, PART, PART].entries()) {
    slow.sending.write(part);
    await untilStored(index + 1);
    await pass(4);
    if (index === 1) expect(await other.answer).toMatchObject(tooSlow);
  }
  slow.sending.end(PART);
  expect(await slow.answer).toEqual({ status: 200, body: { path: expect.stringMatching(/^\/actions\//) } });
  expect(await partsStored()).toBe(5);
});
