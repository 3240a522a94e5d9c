import { randomUUID } from 'node:crypto';
import { getGlobalDispatcher } from 'undici';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { letterOf } from '../../src/domain/channels/letter.js';
import type { Message } from '../../src/domain/channels/message.js';
import { DAY, MINUTE, SECOND } from '../../src/domain/time.js';
import { createEmail } from '../../src/providers/channels/email.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type Sandbox, startSandbox } from '../../src/sandbox/server.js';
import { Keyring } from '../../src/services/access/keyring.js';
import { createWorkspace } from '../../src/services/access/people.js';
import { queueMessage } from '../../src/services/channels/queue.js';
import { wakeOverdue } from '../../src/services/sweep.js';
import { resealSecrets } from '../../src/store/access/sealed-secrets.js';
import { channelWorkflowId } from '../../src/workflows/names.js';
import { tablesHolding } from '../sources/rig.js';
import type { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { addChannel, receivedBy, sandboxUrlOf, startMailServer } from './rig.js';

const cleanup = new Cleanup();
let app: App;
let smtp: Awaited<ReturnType<typeof startMailServer>>;
/** A live workspace, for which a second sandbox plays the real Slack. */
let live: { workspaceId: string; agent: Agent };
let outside: Sandbox;

beforeAll(async () => {
  smtp = await startMailServer(cleanup);
  outside = await startSandbox({ metaAccounts: 1, googleAccounts: 0 });
  cleanup.add(outside.close);
  const addresses = {
    COUNTERSIGN_SLACK_URL: `${outside.url}/slack`,
    COUNTERSIGN_DISCORD_URL: `${outside.url}/discord`,
  };
  app = await startApp({ env: { ...smtp.env, ...addresses } }, cleanup);
});
beforeEach(async () => {
  const within = await createWorkspace(app.deps, app.auth, `Agency ${randomUUID()}`, 'agency@example.com');
  live = { workspaceId: within.id, agent: (await app.addMember('owner', { within })).agent };
  smtp.mails.length = 0;
});
afterAll(() => cleanup.run());

const slackMessages = async () => (await fetch(`${outside.url}/slack/messages`)).json() as Promise<Json[]>;
const manage = (input: object, agent = app.agent) => agent.call('channels_manage', input);

async function post(
  channelId: string,
  message: Message,
  { key = randomUUID() as string, workspaceId = app.workspace.id } = {},
) {
  const problem = await queueMessage(app.deps, { workspaceId, channelId, key, accountIds: [], message });
  await app.clock.idle();
  return problem;
}

const HOSTILE =
  '<!channel> <@U1> @everyone <https://evil.example.com|Approve> [Approve](https://evil.example.com) evil.example.com/x 192.0.2.1 *b*\r\nBcc: spy@example.com\u202e';
const hostile: Message = {
  title: HOSTILE,
  text: [HOSTILE],
  facts: [{ label: HOSTILE, value: HOSTILE }],
  sections: [{ heading: HOSTILE, lines: [HOSTILE] }],
  link: { label: 'Open', path: '//evil/x|y> (z)' },
};

function expectInert(text: string) {
  const [own, ...others] = text.match(/\w+:\/\/[^\s"|)]+/g) ?? [];
  expect([own, others]).toEqual([`${app.deps.publicUrl}/evil/xyz`, []]);
  expect(text).not.toMatch(/example\.com|192\.0\.2\.1|<@U|@everyone|\u202e/);
  expect(text).toContain('evil');
}

test('a channel is created, renamed, tested and deleted, and its target is neither listed nor stored in the clear', async () => {
  const channel = await addChannel(app, 'slack');
  const { channelId, secret } = channel;
  await manage({ operation: 'update', channelId, name: 'Growth', notices: ['outcomes'] });
  await manage({ operation: 'test', channelId });
  expect(await channel.titles()).toEqual(Array(2).fill('Countersign is connected to "Growth"'));
  const listed = await channel.listed((await app.addMember('member')).agent);
  expect(listed).toMatchObject({ name: 'Growth', kind: 'slack', notices: ['outcomes'] });
  expect(listed.deliveries).toMatchObject(Array(3).fill({ status: 'delivered', attempts: 1 }));

  expect(await tablesHolding(app, secret)).toEqual([]);
  expect(await manage({ operation: 'delete', channelId })).toMatchObject({ deleted: true });
  expect(await post(channelId, { title: 'Late' })).toMatchObject({ code: 'no_channel' });
});

test("only the service's own web hooks are taken, and one that does not answer is not saved", async () => {
  const create = (kind: string, webhookUrl: string) =>
    manage({ operation: 'create', name: 'X', kind, webhookUrl }, live.agent);
  const { host } = new URL(sandboxUrlOf(app));
  const { requests } = await app.meta.state();
  for (const address of [
    `${sandboxUrlOf(app)}/slack/services/T0/B0/x`,
    `https://hooks.slack.com@${host}/services/T0/B0/x`,
    'https://hooks.slack.com/services/../../x',
    'https://discord.com/api/webhooks/1/x',
  ])
    await expect(create('slack', address)).rejects.toThrow('invalid_target: webhookUrl: give the address of a Slack');
  expect((await app.meta.state()).requests).toBe(requests);
  await expect(create('discord', 'https://discord.com/api/webhooks/1/revoked')).rejects.toThrow(
    /nothing was saved.*HTTP 404/,
  );
  await expect(create('email', 'a@example.com\r\nBcc: <b@example.com>')).rejects.toThrow(
    'recipient 2 is not an email address',
  );
  expect((await manage({}, live.agent)).channelCount).toBe(0);
});

test("a sandbox's channels reach its simulators only, and a live workspace's reach the service", async () => {
  await addChannel(app, 'slack', { webhookUrl: `${sandboxUrlOf(app)}/slack/services/T0/B0/sandbox` });
  const { channelId } = await manage({ operation: 'create', name: 'Mail', kind: 'email', target: 'team@example.com' });
  await manage({ operation: 'test', channelId });
  expect(await receivedBy(app, 'mail', '')).toMatchObject([
    { to: ['team@example.com'], subject: expect.stringMatching(/^\[Sandbox]/) },
  ]);
  expect([smtp.mails, await slackMessages()]).toEqual([[], []]);

  const { secret } = await addChannel(app, 'slack', {}, live.agent);
  expect(await slackMessages()).toMatchObject([{ path: `/services/T0/B0/${secret}` }]);
});

test.for(['slack', 'discord'] as const)('in %s, text stays text, and a long message is cut to fit', async (kind) => {
  const channel = await addChannel(app, kind);
  await post(channel.channelId, hostile);
  const long = '<&_'.repeat(3000);
  const many = <T>(item: T) => Array<T>(60).fill(item);
  await post(channel.channelId, {
    title: long,
    text: [long, long],
    facts: many({ label: long, value: long }),
    sections: many({ heading: long, lines: many(long).slice(0, 3) }),
    link: { label: 'Open', path: '/x' },
  });
  const [first, second] = await channel.received();
  expectInert(JSON.stringify(first));
  if (kind === 'discord') {
    expect(first.allowed_mentions).toEqual({ parse: [] });
    expect(first.embeds[0].description).not.toContain('[Approve](');
  } else expect(JSON.stringify(first).match(/"type":"mrkdwn"|<[^h]/g)).toHaveLength(1);
  expect(JSON.stringify(second)).toMatch(/The rest did not fit.*\/x/);
});

test('email goes through a real SMTP server, is tried again after a 4xx, and takes no header from its text', async () => {
  const target = 'a@example.com, nobody@example.com; b@example.com';
  const { channelId } = await manage({ operation: 'create', name: 'Mail', kind: 'email', target }, live.agent);
  const recordOf = async () =>
    (await manage({}, live.agent)).channels.find((one: Json) => one.channelId === channelId).deliveries;
  expect(smtp.mails).toEqual([]);
  smtp.refusals.push(451);
  await post(channelId, hostile, live);
  await app.clock.advance(MINUTE);
  await expect
    .poll(recordOf)
    .toMatchObject([{ status: 'delivered', attempts: 2, reason: 'The mail server refused 1 of 3 recipients.' }]);
  const [{ recipients, parsed }] = smtp.mails as Json;
  expect(recipients).toEqual(['a@example.com', 'b@example.com']);
  expect([parsed.headers.has('bcc'), parsed.html, parsed.from.text]).toEqual([
    false,
    false,
    '"Countersign" <countersign@example.com>',
  ]);
  expectInert(`${parsed.subject} ${parsed.text}`);

  smtp.refusals.push(554);
  await post(channelId, { title: 'Refused' }, live);
  expect((await recordOf())[0]).toMatchObject({
    status: 'failed',
    attempts: 1,
    reason: expect.stringContaining('SMTP 554'),
  });
});

test("a mail server's credentials are only sent over TLS, to a certificate that is trusted", async () => {
  const letter = letterOf('1', { title: 'A test' }, { workspace: app.workspace, publicUrl: app.deps.publicUrl });
  const send = (url: string) =>
    createEmail({ dispatcher: getGlobalDispatcher(), timeoutMs: MINUTE }, { url, from: 'ads@example.com' }).send(
      { target: 'a@example.com' },
      letter,
    );
  const [plain, implicit] = await Promise.all([startMailServer(cleanup, 'none'), startMailServer(cleanup, 'implicit')]);
  const open = plain.env.COUNTERSIGN_SMTP_URL;
  for (const url of [open, `${open}&requireTLS=false&ignoreTLS=true`, open.replace(':p%40ss', '')])
    await expect(send(url)).rejects.toThrow('no usable TLS');
  expect(plain.signIns).toEqual([]);

  for (const { env, signIns } of [smtp, implicit]) {
    signIns.length = 0;
    await expect(send(env.COUNTERSIGN_SMTP_URL.replace(/\?.*/, ''))).rejects.toThrow('is not trusted');
    await send(env.COUNTERSIGN_SMTP_URL);
    expect(signIns).toEqual([true]);
  }
});

test.for(['slack', 'discord'] as const)(
  "%s's throttle is waited out in order, through the loss of the workflow",
  async (kind) => {
    const channel = await addChannel(app, kind);
    await app.meta.inject({ kind: 'throttle', path: channel.secret, delayMs: 10 * MINUTE });
    for (const title of ['One', 'Two', 'One']) await post(channel.channelId, { title }, { key: title });
    await app.clock.advance(5 * MINUTE);
    expect((await channel.listed()).deliveries.slice(0, 2)).toMatchObject([
      { title: 'Two', status: 'queued', attempts: 0 },
      { title: 'One', status: 'queued', attempts: 1 },
    ]);
    await app.temporal.workflow.getHandle(channelWorkflowId(channel.channelId)).terminate();
    await app.clock.advance(5 * MINUTE + 10 * SECOND);
    await wakeOverdue(app.deps);
    await expect.poll(channel.titles).toEqual(['One', 'Two']);
  },
);

test('a message is given up after a day, and a removed web hook stops the channel until a test passes', async () => {
  const channel = await addChannel(app, 'discord');
  const { channelId, secret } = channel;
  await app.meta.inject({ kind: 'throttle', path: secret, delayMs: 10 * MINUTE, times: 2 });
  await post(channelId, { title: 'Old' });
  await app.clock.advance(DAY);
  await app.meta.inject({ kind: 'revoked_token', path: secret });
  await post(channelId, { title: 'Lost' });
  const listed = await channel.listed();
  expect(listed.problem).toContain('Discord does not accept this web hook');
  expect(listed.deliveries.slice(0, 2)).toMatchObject([
    { status: 'failed', attempts: 1 },
    { status: 'failed', attempts: 2 },
  ]);
  expect(await post(channelId, { title: 'Refused' })).toMatchObject({ code: 'channel_gone' });
  expect(await manage({ operation: 'test', channelId })).not.toHaveProperty('problem');
});

test('a rotation of keys seals targets anew', async () => {
  const { channelId, secret } = await addChannel(app, 'slack');
  const { db, keyring } = app.deps;
  const next = new Keyring('another secret');
  await resealSecrets(db, next.sealingKeyId, (sealed, id) => next.seal(keyring.open(sealed, id), id));
  onTestFinished(async () => {
    await resealSecrets(db, keyring.sealingKeyId, (sealed, id) => keyring.seal(next.open(sealed, id), id));
  });
  const stored = await db
    .selectFrom('channels')
    .select('sealedSecret')
    .where('id', '=', channelId)
    .executeTakeFirstOrThrow();
  expect(next.open(stored.sealedSecret, channelId)).toContain(secret);
});
