import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createApp } from '../../src/api/app.js';
import { DAY, later } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { issueCredential } from '../../src/services/access/credentials.js';
import { requireMember } from '../../src/services/access/people.js';
import { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { serveOnLoopback } from '../support/loopback.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({}, cleanup);
});
afterAll(() => cleanup.run());

test.for(['workspace_key', 'account_token'] as const)('a %s is stored hashed, and expires', async (kind) => {
  const { deps, workspace, account, clock, ready } = app;
  const { token } = await issueCredential(deps, {
    workspaceId: workspace.id,
    userId: (await requireMember(deps, workspace)).userId,
    name: 'For a day',
    kind,
    scopes: ['read'],
    expiresAt: later(clock.now(), DAY),
    ...(kind === 'account_token' && { accountId: account.id, tier: 'read' }),
  });
  expect(JSON.stringify(await sql`select * from credentials`.execute(deps.db))).not.toContain(token.slice(-20));

  const { client } = await Agent.connect(ready.mcpUrl, token, cleanup);
  await client.ping();
  clock.advanceWithoutTimers(DAY);
  await expect(client.ping()).rejects.toThrow(/invalid_token/);
});

test('a bearer token opens no page and approves nothing', async () => {
  const { approvalUrl, planHash, actionId } = await app.agent.shiftBudget(await app.campaign('Guides'), 5);
  const sending = {
    headers: { authorization: `Bearer ${app.ready.sandbox?.workspaceKey}` },
    redirect: 'manual',
  } as const;
  const decision = { decision: 'approve', planHash, actionId };

  const page = await fetch(approvalUrl, sending);
  expect(page.headers.get('location')).toMatch(/^\/sign-in/);
  await fetch(`${approvalUrl}/decide`, { ...sending, method: 'POST', body: new URLSearchParams(decision) });
  expect((await fetch(app.hook.url, { ...sending, method: 'POST', body: JSON.stringify(decision) })).status).toBe(401);
  expect((await app.agent.status({ actionId })).status).toBe('awaiting_approval');
});

test("API servers share the limits, and a person's allowance covers all of their keys", async () => {
  // A tenth of each limit: 6 calls for a key, and 18 for a person.
  const { deps, auth, workspace, ready, cleanup } = await startApp({ env: { COUNTERSIGN_RATE_LIMIT_SCALE: '0.1' } });
  const second = await serveOnLoopback(createApp(deps, auth).callback(), cleanup);
  const grant = { workspaceId: workspace.id, userId: (await requireMember(deps, workspace)).userId, name: 'Busy' };

  const admitted = [];
  for (let keys = 0; keys < 4; keys++) {
    const { token } = await issueCredential(deps, { ...grant, kind: 'workspace_key', scopes: ['read'] });
    const agents = await Promise.all([ready.mcpUrl, `${second}/mcp`].map((url) => Agent.connect(url, token, cleanup)));
    const statuses = [];
    for (let round = 0; round < 4; round++)
      for (const agent of agents) statuses.push((await agent.raw('accounts_list', {})).status);
    admitted.push(statuses.filter((status) => status === 200).length);
  }
  expect(admitted).toEqual([6, 6, 6, 0]);
});
