import { present } from '../../src/domain/collections.js';
import { systemClock } from '../../src/domain/time.js';
import { postToHook } from '../../src/runtime/demo/outside-client.js';
import { fromSlack } from '../../test/channels/rig.js';
import { purchase, purchases } from '../../test/signals/sender.js';
import { batchSettings, sheetOf } from './account-inputs.js';
import { bodyOf, type Case } from './case.js';
import type { Scene } from './scene.js';

/** The origin that the sandbox's Signal allows. */
const SHOP = 'https://shop.example.com';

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
