import { afterAll, beforeAll, expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import type { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { newOwner } from './owner.js';

const cleanup = new Cleanup();
let app: App;
let connection: { provider: string; connectionId: string };
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  const [{ provider, connectionId }] = (await app.agent.call('integrations_status')).connections;
  connection = { provider, connectionId };
});
afterAll(() => cleanup.run());

const setEnabled = (accountId: string, enabled: boolean, agent: Agent = app.agent) =>
  agent.call('accounts_update', { accountId, enabled });
const statusOf = async (id: string) => (await app.agent.call('jobs_status', { id })).status;

test('a disabled account is hidden and not synced, and nothing changes at Meta', async () => {
  const { agent, account, accounts } = app;
  await setEnabled(account.externalId, false);
  expect((await agent.call('accounts_list')).accounts).toMatchObject([{ enabled: false }, { enabled: true }]);
  await expect(agent.call('campaigns_structure', { accountId: account.id })).rejects.toThrow('account_not_accessible');
  const { jobs } = await agent.call('integrations_sync', connection);
  expect(jobs).toMatchObject([{ accountId: accounts[1]?.id }]);
  await expect.poll(() => statusOf(jobs[0].jobId)).toBe('succeeded');

  for (const { id } of accounts) await setEnabled(id, false);
  await expect(agent.call('integrations_sync', connection)).rejects.toThrow('no_enabled_accounts: connectionId');
  for (const { id } of accounts) await setEnabled(id, true);
  expect((await agent.call('jobs_status', { kind: 'background' })).jobs[1]).toMatchObject({ accountId: account.id });
  expect(await app.meta.writes()).toEqual([]);
});

test('an admin of one account sees and manages only that one', async () => {
  const other = present(app.accounts[1], 'second account');
  const { agent } = await app.addMember('admin', { accountIds: [app.account.id] });
  const { connectionId } = connection;
  const detail = await agent.call('integrations_detail', { connectionId });
  expect(detail).toMatchObject({ accountCount: 1, accounts: [{ id: app.account.id }] });
  expect((await agent.call('integrations_sync', connection)).jobs).toMatchObject([{ accountId: app.account.id }]);
  await expect(setEnabled(other.id, false, agent)).rejects.toThrow('account_not_accessible');
  const { jobId } = await app.agent.call('meta_sync', { accountId: other.id });
  await expect(agent.call('jobs_status', { id: jobId })).rejects.toThrow('not_found');
  const call = { input: connection, idempotencyKey: 'limited-1' };
  expect(await agent.raw('integrations_disconnect', call)).toMatchObject({ status: 403 });
});

test('accountIds narrows the status, and another workspace finds no connection', async () => {
  expect((await app.agent.raw('integrations_status', { accountIds: [app.account.id] })).result).toMatchObject({
    connections: [{ accountCount: 1 }],
  });
  const { agent, connections } = await newOwner(app, 'stranger');
  expect(await connections()).toEqual([]);
  expect((await agent.call('integrations_catalog')).providers).toMatchObject(
    Array(9).fill({ authentication: ['token'] }),
  );
  for (const tool of ['integrations_sync', 'integrations_disconnect'])
    await expect(agent.call(tool, connection)).rejects.toThrow('not_found: connectionId');
});

test("jobs_status finds a connection's own calls by tool and key, and keeps their outcomes apart", async () => {
  const { agent } = await app.addMember('admin');
  const update = (accountId: string, idempotencyKey: string) =>
    agent.raw('accounts_update', { input: { accountId, enabled: true }, idempotencyKey });
  await update(app.account.id, 'enable-known');
  await update('act_1', 'enable-unknown');
  const query = { tool: 'accounts_update', key: 'enable-unknown' };
  const { jobs } = await agent.call('jobs_status', query);
  expect(jobs).toMatchObject([{ kind: 'operation', status: 'refused', detail: expect.stringContaining('act_1') }]);
  expect(await agent.call('jobs_status', { id: jobs[0].id })).toMatchObject(query);
  expect((await agent.call('jobs_status', { key: 'enable-known' })).jobs).toMatchObject([{ status: 'succeeded' }]);

  expect((await app.agent.call('jobs_status', query)).jobs).toEqual([]);
  await expect(statusOf(jobs[0].id)).rejects.toThrow('not_found: id');
  await expect(statusOf('not-an-id')).rejects.toThrow('not_found: id');
  await expect(agent.call('jobs_status', { kind: 'action', key: 'a' })).rejects.toThrow('invalid_filter');
  await expect(agent.call('jobs_status', { key: 'a\0' })).rejects.toThrow(/invalid_/);
  expect((await agent.call('jobs_status', { kind: 'workflow' })).jobs).toEqual([]);
});

test('a proposal that was waiting when its connection ended is never sent', async () => {
  const app = await startApp();
  const [{ provider, connectionId }] = (await app.agent.call('integrations_status')).connections;
  const proposal = await app.agent.shiftBudget(await app.campaign('Guides'), -10);
  expect((await app.agent.call('jobs_status', { kind: 'action' })).jobs).toMatchObject([
    { id: proposal.actionId, status: 'awaiting_approval' },
  ]);
  expect(await app.agent.call('integrations_disconnect', { provider, connectionId })).toMatchObject({
    revokedAtProvider: false,
  });
  await app.decide(proposal);
  await app.clock.idle();
  expect(await app.agent.finished(proposal)).toMatchObject({ status: 'blocked' });
  expect(await app.meta.writes()).toEqual([]);
});
