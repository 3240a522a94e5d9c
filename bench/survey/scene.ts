import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy, present } from '../../src/domain/collections.js';
import { addDays, daysBefore } from '../../src/domain/days.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { purchases, senderFor } from '../../test/signals/sender.js';
import { ShopifySide } from '../../test/sources/shopify-side.js';
import { Agent, type Target } from '../../test/support/agent.js';
import { FOLDERS } from '../../test/support/drive.js';
import type { Json } from '../../test/support/meta.js';
import { Visitor } from '../../test/support/visitor.js';
import { storePastProposals } from '../past-proposals.js';
import type { Product } from '../product.js';
import type { Dice } from './dice.js';
import type { Size } from './size.js';

export type Scene = Awaited<ReturnType<typeof setScene>>;

const EVENTS_AT_ONCE = 1000;

/** Gives the workspace what its first sync does not: targets, orders, events and past proposals. */
export async function fill(product: Product, size: Size): Promise<void> {
  const { agent, meta, accounts, ready, land } = product;
  // A start waits only so long for the first sync.
  while ((await agent.call('accounts_list')).accounts.some(({ syncedAt }: Json) => !syncedAt)) await sleep(1000);
  for (const [index, { id }] of accounts.entries())
    await agent.call('accounts_targets', {
      operation: 'set',
      client: `Client ${index}`,
      accountIds: [id],
      targetCpa: 30,
      monthlyBudget: 1e9,
    });

  const send = senderFor(present(ready.sandbox.signal, "sandbox's Signal"));
  for (let sent = 0; sent < size.events; sent += EVENTS_AT_ONCE)
    await send(purchases(Math.min(EVENTS_AT_ONCE, size.events - sent)));

  const shop = new ShopifySide(ready.sandbox.url);
  await shop.set({ restoreRate: 1e9 });
  await shop.send('POST', 'growth', { orders: size.orders, days: 365 });
  await syncSource(agent, 'shopify');

  const { id: accountId, externalId } = present(accounts[0], 'account');
  const entityId = await meta.idOf(externalId, 'campaigns', 'Retargeting');
  const landed = await agent.shiftBudget({ accountId, entityType: 'campaign', entityId }, -5);
  await land(landed);
  await storePastProposals(product, landed.actionId, size.proposals);
}

export const connectionOf = async (agent: Agent, provider: string): Promise<Json> =>
  (await agent.call('integrations_status')).connections.find((one: Json) => one.provider === provider);

async function syncSource(agent: Agent, provider: string): Promise<void> {
  const readAt = async () => (await connectionOf(agent, provider)).streams.map(({ syncedAt }: Json) => syncedAt);
  const [{ connectionId }, before] = [await connectionOf(agent, provider), await readAt()];
  await agent.call('integrations_sync', { provider, connectionId });
  while (String(await readAt()) === String(before) || (await connectionOf(agent, provider)).syncing) await sleep(250);
}

/** What the cases act on, as the seed picks it. */
export async function setScene(product: Product, dice: Dice, cleanup: Cleanup) {
  const { agent, meta, accounts, ready } = product;
  const metaAccounts = accounts.filter(({ externalId }) => externalId.startsWith('act_'));
  // The account token and the Signal belong to the first.
  const account = present(metaAccounts[0], 'Meta account');
  const google = present(
    accounts.find((one) => !metaAccounts.includes(one)),
    'Google account',
  );
  const running = async (edge: string, fields: string) =>
    dice.shuffled(await meta.list(`${account.externalId}/${edge}`, fields, { effective_status: ['ACTIVE'] }));
  const target = (entityType: Target['entityType'], entityId: string) => ({
    accountId: account.id,
    entityType,
    entityId,
  });
  const budgeted = (await running('campaigns', 'daily_budget')).filter(({ daily_budget }) => daily_budget);
  const ads = await running('ads', 'adset_id');
  const sourceSetId = await meta.idOf(account.externalId, 'adsets', 'Backpacks');
  const sourceAd = present(groupBy(ads, ({ adset_id }) => adset_id).get(sourceSetId)?.[0], 'source ad');
  const otherAds = ads.filter(({ adset_id }) => adset_id !== sourceSetId);
  await agent.call('drive_folder', { folderId: FOLDERS.tidy });
  const template = { operation: 'create', templateId: 'stop_loss', timeZone: 'UTC' };
  const automation = await agent.call('workflows_manage', template);
  const visitor = await Visitor.signIn(ready.signInUrl);

  let uses = 0;
  return {
    ...product,
    ...{ dice, account, google, automation, visitor },
    /** The address of the workspace's pages. */
    base: ready.url + /\/workspaces\/[\w-]+/.exec((await visitor.open(ready.url)).html)?.[0],
    assets: await meta.assets(account.externalId),
    source: { source_adset_id: sourceSetId, source_ad_id: sourceAd.id as string },
    accountAgent: await Agent.connect(ready.mcpUrl, ready.sandbox.accountToken, cleanup),
    anyAccountId: () => dice.pick(metaAccounts).id,
    campaign: () => target('campaign', dice.pick(budgeted).id),
    /** Running ads, for a proposal that is left waiting. */
    ads: (count: number) => otherAds.slice(0, count).map(({ id }) => target('ad', id)),
    /** A running ad that is given out once, to be changed for good. */
    spareAd: () => target('ad', present(otherAds.pop(), 'spare ad').id),
    /** Whole days in every time zone. */
    period: (days: number) => daysBefore(addDays(new Date().toISOString().slice(0, 10), -dice.between(1, 14)), days),
    /** For what must not repeat an earlier call. */
    fresh: (words: string) => `${words} ${dice.between(1000, 9999)}${++uses}`,
  };
}
