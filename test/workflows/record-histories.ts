import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { present } from '../../src/domain/collections.js';
import { VERSION } from '../../src/domain/version.js';
import { withCleanup } from '../../src/runtime/cleanup.js';
import {
  automationScheduleId,
  automationWorkflowId,
  batchWorkflowId,
  channelWorkflowId,
  deliveryWorkflowId,
  observationWorkflowId,
  proposalWorkflowId,
  signalCheckScheduleId,
  sourceScheduleId,
  sourceWorkflowId,
  syncScheduleId,
  syncWorkflowId,
} from '../../src/workflows/names.js';
import { purchase, senderFor } from '../signals/sender.js';
import { Agent, decideByHook } from '../support/agent.js';
import { launchServer, runCli } from '../support/cli.js';
import { fileLink } from '../support/drive.js';
import { MetaSide } from '../support/meta.js';
import { startServers } from '../support/servers.js';

// Records this version's histories from the built product, in real time. One that is already recorded is kept.
await withCleanup(async (cleanup) => {
  const { dataDir, databaseUrl, temporalAddress } = await startServers(cleanup);
  const env = {
    DATABASE_URL: databaseUrl,
    TEMPORAL_ADDRESS: temporalAddress,
    COUNTERSIGN_DATA_DIR: `${dataDir}/product`,
  };
  const { ready } = await launchServer(['start', '--port=0'], cleanup, { env });
  const connection = await Connection.connect({ address: temporalAddress });
  cleanup.add(() => connection.close());
  const temporal = new Client({ connection });
  const [agent, meta] = [
    await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup),
    new MetaSide(ready.sandbox.url),
  ];
  const [account] = (await agent.call('accounts_list')).accounts;
  const cut = async (name: string) =>
    agent.shiftBudget(
      {
        accountId: account.id,
        entityType: 'campaign',
        entityId: await meta.idOf(account.externalId, 'campaigns', name),
      },
      -5,
    );
  async function trigger(scheduleId: string): Promise<string> {
    const schedule = temporal.schedule.getHandle(scheduleId);
    await schedule.trigger();
    await sleep(3000);
    return (await schedule.describe()).info.recentActions[0]?.action.workflow.workflowId ?? '';
  }
  const runs: Record<string, string> = {};

  await runCli(['policy', 'set', 'expiryMinutes=1'], { env });
  runs.expired = proposalWorkflowId((await cut('Guides')).actionId);
  await runCli(['policy', 'unset', 'expiryMinutes'], { env });
  runs.awaiting = proposalWorkflowId((await cut('Guides')).actionId);

  const declined = await cut('Guides');
  await decideByHook(ready.sandbox.approvalHook, declined, { decision: 'decline' });
  runs.declined = proposalWorkflowId(declined.actionId);

  const landed = await cut('Retargeting');
  await meta.inject({ kind: 'throttle', method: 'POST' });
  await meta.configure({ reviewDelaySeconds: 1 });
  await decideByHook(ready.sandbox.approvalHook, landed);
  await agent.finished(landed);
  runs.landed = proposalWorkflowId(landed.actionId);
  runs.observing = observationWorkflowId(landed.actionId);

  await meta.inject({ kind: 'transient', path: '/insights' });
  runs['requested-sync'] = syncWorkflowId((await agent.call('meta_sync', { accountId: account.id })).jobId);
  await temporal.workflow.getHandle(runs.expired).result();
  runs['scheduled-sync'] = await trigger(syncScheduleId(account.id));

  const { connections } = await agent.call('integrations_status');
  const { connectionId } = connections.find(({ provider }: { provider: string }) => provider === 'shopify');
  await meta.inject({ kind: 'throttle', path: '/shopify/', skip: 1 });
  runs['scheduled-source-sync'] = await trigger(sourceScheduleId(connectionId));
  runs['source-sync'] = sourceWorkflowId(connectionId);
  await temporal.workflow.getHandle(runs['source-sync']).result();

  const signalId = (await agent.call('signals_review')).signal.id;
  await meta.inject({ kind: 'transient', path: '/events' });
  await senderFor(present(ready.sandbox.signal, 'Signal'))(purchase());
  await sleep(500);
  runs.delivery = deliveryWorkflowId(signalId);
  await temporal.workflow.getHandle(runs.delivery).result();
  await meta.inject({ kind: 'transient', path: '/dataset_quality' });
  runs.reconciliation = await trigger(signalCheckScheduleId(signalId, 'reconciliation'));
  runs['match-quality-waiting'] = await trigger(signalCheckScheduleId(signalId, 'match-quality'));

  const source_adset_id = await meta.idOf(account.externalId, 'adsets', 'Backpacks');
  const [{ id: source_ad_id }] = await meta.list(`${source_adset_id}/ads`, 'id');
  const items = [{ drive_link: fileLink('sandbox-tidy-hero-1x1-png') }];
  const draft = { accountId: account.id, source_adset_id, source_ad_id, mode: 'add_to_adset', items };
  const { batch_id } = await agent.call('launcher_draft_batch', draft);
  await meta.inject({ kind: 'transient', method: 'GET', times: 3 });
  let batch = await agent.call('launcher_execute_batch', { batch_id });
  for (; batch.status === 'proposing'; await sleep(3000))
    batch = await agent.call('launcher_batch_status', { batch_id });
  await decideByHook(ready.sandbox.approvalHook, batch);
  runs.batch = batchWorkflowId(batch_id);
  await temporal.workflow.getHandle(runs.batch).result();

  const webhookUrl = 'https://hooks.slack.com/services/T0/B0/sandbox';
  const channel = { operation: 'create', name: 'Team', kind: 'slack', webhookUrl, notices: ['approvals'] };
  runs.channel = channelWorkflowId((await agent.call('channels_manage', channel)).channelId);
  await meta.inject({ kind: 'throttle', path: '/slack/' });
  await cut('Guides');
  await sleep(5000);

  const template = { operation: 'create', templateId: 'stop_loss', timeZone: 'UTC' };
  const { automationId } = await agent.call('workflows_manage', template);
  await meta.inject({ kind: 'transient', method: 'GET', times: 3 });
  runs['requested-automation'] = automationWorkflowId((await agent.call('workflows_run', { automationId })).jobId);
  await temporal.workflow.getHandle(runs['requested-automation']).result();
  const { definition } = await agent.call('workflows_manage', {
    operation: 'set_enabled',
    automationId,
    enabled: true,
  });
  const schedule = { timeZone: 'UTC', at: [new Date(Date.now() + 70_000).toISOString().slice(11, 16)] };
  await agent.call('workflows_manage', {
    operation: 'save',
    automationId,
    name: 'Soon',
    definition: { ...definition, schedule },
  });
  await sleep(75_000);
  const { recentActions } = (await temporal.schedule.getHandle(automationScheduleId(automationId)).describe()).info;
  runs['scheduled-automation'] = recentActions[0]?.action.workflow.workflowId ?? '';

  for (const [name, workflowId] of Object.entries(runs)) {
    const file = new URL(`histories/${VERSION}-${name}.json`, import.meta.url);
    const json = historyToJSON(await temporal.workflow.getHandle(workflowId).fetchHistory());
    // A worker's identity holds the name of the machine.
    const history = JSON.parse(json.replace(/\d+@[\w.]+/g, 'worker'));
    if (!existsSync(file)) writeFileSync(file, `${JSON.stringify({ workflowId, history })}\n`);
  }
});
