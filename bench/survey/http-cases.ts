import { present } from '../../src/domain/collections.js';
import { systemClock } from '../../src/domain/time.js';
import { postToHook } from '../../src/runtime/demo/outside-client.js';
import { fromSlack } from '../../test/channels/rig.js';
import { purchase, purchases } from '../../test/signals/sender.js';
import { AUTOMATION_TABS, WORKSPACE_PAGES } from '../../test/support/console-pages.js';
import { batchSettings, sheetOf } from './account-inputs.js';
import type { Case } from './case.js';
import { pausedAd } from './change-inputs.js';
import { connectionOf, type Scene } from './scene.js';

/** The origin that the sandbox's Signal allows. */
const SHOP = 'https://shop.example.com';

async function bodyOf(sent: Promise<Response>): Promise<string> {
  const reply = await sent;
  const body = await reply.text();
  if (!reply.ok) throw new Error(`${reply.status}: ${body.slice(0, 500)}`);
  return body;
}

export async function pageCases(scene: Scene): Promise<Case[]> {
  const { agent, visitor, ready, automation, campaign, ads } = scene;
  const base = ready.url + /\/workspaces\/[\w-]+/.exec((await visitor.open(ready.url)).html)?.[0];
  const batch = await agent.propose('changes_propose', { rows: ads(50).map((ad) => ({ ...ad, status: 'PAUSED' })) });
  const pages = {
    ...Object.fromEntries(WORKSPACE_PAGES.map((path) => [`\`${path || '/'}\``, base + path])),
    '`/account`': `${ready.url}/account`,
    'of a connection': `${base}/integrations/${(await connectionOf(agent, 'meta')).connectionId}`,
    '`/sign-in`': `${ready.url}/sign-in`,
    ...Object.fromEntries(
      AUTOMATION_TABS.map((tab) => [
        `of an automation${tab && `, \`${tab}\``}`,
        `${base}/automations/${automation.automationId}${tab}`,
      ]),
    ),
    'of a waiting change': (await agent.shiftBudget(campaign(), -5)).approvalUrl,
    'of a landed change': (await pausedAd(scene)).approvalUrl,
    'of 50 waiting rows': batch.approvalUrl,
  };
  return Object.entries(pages).map(([name, url]) => ({
    name: `Page ${name}`,
    prepare: async () => () => bodyOf(fetch(url, { headers: { cookie: visitor.cookie }, redirect: 'manual' })),
  }));
}

export function routeCases(scene: Scene): Case[] {
  const { agent, ready, spareAd, fresh } = scene;
  const { approvalHook, accountToken, signal } = ready.sandbox;
  const { eventsUrl, secretKey, publicKey } = present(signal, "sandbox's Signal");
  const post = (url: string, token: string, type: string, body: string) => () =>
    bodyOf(fetch(url, { method: 'POST', headers: { authorization: `Bearer ${token}`, 'content-type': type }, body }));
  const importUrl = `${ready.url}/v1/launcher/imports?${new URLSearchParams(batchSettings(scene))}`;
  return [
    {
      name: 'Approval hook',
      async prepare() {
        const { actionId, planHash } = await agent.propose('campaigns_pause', spareAd());
        return () => bodyOf(postToHook(approvalHook, { actionId, planHash, decision: 'approve' }));
      },
    },
    {
      name: 'Slack hook, a command',
      async prepare() {
        const form = { team_id: 'T1', user_id: 'U1', text: fresh('link') };
        const { send } = fromSlack({ clock: systemClock, deps: { publicUrl: ready.url } }, form);
        return () => bodyOf(send());
      },
    },
    {
      name: 'The browser script',
      prepare: async () => () => bodyOf(fetch(`${ready.url}/v1/signal.js?key=${publicKey}`)),
    },
    {
      name: 'Event intake, from a browser',
      async prepare() {
        const body = JSON.stringify(purchase({ user_data: {} }));
        return () =>
          bodyOf(fetch(`${eventsUrl}?key=${publicKey}`, { method: 'POST', headers: { origin: SHOP }, body }));
      },
    },
    { name: 'File import', prepare: async () => post(importUrl, accountToken, 'text/csv', sheetOf(scene)) },
    ...[1, 100].map((count) => ({
      name: `Event intake, ${count} at once`,
      prepare: async () => post(eventsUrl, secretKey, 'application/json', JSON.stringify(purchases(count))),
    })),
  ];
}
