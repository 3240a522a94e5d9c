import { randomUUID } from 'node:crypto';
import { msToTs } from '@temporalio/common';
import { expect, inject, test } from 'vitest';
import { DAY, MINUTE } from '../../src/domain/time.js';
import { openDeps } from '../../src/runtime/wiring.js';
import { decide } from '../../src/services/changes/decide.js';
import { wakeOverdue } from '../../src/services/sweep.js';
import { observationWorkflowId, proposalWorkflowId } from '../../src/workflows/names.js';
import { startApp } from '../support/app.js';
import { devServer } from '../support/clock.js';
import { createDatabase } from '../support/servers.js';

test('the sweep carries on after a lost signal', async () => {
  const { agent, campaign, deps, clock } = await startApp();
  const summary = await agent.shiftBudget(await campaign('Retargeting'), 10);
  await clock.idle();
  const proposal = await deps.db.selectFrom('proposals').selectAll().executeTakeFirstOrThrow();
  const deaf = { ...deps, runs: { ...deps.runs, wakeProposal: async () => {} } };
  await decide(deaf, proposal, {
    decision: 'approve',
    planHash: proposal.planHash,
    excludedRowIds: [],
    approverId: proposal.requesterId,
    via: 'page',
  });

  await clock.advance(MINUTE);
  expect((await agent.status(summary)).status).toBe('approved');
  await wakeOverdue(deps);
  expect((await agent.finished(summary)).status).toBe('landed');
});

test('terminating workflows strands nothing and repeats nothing', async () => {
  const { agent, meta, campaign, deps, clock, temporal, approve } = await startApp();
  const [approved, ignored] = [
    await agent.shiftBudget(await campaign('Retargeting'), 10),
    await agent.shiftBudget(await campaign('Guides'), 10),
  ];
  for (const { actionId } of [approved, ignored])
    await temporal.workflow.getHandle(proposalWorkflowId(actionId)).terminate();

  expect((await approve(approved)).status).toBe('landed');
  await clock.idle();
  await temporal.workflow.getHandle(observationWorkflowId(approved.actionId)).terminate();
  await clock.advance(DAY + MINUTE);
  await wakeOverdue(deps);
  await clock.advance(5 * MINUTE);

  expect((await agent.status(approved)).observations[0]?.status).toBe('measured');
  expect(await temporal.workflow.getHandle(proposalWorkflowId(ignored.actionId)).result()).toBe('expired');
  expect(await meta.writes()).toHaveLength(1);
});

test('an operator can find a run by workspace, account and status, and its history holds no names or secrets', async () => {
  const { agent, campaign, approve, temporal, workspace, account, clock } = await startApp({ backEnd: devServer });
  const { actionId } = await approve(agent.shiftBudget(await campaign('Retargeting'), 10));
  await clock.idle();

  const query = `CountersignWorkspace = '${workspace.id}' and CountersignAccounts = '${account.id}' and CountersignStatus = 'landed'`;
  await expect.poll(async () => (await temporal.workflow.count(query)).count).toBe(1);
  const history = await temporal.workflow.getHandle(proposalWorkflowId(actionId)).fetchHistory();
  const payloads = [...JSON.stringify(history).matchAll(/"data":"([^"]+)"/g)]
    .map(([, data]) => Buffer.from(data ?? '', 'base64').toString())
    .join();
  expect(payloads).toContain(actionId);
  expect(payloads).not.toMatch(/Retargeting|Demo store|sandbox|A test/i);
});

test('processes that start together on a new namespace give each search attribute one column', async () => {
  const { deps, settings, temporal, cleanup } = await startApp({ backEnd: devServer });
  const { databaseUrl, temporalAddress } = inject('servers');
  const { workflowService } = temporal.connection;
  const wiring = { settings, publicUrl: deps.publicUrl, databaseUrl: await createDatabase(databaseUrl, cleanup) };
  const namespace = randomUUID();
  await workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod: msToTs('1 day') });

  const config = { namespace, connectionOptions: { address: temporalAddress } };
  await Promise.all(Array.from({ length: 4 }, () => openDeps({ ...wiring, temporal: config }, cleanup)));

  const aliases = (await workflowService.describeNamespace({ namespace })).config?.customSearchAttributeAliases;
  expect(Object.values(aliases ?? {}).sort()).toEqual([
    'CountersignAccounts',
    'CountersignStatus',
    'CountersignWorkspace',
  ]);
});
