import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NOTICES } from '../../src/domain/channels/channel.js';
import { HOUR, MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { addChannel, announce, fromSlack, receivedBy, SIGNING_SECRET } from './rig.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp(
    { sandbox: { metaAccounts: 3 }, env: { COUNTERSIGN_SLACK_SIGNING_SECRET: SIGNING_SECRET } },
    cleanup,
  );
});
afterAll(() => cleanup.run());

const statusOf = async (proposal: { actionId: string }) => (await app.agent.status(proposal)).status;
const headlines = async (channel: { titles(): Promise<string[]> }) =>
  (await channel.titles()).map((title) => title.split(':')[0]);
const linkingPage = () => `${app.deps.publicUrl}/workspaces/${app.workspace.id}/slack`;

async function typeCode(userId: string, code: string): Promise<string> {
  const form = {
    team_id: 'T1',
    team_domain: 'agency',
    user_id: userId,
    user_name: 'buyer',
    text: `link ${code}`,
    trigger_id: randomUUID(),
  };
  return ((await (await fromSlack(app, form).send()).json()) as Json).text;
}

async function startLinking(email?: string) {
  const visitor = await app.signIn(email);
  const code = /countersign link ([\w-]+)/.exec((await visitor.submit(`${linkingPage()}/start`)).html)?.[1] ?? '';
  return { visitor, code, confirm: (id: string) => visitor.submit(`${linkingPage()}/confirm`, { id }) };
}

async function link(userId: string, email?: string) {
  const { code, confirm, visitor } = await startLinking(email);
  await typeCode(userId, code);
  expect((await confirm(userId)).status).toBe(303);
  return visitor;
}

/** The message that each button came in. */
const messages = new Map<string, Json>();

/** Slack gives blocks ids, escapes once more, and names emoji. */
const echoed = ({ blocks }: Json) =>
  JSON.parse(
    JSON.stringify({ blocks: blocks.map((block: Json) => ({ block_id: randomUUID(), ...block })) })
      .replaceAll('&', '&amp;')
      .replaceAll('🚀', ':rocket:'),
  );

function click(userId: string, value: string, { teamId = 'T1', message, actionId, ...options }: Json = {}) {
  const id = randomUUID();
  const payload = {
    type: 'block_actions',
    team: { id: teamId },
    user: { id: userId },
    actions: [{ type: 'button', action_id: actionId ?? value.split('.')[0], value }],
    message: message ?? messages.get(value),
    response_url: `https://hooks.slack.com/actions/T1/1/${id}`,
  };
  const request = fromSlack(app, { payload: JSON.stringify(payload) }, options);
  async function answer(): Promise<Json> {
    expect((await request.send()).status).toBe(200);
    await expect.poll(() => receivedBy(app, 'slack', id)).toHaveLength(1);
    return (await receivedBy(app, 'slack', id))[0];
  }
  return { ...request, answer };
}

const buttonsOf = (message: Json): Json =>
  Object.fromEntries(
    message.blocks
      .find(({ type }: Json) => type === 'actions')
      .elements.map(({ action_id, value }: Json) => [action_id, value]),
  );

/** A row that can be proposed whatever other tests have changed. */
async function slightlyLess() {
  const target = await app.campaign('Prospecting');
  return { ...target, dailyBudget: Number(await app.meta.field(target.entityId, 'daily_budget')) / 100 - 1 };
}

/** A new proposal, with the buttons that Slack was sent for it. */
async function asked() {
  const channel = await addChannel(app, 'slack', { notices: ['approvals'] });
  const rows = [await slightlyLess()];
  const proposal = await app.agent.propose('changes_propose', { rows, reason: 'R&D says 🚀 <soon>' });
  await announce(app);
  const [message] = await channel.received();
  expect(JSON.stringify(message)).toContain('R&amp;D says 🚀 &lt;soon&gt;');
  for (const value of Object.values<string>(buttonsOf(message))) messages.set(value, echoed(message));
  return { channel, proposal, message, ...buttonsOf(message) };
}

test('a proposal, its near expiry and its outcome go to the channels that asked, and a link decides nothing', async () => {
  const [all, quiet] = [await addChannel(app, 'discord', { notices: NOTICES }), await addChannel(app, 'slack')];
  const ignored = await app.agent.shiftBudget(await app.campaign('Guides'), -10);
  const approved = await app.agent.shiftBudget(await app.campaign('Retargeting'), -10);
  await announce(app);
  const [{ embeds }] = await all.received();
  expect(embeds[0].title).toContain('USD 40.00 to USD 36.00');
  expect(embeds[0].description).toContain(`[Review it](${ignored.approvalUrl})`);
  expect((await (await app.signIn()).open(ignored.approvalUrl)).status).toBe(200);

  await app.approve(approved);
  await announce(app);
  await app.clock.advance(26 * MINUTE);
  await app.clock.advance(5 * MINUTE);
  await announce(app);
  await announce(app);
  expect(await headlines(all)).toEqual([
    'Approval needed',
    'Approval needed',
    'Applied',
    'Expires in 5 min',
    'Expired',
  ]);
  expect(await quiet.received()).toEqual([]);
});

test('a channel hears only of what its owner reaches now, and a limited admin cannot redirect another', async () => {
  const [own, hidden] = app.accounts as Json;
  const limited = await app.addMember('admin', { accountIds: [own.id] });
  const [theirs, whole] = [
    await addChannel(app, 'slack', { notices: NOTICES }, limited.agent),
    await addChannel(app, 'slack', { notices: NOTICES }),
  ];
  const pause = async (...accounts: Json[]) => {
    const rows = await Promise.all(
      accounts.map(async (one) => ({ ...(await app.campaign('Guides', one)), status: 'PAUSED' })),
    );
    return app.agent.propose('changes_propose', { rows });
  };
  for (const accounts of [[hidden], [own, hidden], [own]]) await pause(...accounts);
  await announce(app);
  expect([(await theirs.received()).length, (await whole.received()).length]).toEqual([1, 3]);
  expect((await whole.listed(limited.agent)).deliveries).toHaveLength(2);
  const update = {
    operation: 'update',
    channelId: whole.channelId,
    name: 'Mine',
    webhookUrl: 'https://hooks.slack.com/services/T0/B0/mine',
  };
  await expect(limited.agent.call('channels_manage', update)).rejects.toThrow('forbidden');

  // The reminder is already queued.
  await limited.setRole(null);
  await app.clock.advance(26 * MINUTE);
  expect(await theirs.received()).toHaveLength(1);
  expect((await theirs.listed(app.agent)).problem).toContain('has left');
  await app.clock.advance(5 * MINUTE);
  await announce(app);
});

test('a Slack user is linked only by a fresh code that the member then confirms', async () => {
  const { email } = await app.addMember('admin');
  const late = await startLinking(email);
  await app.clock.advance(11 * MINUTE);
  expect(await typeCode('U7', late.code)).toContain('wrong, used or expired');

  const { code, confirm, visitor } = await startLinking(email);
  expect((await confirm('U7')).status).toBe(409);
  expect(await typeCode('U7', code.toLowerCase())).toContain(linkingPage());
  expect(await typeCode('U8', code)).toContain('wrong, used or expired');
  expect((await visitor.open(linkingPage())).html).toContain('buyer in agency');
  const { decline, proposal } = await asked();
  expect((await click('U7', decline).answer()).text).toContain('Link your Slack user');
  expect((await confirm('U8')).status).toBe(409);
  expect((await confirm('U7')).status).toBe(303);
  expect(await statusOf(proposal)).toBe('awaiting_approval');
  await app.decide(proposal, { decision: 'decline' });
});

test('a click decides as the linked member, under the rules on approvers', async () => {
  const [admin, member] = [await app.addMember('admin'), await app.addMember('member')];
  await link('UOWNER');
  const second = await link('UADMIN', admin.email);
  await link('UMEMBER', member.email);
  const { proposal, approve } = await asked();
  const refusalOf = async (userId: string, options?: object) => {
    const answer = await click(userId, approve, options).answer();
    expect(answer).toMatchObject({ response_type: 'ephemeral', replace_original: false });
    return answer.text;
  };
  expect(await refusalOf('UMEMBER')).toContain('Only an owner or admin');
  expect(await refusalOf('UADMIN')).toContain('Only the person whose agent proposed it');
  expect(await refusalOf('UOWNER', { teamId: 'T2' })).toContain('Link your Slack user');
  await app.setPolicy({ approver: 'second_person' });
  expect(await refusalOf('UOWNER')).toContain('other than the person');

  const answer = await click('UADMIN', approve).answer();
  expect(answer).toMatchObject({ replace_original: true, text: expect.stringContaining('Approved: Daily budget') });
  expect(JSON.stringify(answer)).not.toContain('"button"');
  expect(await app.agent.finished(proposal)).toMatchObject({ status: 'landed', decision: { via: 'slack' } });

  const next = await asked();
  await second.submit(`${linkingPage()}/unlink`);
  expect((await click('UADMIN', next.approve).answer()).text).toContain('Link your Slack user');
  await app.setPolicy({ approver: 'requester' });
  await click('UOWNER', next.decline).answer();
  expect((await click('UOWNER', next.approve).answer()).text).toContain('is declined');
  expect(await statusOf(next.proposal)).toBe('declined');
});

test('a forged, altered, stale, future-dated or replayed click does nothing', async () => {
  const { proposal, approve, decline } = await asked();
  // Refused now, it would pass if it were taken again once the user is linked.
  const early = click('UNEW', approve);
  await early.answer();
  await link('UNEW');
  const declining = click('UNEW', decline);
  const refused = [
    early.send(),
    click('UNEW', approve, { secret: 'another-signing-secret' }).send(),
    click('UNEW', approve, { ageSeconds: 310 }).send(),
    click('UNEW', approve, { ageSeconds: -240 }).send(),
    click('UNEW', approve).send({ headers: {} }),
    declining.send({ body: declining.body.replace(decline, approve) }),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual(Array(6).fill(401));
  for (const value of [decline.replace('decline', 'approve'), approve.replace(proposal.planHash, 'a'.repeat(64)), ''])
    await click('UNEW', value).send();
  expect(await statusOf(proposal)).toBe('awaiting_approval');

  const sent = messages.get(approve);
  for (const reposted of [
    { message: JSON.parse(JSON.stringify(sent).replaceAll('USD', 'JPY')) },
    { message: { blocks: sent.blocks.filter(({ type }: Json) => type === 'actions') } },
    { message: { ...sent, attachments: [{ text: 'Only a test' }] } },
    { actionId: 'decline' },
  ])
    expect((await click('UNEW', approve, reposted).answer()).text).toContain('not the message that Countersign sent');

  await app.clock.advance(31 * MINUTE);
  expect((await click('UNEW', approve).answer()).text).toContain('is expired');
});

test('what a message cannot show whole cannot be approved from it', async () => {
  await announce(app);
  const channel = await addChannel(app, 'slack', { notices: ['approvals'] });
  const ad = await app.ad('Top sellers |', app.accounts[1]);
  const ads = await app.meta.list(`${app.accounts[1]?.externalId}/ads`, 'creative');
  const creativeId = ads.find(({ id }) => id !== ad.entityId)?.creative.id;
  for (const swap of [{ link: 'https://shop.example.com/new' }, { creativeId }]) {
    const proposal = await app.agent.propose('changes_propose', { rows: [{ ...ad, ...swap }] });
    await announce(app);
    await app.decide(proposal, { decision: 'decline' });
  }
  expect((await channel.received()).map((one) => Object.keys(buttonsOf(one)))).toEqual([['decline'], ['decline']]);
});

test('a blocked revert raises its alert at once, while another time zone still waits, and only once', async () => {
  await announce(app);
  const channel = await addChannel(app, 'slack');
  const [west, tokyo] = [await app.campaign('Guides'), await app.campaign('Guides', app.accounts[2])];
  const revertAt = new Date(Number(app.clock.now()) + 48 * HOUR).toISOString().slice(0, 10);
  const rows = [
    { ...west, dailyBudget: 35 },
    { ...tokyo, dailyBudget: 5000 },
  ];
  const { preview } = await app.approve(app.agent.propose('changes_propose', { rows, revertAt }));
  await app.meta.post(tokyo.entityId, { daily_budget: 4000 });
  for (const row of preview.rows.toReversed()) {
    await app.clock.advance(Date.parse(row.revertAt ?? '') - Number(app.clock.now()) + MINUTE);
    await announce(app);
    expect(await headlines(channel)).toEqual(['Not put back']);
  }
  expect(await app.meta.field(west.entityId, 'daily_budget')).toBe('4000');
});

test('withdrawing the revert of a change that stands is an alert too', async () => {
  const channel = await addChannel(app, 'slack');
  const rows = [await slightlyLess()];
  const revertAt = new Date(Number(app.clock.now()) + HOUR).toISOString();
  const { revert } = await app.approve(app.agent.propose('changes_propose', { rows, revertAt }));
  await (await app.signIn()).submit(`${app.deps.publicUrl}/actions/${revert?.actionId}/withdraw`);
  await announce(app);
  expect(JSON.stringify(await channel.received())).toContain('so the change stays');
});
