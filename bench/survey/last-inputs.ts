import { setTimeout as sleep } from 'node:timers/promises';
import { present } from '../../src/domain/collections.js';
import type { Json } from '../../test/support/meta.js';
import { type Inputs, REASON } from './case.js';
import { connectionOf, type Scene } from './scene.js';

/** These leave work running, or take away what others need, so they come last. */
export function lastInputs({ agent, automation, anyAccountId }: Scene): Inputs {
  const connected = ['klaviyo', 'posthog', 'ga4', 'revenuecat', 'stripe', 'shopify'];
  async function source(provider: string) {
    while ((await connectionOf(agent, provider)).syncing) await sleep(100);
    return { provider, connectionId: (await connectionOf(agent, provider)).connectionId };
  }
  async function untilFinished(kind: string) {
    while (
      (await agent.call('jobs_status', { kind })).jobs.some(({ status }: Json) =>
        ['queued', 'running'].includes(status),
      )
    )
      await sleep(100);
  }
  return {
    integrations_sync: () => source('klaviyo'),
    async workflows_run() {
      await untilFinished('workflow');
      return { automationId: automation.automationId };
    },
    async meta_sync() {
      await untilFinished('background');
      return { accountId: anyAccountId() };
    },
    async accounts_freeze() {
      await untilFinished('background');
      return { accountId: anyAccountId(), ...REASON };
    },
    integrations_disconnect: () => source(present(connected.shift(), 'source to disconnect')),
  };
}
