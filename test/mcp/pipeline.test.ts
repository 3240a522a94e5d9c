import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MINUTE } from '../../src/domain/time.js';
import { admit, identify } from '../../src/mcp/admit.js';
import { successResult } from '../../src/mcp/result.js';
import { runCall } from '../../src/mcp/run.js';
import { WORKSPACE_TOOLS } from '../../src/mcp/tools/index.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { createWorkspace } from '../../src/services/access/people.js';
import { connectProvider } from '../../src/services/integrations/connect.js';
import { revokeGrant } from '../../src/store/access/credentials.js';
import { Agent, decideByHook } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({}, cleanup);
}, 120_000);
afterAll(() => cleanup.run());

const namesFor = async ({ client }: Agent) => (await client.listTools()).tools.map(({ name }) => name);
const cutOf = async (name: string) => ({
  ...(await app.campaign(name)),
  direction: 'decrease',
  unit: 'percent',
  value: 7,
  reason: 'Trim',
});

describe('listing', () => {
  test('every tool has a portable name and schema, a description and explicit hints', async () => {
    const { tools, nextCursor } = await app.agent.client.listTools();
    expect([tools.length, nextCursor]).toEqual([WORKSPACE_TOOLS.length, undefined]);
    for (const { name, description, inputSchema, annotations } of tools) {
      expect(name).toMatch(/^[a-z_]{1,64}$/);
      expect(description?.length).toBeLessThan(500);
      expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$ref|anyOf|oneOf|allOf)"/);
      expect(annotations).toMatchObject({
        readOnlyHint: expect.any(Boolean),
        destructiveHint: expect.any(Boolean),
        openWorldHint: expect.any(Boolean),
      });
    }
  });

  test('accountIds narrows every tool but those that manage the workspace, and live reads say that they are', async () => {
    const { tools } = await app.agent.client.listTools();
    const names = (wanted: (tool: (typeof tools)[number]) => unknown) => tools.filter(wanted).map(({ name }) => name);
    const managing =
      /^(accounts|integrations|workflows|channels|launcher|campaign)_|^(meta_sync|jobs_status|knowledge_manage)$/;
    expect(
      names(({ inputSchema }) => !inputSchema.properties?.accountIds).filter((name) => !managing.test(name)),
    ).toEqual([]);
    expect(names(({ annotations }) => annotations?.readOnlyHint && annotations.openWorldHint).sort()).toEqual([
      'audience_estimate',
      'campaigns_setup',
      'drive_folder',
      'google_ads_library',
      'google_keyword_planner',
      'performance_period',
      'targeting_options',
      'workflows_preview',
    ]);
  });

  test('a key that only reads sees only the reads, and a member only what a member may do', async () => {
    const reads = WORKSPACE_TOOLS.filter(({ operations }) =>
      Object.values(operations).some(({ scope }) => scope === 'read'),
    ).map(({ name }) => name);
    expect((await namesFor((await app.addMember('member')).agent)).sort()).toEqual(
      [...reads, 'knowledge_manage'].sort(),
    );
    expect(await namesFor((await app.addMember('admin', { scopes: ['read'] })).agent)).toEqual(reads);
    expect(reads).not.toContain('campaigns_pause');
  });

  test("an account token reaches none of the workspace's tools", async () => {
    const agent = await Agent.connect(app.ready.mcpUrl, app.ready.sandbox?.accountToken ?? '', cleanup);
    expect(await agent.raw('accounts_list', {})).toMatchObject({ status: 400, body: { error: 'unknown_tool' } });
  });
});

describe('admission', () => {
  test('each refusal has its status and code', async () => {
    const { agent } = app;
    const input = await cutOf('Guides');
    const call = { input, idempotencyKey: 'admission-1' };
    const [member, reader, revoked, departed] = [
      await app.addMember('member'),
      await app.addMember('admin', { scopes: ['read'] }),
      await app.addMember('admin'),
      await app.addMember('admin'),
    ];
    await revokeGrant(app.deps.db, 'credentials', revoked.keyId, app.clock.now());
    await departed.setRole(null);

    const replies = [
      [
        401,
        'invalid_token',
        await agent.raw('accounts_list', {}, { authorization: '', cookie: (await app.signIn()).cookie }),
      ],
      [401, 'invalid_token', await revoked.agent.raw('accounts_list', {})],
      [403, 'forbidden', await departed.agent.raw('accounts_list', {})],
      [403, 'forbidden', await member.agent.raw('campaigns_change_budget', call)],
      [403, 'insufficient_scope', await reader.agent.raw('campaigns_change_budget', call)],
      [403, 'request_failed', await agent.raw('accounts_list', {}, { origin: 'https://example.com' })],
      [400, 'unknown_tool', await agent.raw('constructor', {})],
      [400, 'invalid_arguments', await agent.raw('accounts_list', { workspaceId: 'other' })],
      [400, 'request_failed', await agent.raw('campaigns_change_budget', { input })],
      [400, 'request_failed', await agent.post('{"jsonrpc"')],
      [400, 'request_failed', await agent.post('[]')],
      [400, 'invalid_arguments', await agent.post('{"jsonrpc":"2.0","id":1,"method":"prompts/get"}')],
      [413, 'request_failed', await agent.raw('accounts_list', { userStatement: 'x'.repeat(1_100_000) })],
    ] as const;
    expect(replies.map(([, , { status, body }]) => [status, body.error])).toEqual(
      replies.map(([status, code]) => [status, code]),
    );
    expect(replies[4][2].headers.get('www-authenticate')).toContain('scope="actions:prepare read"');
  });

  test('a change is refused if its role was lost while it waited', async () => {
    const { key, setRole } = await app.addMember('admin');
    const caller = {
      principal: await identify(app.deps, `Bearer ${key}`),
      selection: { toolsets: null, readOnly: false },
    };
    const call = { input: await cutOf('Guides'), idempotencyKey: 'demoted-1' };
    const admitted = await admit(app.deps, caller, 'campaigns_change_budget', call);
    await setRole('member');
    expect((await runCall(app.deps, admitted)).structuredContent).toMatchObject({ error: { code: 'role_changed' } });
  });

  test('a fault of the database is a 503 that tells nothing of it', async () => {
    await sql`alter table rate_windows rename to gone`.execute(app.deps.db);
    const { status, body } = await app.agent.raw('accounts_list', {});
    await sql`alter table gone rename to rate_windows`.execute(app.deps.db);
    expect([status, body.error]).toEqual([503, 'temporarily_unavailable']);
    expect(body.message).not.toContain('rate_windows');
  });

  test('a request under a foreign host name is refused', async () => {
    const status = await new Promise((resolve) =>
      request(app.ready.mcpUrl, { headers: { host: 'example.com' } }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end(),
    );
    expect(status).toBe(403);
  });

  test('bad arguments are named by path, with a remedy', async () => {
    const input = await cutOf('Guides');
    const messageFor = async (changes: object) =>
      (
        await app.agent.raw('campaigns_change_budget', {
          input: { ...input, ...changes },
          idempotencyKey: 'arguments-1',
        })
      ).body.message;

    expect(await messageFor({ value: '7 days', unit: undefined })).toMatch(
      /input\.unit: This is required.*input\.value: .*expected number/,
    );
    expect(await messageFor({ amount: 5 })).toMatch(/Remove "amount"\. It takes accountId, /);
    expect(await messageFor({ entityId: Number(input.entityId) })).toContain('input.entityId: send it as a string');
    expect(await messageFor({ entityId: '1/../me' })).toContain('string of digits');
    expect(await messageFor({ reason: 'a\u0000b' })).toContain('input.reason: remove the NUL');
    await expect(app.agent.call('jobs_status', { key: 'a\u0000b' })).rejects.toThrow('input.key: remove the NUL');
    for (const args of [null, '{}'])
      expect((await app.agent.raw('accounts_list', args)).result.accounts).toHaveLength(1);
    const deep = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"accounts_list","arguments":{"input":${'['.repeat(100_000)}${']'.repeat(100_000)}}}}`;
    expect((await app.agent.post(deep)).body.error).toBe('invalid_arguments');
  });

  test('the rate limits hold, and lift after a minute', async () => {
    const { agent, clock, account } = await startApp({ env: { COUNTERSIGN_RATE_LIMIT_SCALE: '1' } });
    const sync = (count: number) =>
      agent.raw('meta_sync', { input: { accountId: account.id }, idempotencyKey: `sync-key-${count}` });
    for (let count = 0; count < 10; count++) expect((await sync(count)).status).toBe(200);
    const refused = await sync(10);
    expect([refused.status, refused.body.error, refused.headers.get('retry-after')]).toEqual([
      429,
      'rate_limited',
      '60',
    ]);

    const statuses = await Promise.all(
      Array.from({ length: 55 }, async () => (await agent.raw('accounts_list', {})).status),
    );
    expect(statuses.filter((status) => status === 200)).toHaveLength(49);
    clock.advanceWithoutTimers(MINUTE);
    expect((await sync(10)).status).toBe(200);
  });
});

describe('idempotency', () => {
  test('a retry, mangled or not, reports where the one proposal stands; other arguments are refused', async () => {
    const input = await cutOf('Retargeting');
    const send = (given: unknown) =>
      app.agent.raw('campaigns_change_budget', { input: given, idempotencyKey: 'one-proposal' });
    const { result: first } = await send(JSON.stringify({ ...input, value: '7' }));
    expect((await send(input)).result).toEqual(first);

    await app.approve(first);
    expect((await send(input)).result).toMatchObject({ actionId: first.actionId, status: 'landed' });
    expect((await send({ ...input, value: 8 })).error.code).toBe('idempotency_key_reused');
    const { jobs } = await app.agent.call('jobs_status', {
      kind: 'operation',
      tool: 'campaigns_change_budget',
      key: 'one-proposal',
    });
    expect(jobs).toMatchObject([{ status: 'succeeded', actionId: first.actionId }]);
  });

  test('the same key sent many times at once makes one proposal; another connection has its own keys', async () => {
    const call = { input: await cutOf('Prospecting'), idempotencyKey: 'sent-at-once' };
    const replies = await Promise.all(Array.from({ length: 6 }, () => app.agent.raw('campaigns_change_budget', call)));
    expect(new Set(replies.map(({ result }) => result.actionId)).size).toBe(1);

    const other = await (await app.addMember('admin')).agent.raw('campaigns_change_budget', call);
    expect(other.result.actionId).not.toBe(replies[0]?.result.actionId);
  });

  test('"false" is never true', async () => {
    const rows = JSON.stringify([{ ...(await app.campaign('Guides')), status: 'PAUSED' }]);
    const { result } = await app.agent.raw('changes_propose', {
      input: { rows, reason: 'Stop', dryRun: 'false' },
      idempotencyKey: 'not-a-dry-run',
    });
    expect(result.status).toBe('awaiting_approval');
  });

  test('a passing platform error leaves the key free for a retry', async () => {
    const call = { input: await cutOf('Guides'), idempotencyKey: 'retry-after-error' };
    await app.meta.inject({ kind: 'transient' });
    expect((await app.agent.raw('campaigns_change_budget', call)).error.code).toBe('platform_unknown');
    expect((await app.agent.raw('campaigns_change_budget', call)).result.status).toBe('awaiting_approval');
  });

  test('callers that keep one connection busy are all served, in rounds', async () => {
    const { agent } = await app.addMember('admin');
    const target = await app.campaign('Guides');
    const served: number[] = [];
    async function keepCalling(_: unknown, caller: number) {
      for (let round = 0; round < 3; round++) {
        await agent.shiftBudget(target, -1);
        served.push(caller);
      }
    }
    await Promise.all(Array.from({ length: 8 }, keepCalling));
    expect(new Set(served.slice(0, 16)).size).toBe(8);
  });

  test('changes take turns and give up after a wait, while reads go on', async () => {
    const input = await cutOf('Guides');
    await app.meta.inject({ kind: 'slow_reply', delayMs: 9000 });
    const slow = app.agent.raw('campaigns_change_budget', { input, idempotencyKey: 'the-slow-call' });
    await expect
      .poll(async () => (await app.agent.call('jobs_status', { key: 'the-slow-call' })).jobs[0]?.status)
      .toBe('running');

    const next = () => app.agent.raw('campaigns_change_budget', { input, idempotencyKey: 'the-next-call' });
    expect((await next()).error.code).toBe('connection_busy');
    expect((await slow).result.status).toBe('awaiting_approval');
    expect((await next()).result.status).toBe('awaiting_approval');
  });

  test('a call that was cut off keeps its key blocked, and no other', async () => {
    const { agent } = await app.addMember('admin');
    const send = (idempotencyKey: string) =>
      agent.raw('meta_sync', { input: { accountId: app.account.id }, idempotencyKey });
    await send('cut-off-call');
    await app.deps.db
      .updateTable('operations')
      .set({ state: 'running', outcome: null, leaseEndsAt: new Date(0) })
      .where('key', '=', 'cut-off-call')
      .execute();

    expect((await send('cut-off-call')).error.code).toBe('operation_pending');
    expect((await agent.call('jobs_status', { kind: 'operation' })).jobs).toMatchObject([{ status: 'interrupted' }]);
    expect((await send('another-call')).result.status).toBe('queued');
  });
});

describe('results', () => {
  test('a name from the platform stays text, and every result says that it is a sandbox', async () => {
    const target = await app.campaign('Newsletter');
    await app.meta.post(target.entityId, { name: 'Sale | [click](https://example.com)\n# <b>now</b>\u202e\u200b' });
    const { body, result } = await app.agent.raw('campaigns_pause', {
      input: { ...target, reason: 'Odd name' },
      idempotencyKey: 'odd-name-1',
    });

    expect(result).toMatchObject({
      sandbox: true,
      preview: { rows: [{ entityName: 'Sale | [click](https://example.com)\n# <b>now</b>' }] },
    });
    const { text } = body.result.content[0];
    expect(text).toContain('|Sale \\| \\[click\\](https://example.com) # \\<b\\>now\\</b\\>|');
    expect(text).toContain(`- approvalUrl: ${result.approvalUrl}\n`);
    expect(text).toMatch(/^Sandbox: /);
  });

  test("accountIds narrows a call and never widens it, and the person's words go to the history", async () => {
    const outside = await app.agent.raw('reporting_overview', {
      accountIds: ['act_404'],
      userStatement: 'How are we doing?',
    });
    expect(outside).toMatchObject({
      status: 200,
      body: { result: { isError: true } },
      error: { code: 'account_not_accessible' },
    });
    expect((await app.agent.raw('accounts_list', { accountIds: [app.account.id] })).error.code).toBe(
      'account_ids_not_accepted',
    );
    expect(
      await app.deps.db.selectFrom('calls').selectAll().where('userStatement', 'is not', null).execute(),
    ).toMatchObject([
      { tool: 'reporting_overview', userStatement: 'How are we doing?', errorCode: 'account_not_accessible' },
    ]);
  });

  test("another workspace's accounts and proposals look as if they did not exist", async () => {
    const { deps, auth, account } = app;
    const proposal = await app.agent.shiftBudget(await app.campaign('Guides'), -1);
    const workspace = await createWorkspace(deps, auth, 'Other', 'other@example.com');
    await connectProvider(deps, {
      workspace,
      platform: 'meta',
      access: { secret: { accessToken: 'sandbox' }, baseUrl: null },
    });
    const { agent, hook, email } = await app.addMember('owner', { within: workspace });

    expect(await agent.call('accounts_list')).not.toHaveProperty('sandbox');
    await expect(agent.call('campaigns_structure', { accountId: account.id })).rejects.toThrow(
      /account_not_accessible/,
    );
    await expect(agent.status(proposal)).rejects.toThrow(/not_found/);
    for (const tool of ['actions_undo', 'changes_withdraw'])
      await expect(agent.call(tool, { actionId: proposal.actionId })).rejects.toThrow(/not_found/);
    expect((await agent.call('actions_recent')).actions).toEqual([]);
    expect((await decideByHook(hook, proposal)).status).toBe(404);
    expect((await (await app.signIn(email)).open(proposal.approvalUrl)).status).toBe(404);
  });

  test('a result over 256,000 bytes is refused whole', async () => {
    const principal = await identify(app.deps, `Bearer ${app.ready.sandbox?.workspaceKey}`);
    // It is sent twice: as data and as text.
    expect(successResult(principal, { text: 'x'.repeat(127_000) }).isError).toBeUndefined();
    expect(() => successResult(principal, { text: 'x'.repeat(128_000) })).toThrow(
      'over 256,000 bytes, so none of it is returned',
    );
  });

  test('accounts come 100 to a page, and long reasons shorten a page of actions_recent without losing one', async () => {
    const { agent, campaign, deps } = await startApp();
    const { position: _, ...account } = await deps.db.selectFrom('adAccounts').selectAll().executeTakeFirstOrThrow();
    const more = Array.from({ length: 100 }, (_, index) => ({
      ...account,
      id: randomUUID(),
      externalId: `act_${index}`,
      enabled: false,
    }));
    await deps.db.insertInto('adAccounts').values(more).execute();
    const { accounts, nextCursor: after } = await agent.call('accounts_list');
    expect(accounts).toHaveLength(100);
    expect(await agent.call('accounts_list', { after })).toMatchObject({ accounts: [{}], nextCursor: null });

    const pause = { ...(await campaign('Guides')), reason: 'word '.repeat(800) };
    for (let count = 0; count < 10; count++) await agent.propose('campaigns_pause', pause);
    const seen = new Set();
    for (let offset = 0; offset !== null; ) {
      const { body, result } = await agent.raw('actions_recent', { input: { offset } });
      expect(JSON.stringify(body).length).toBeLessThan(40_000);
      for (const { actionId } of result.actions) seen.add(actionId);
      offset = result.nextOffset;
    }
    expect(seen.size).toBe(10);
  });

  test("actions_recent pages, and gives review links only for this connection's own", async () => {
    const { agent } = await app.addMember('admin');
    await app.agent.shiftBudget(await app.campaign('Guides'), -1);
    const own = await agent.shiftBudget(await app.campaign('Guides'), -2);
    const { actions, nextOffset } = await agent.call('actions_recent', { limit: 2 });

    expect(actions.map(({ approvalUrl }: { approvalUrl?: string }) => approvalUrl)).toEqual([
      own.approvalUrl,
      undefined,
    ]);
    expect(actions[0].preview.rows[0].evidence).toMatchObject({
      resultKind: 'linkClicks',
      results: expect.any(Number),
    });
    expect((await agent.call('actions_recent', { limit: 1, offset: nextOffset - 1 })).actions[0].actionId).toBe(
      actions[1].actionId,
    );
  });
});
