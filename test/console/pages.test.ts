import { auth as authorise } from '@modelcontextprotocol/sdk/client/auth.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { issueSignInLink } from '../../src/services/access/auth.js';
import { invite } from '../../src/services/access/invitations.js';
import { SANDBOX_OWNER } from '../../src/services/access/people.js';
import { DesktopApp } from '../access/oauth-client.js';
import { fromTemplate } from '../automations/rig.js';
import { planning } from '../campaigns/launch/planning.js';
import { addChannel, sandboxUrlOf } from '../channels/rig.js';
import { SEARCH_AD } from '../google-ads/builds.js';
import { newOwner } from '../integrations/owner.js';
import { HERO, itemOf, rigFor } from '../launcher/rig.js';
import { type App, startApp } from '../support/app.js';
import { type Tab, useBrowser } from '../support/browser.js';
import { WORKSPACE_PAGES } from '../support/console-pages.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import { DESKTOP, flawsOf, PHONE, type Screen, showOn } from '../support/inspect.js';

const open = useBrowser();
const cleanup = new Cleanup();
const PATIENCE_MS = 300_000;
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, googleAccounts: 1 }, sources: ['shopify'] }, cleanup);
}, 120_000);
afterAll(() => cleanup.run());

const pagesOf = ({ id }: { id: string }) =>
  Object.fromEntries(
    WORKSPACE_PAGES.map((path) => [`page${path.replace(/\W/g, '-')}`, `${app.ready.url}/workspaces/${id}${path}`]),
  );

/** By default each page is shown in the light on a desktop, and in the dark on a phone. */
async function flawsOn(
  { page }: Tab,
  state: string,
  urls: Record<string, string>,
  screens: Screen[] = [DESKTOP, PHONE],
): Promise<string[]> {
  const flaws: string[] = [];
  page.on('pageerror', ({ message }) => flaws.push(`${page.url()}: ${message}`));
  page.on('console', (message) => message.text().includes('Content Security Policy') && flaws.push(message.text()));
  for (const [index, [name, url]] of Object.entries(urls).entries()) {
    const status = (await page.goto(url))?.status();
    if (status !== 200) flaws.push(`${name}: status ${status}`);
    // A page opens on the screen that the last one was left on, which saves laying it out once more.
    for (const screen of index % 2 ? screens.toReversed() : screens) {
      await showOn(page, screen);
      flaws.push(...(await flawsOf(page, `${state}-${name}-${screen.name}`)));
    }
  }
  return flaws;
}

test('every page of a new workspace, and those before signing in, is accessible and fits', {
  timeout: PATIENCE_MS,
}, async () => {
  const { workspace, email, newLink } = await newOwner(app, 'agency');
  const invitation = await invite(app.deps, workspace, null, 'new@example.com', { role: 'member', accountIds: null });
  const signIn = `${app.ready.url}/sign-in`;
  expect(await flawsOn(await open(signIn), 'empty', { signIn, invitation })).toEqual([]);

  const own = Object.entries(pagesOf(workspace)).filter(([name]) => !/tools|standard|policy|view/.test(name));
  const urls = { ...Object.fromEntries(own), account: `${app.ready.url}/account`, setup: await newLink() };
  expect(await flawsOn(await open(await issueSignInLink(app.auth, email)), 'empty', urls, [PHONE])).toEqual([]);
});

test("the consent page and an automation's revisions are accessible and fit", async () => {
  const client = await DesktopApp.start(cleanup);
  await authorise(client, { serverUrl: app.ready.mcpUrl });
  const { email } = await newOwner(app, 'consenting');
  const consent = String(client.authorizationUrl);
  const tab = await open(await issueSignInLink(app.auth, email));
  expect(await flawsOn(tab, 'full', { consent })).toEqual([]);
  expect(await tab.page.locator('main').innerText()).toContain('Desktop app');
  await tab.page.evaluate(() => document.querySelector('main')?.append(new Image()));
  expect(await flawsOf(tab.page, 'spoilt'), 'the check can fail').toEqual(['spoilt: image-alt at <img>']);

  const template = { operation: 'create', templateId: 'daily_digest', timeZone: 'UTC' };
  const { automationId } = await app.agent.call('workflows_manage', template);
  const revisions = `${app.ready.url}/workspaces/${app.workspace.id}/automations/${automationId}/revisions`;
  expect(await flawsOn(await open(await issueSignInLink(app.auth, SANDBOX_OWNER)), 'full', { revisions })).toEqual([]);
});

/** The kinds of proposal that add something of their own to the review page. */
async function proposeOtherKinds() {
  const { agent, clock } = app;
  const campaignId = (await new GoogleSide(sandboxUrlOf(app)).nameOf(GOOGLE.us, 'campaign', 'Bestsellers'))
    .split('/')
    .at(-1);
  const [startAt, revertAt] = [2, 4].map((days) => addDays(dayIn('UTC', clock.now()), days));
  const { accountId, entityId } = await app.adSet('Backpacks');
  return {
    scheduled: await agent.propose('changes_propose', {
      rows: [{ ...(await app.campaign('Bestsellers')), status: 'PAUSED' }],
      startAt,
      revertAt,
    }),
    edit: await agent.propose('google_ads_edit', {
      accountId: GOOGLE.us,
      changes: [{ campaignId, add: { negativeKeywords: ['repair'] } }],
    }),
    build: await agent.propose('google_ads_build', {
      accountId: GOOGLE.us,
      campaign: {
        name: 'Boots',
        type: 'search',
        dailyBudget: 25,
        locations: ['US'],
        languages: ['en'],
        bidding: 'manual_cpc',
      },
      adGroups: [{ name: 'Winter', bid: 1, keywords: ['[winter boots]'], ads: [SEARCH_AD] }],
    }),
    split: await agent.propose('campaigns_split_test', {
      accountId,
      entityId,
      name: 'Ages',
      variable: 'audience',
      variants: [{ ageMax: 40 }],
      durationDays: 10,
    }),
  };
}

test('every page of a busy workspace is accessible and fits', { timeout: PATIENCE_MS }, async () => {
  const { agent, campaign, meta, account, approve } = app;
  const uncertain = await agent.shiftBudget(await campaign('Guides'), -5);
  await meta.inject({ kind: 'drop_request', method: 'POST' });
  await app.decide(uncertain);
  await app.clock.idle();
  await meta.post((await campaign('Guides')).entityId, { name: 'Guides, renamed' });
  await app.clock.advance(MINUTE);
  expect((await agent.finished(uncertain)).status).toBe('uncertain');

  const retargeting = await campaign('Retargeting');
  const landed = await approve(agent.shiftBudget(retargeting, 10));
  const [waiting, blocked] = [await agent.shiftBudget(retargeting, 10), await agent.shiftBudget(retargeting, 90)];
  const ads = (await meta.list(`${account.externalId}/ads`, 'status')).filter(({ status }) => status === 'ACTIVE');
  const rows = ads
    .slice(0, 5)
    .map(({ id }) => ({ accountId: account.id, entityType: 'ad', entityId: id, status: 'PAUSED' }));
  const batch = await agent.propose('changes_propose', {
    rows: [...rows, { ...(await campaign('Retargeting', app.accounts[1])), dailyBudget: 90 }],
  });
  const { launch, oneAdSet, image } = await planning(app);
  const launched = await launch(
    oneAdSet('Winter boots', [
      { name: 'Hero', media: [image] },
      { name: 'Detail', media: [image], headlines: ['Made to last'] },
    ]),
  );
  const { batch_id } = await (await rigFor(app)).draft([itemOf(HERO), itemOf('not a link')]);
  await agent.call('accounts_targets', {
    operation: 'set',
    client: 'Outdoor shop',
    accountIds: [account.id],
    monthlyBudget: 20_000,
    targetCpa: 25,
  });
  const { channelId } = await addChannel(app, 'slack');
  await fromTemplate(agent, 'daily_digest');
  const others = await proposeOtherKinds();
  await app.addMember('admin', { accountIds: [account.id] });
  await app.sync();
  const { connections } = await agent.call('integrations_status');

  const base = `${app.ready.url}/workspaces/${app.workspace.id}`;
  const idOf = (wanted: string) =>
    connections.find(({ provider }: { provider: string }) => provider === wanted).connectionId;
  const reviews = Object.entries({ waiting, landed, blocked, uncertain, batch, launched, ...others }).map(
    ([name, { approvalUrl }]) => [`review-${name}`, approvalUrl],
  );
  const urls = {
    ...pagesOf(app.workspace),
    ...Object.fromEntries(reviews),
    channel: `${base}/channels/${channelId}`,
    test: `${app.ready.url}/tests/${others.split.actionId}`,
    drafted: `${base}/launches/batches/${batch_id}`,
    meta: `${base}/integrations/${idOf('meta')}`,
    shopify: `${base}/integrations/${idOf('shopify')}`,
  };
  expect(await flawsOn(await open(await issueSignInLink(app.auth, SANDBOX_OWNER)), 'full', urls)).toEqual([]);
});
