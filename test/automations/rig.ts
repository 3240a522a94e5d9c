import { expect } from 'vitest';
import type { AdAccount } from '../../src/domain/access/account.js';
import { addDays, dayIn } from '../../src/domain/days.js';
import type { Agent } from '../support/agent.js';
import type { App } from '../support/app.js';
import type { Json } from '../support/meta.js';

export const PATIENCE = { timeout: 60_000, interval: 25 };
export const DAILY = { timeZone: 'UTC', at: ['09:00'] };
export const LOSER = 'Untested audience';

/** Every running ad that spent in the last week, the dearest first. */
export const SPENDERS = {
  id: 'ads',
  type: 'ad_metrics',
  level: 'ad',
  conditions: [{ field: 'spend', op: '>', value: 0 }],
};
export const pausing = (terms: object = {}) => ({
  type: 'propose',
  source: 'ads',
  change: 'pause',
  maxChanges: 1,
  ...terms,
});

export const fromTemplate = (agent: Agent, templateId: string, input: object = {}): Promise<Json> =>
  agent.call('workflows_manage', { operation: 'create', templateId, timeZone: 'UTC', ...input });

export const save = (agent: Agent, { automationId }: Json, definition: object, name = 'A rule'): Promise<Json> =>
  agent.call('workflows_manage', {
    operation: 'save',
    automationId,
    name,
    definition: { schedule: DAILY, ...definition },
  });

export const define = async (agent: Agent, definition: object): Promise<Json> =>
  save(agent, await fromTemplate(agent, 'daily_digest'), definition);

export const setEnabled = (agent: Agent, { automationId }: Json, enabled = true): Promise<Json> =>
  agent.call('workflows_manage', { operation: 'set_enabled', automationId, enabled });

export async function finished(agent: Agent, id: string): Promise<Json> {
  const look = () => agent.call('jobs_status', { kind: 'workflow', id });
  await expect.poll(async () => (await look()).finishedAt, PATIENCE).toBeDefined();
  return look();
}

export const run = async (agent: Agent, { automationId }: Json): Promise<Json> =>
  finished(agent, (await agent.call('workflows_run', { automationId })).jobId);

export const proposalOf = (agent: Agent, { actionIds }: Json) => agent.status({ actionId: actionIds[0] });

export async function readSource(agent: Agent, node: object): Promise<Json> {
  return (await agent.call('workflows_preview', { operation: 'source', node, timeZone: 'UTC' })).sources[0];
}

export const todayOf = ({ clock }: App, { timeZone }: AdAccount, offset = 0) =>
  addDays(dayIn(timeZone, clock.now()), offset);

/** Meta's own rows for the ads, from so many days ago to so many, optionally a row a day. */
export async function adsOnMeta(app: App, account: AdAccount, [from, to]: [number, number], params: object = {}) {
  const rows = await app.meta.list(`${account.externalId}/insights`, 'ad_id,ad_name,spend,actions', {
    level: 'ad',
    // Meta leaves archived ads out unless they are asked for.
    filtering: [
      {
        field: 'ad.effective_status',
        operator: 'IN',
        value: ['ACTIVE', 'PAUSED', 'CAMPAIGN_PAUSED', 'ADSET_PAUSED', 'ARCHIVED'],
      },
    ],
    time_range: { since: todayOf(app, account, -from), until: todayOf(app, account, -to) },
    ...params,
  });
  return rows.map((row) => ({
    id: row.ad_id as string,
    name: row.ad_name as string,
    day: row.date_start as string,
    spend: Number(row.spend),
    purchases: Number(row.actions?.find((action: Json) => action.action_type === 'omni_purchase')?.value ?? 0),
  }));
}
