import { setTimeout as sleep } from 'node:timers/promises';
import { auth as authorise } from '@modelcontextprotocol/sdk/client/auth.js';
import { present } from '../../src/domain/collections.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { DesktopApp } from '../../test/access/oauth-client.js';
import { AUTOMATION_TABS, WORKSPACE_PAGES } from '../../test/support/console-pages.js';
import { launcherInputs } from './account-inputs.js';
import { bodyOf, type Case } from './case.js';
import { changeInputs, pausedAd } from './change-inputs.js';
import { connectionOf, type Scene } from './scene.js';

/** The address is found once, when the page's turn comes. */
function pageCase({ visitor }: Scene, name: string, find: () => Promise<string>): Case {
  let found: Promise<string> | undefined;
  return {
    name: `Page ${name}`,
    async prepare() {
      found ??= find();
      const url = await found;
      return () => bodyOf(fetch(url, { headers: { cookie: visitor.cookie }, redirect: 'manual' }));
    },
  };
}

export async function pageCases(scene: Scene): Promise<Case[]> {
  const { agent, ready, base, automation, campaign, ads } = scene;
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
  return Object.entries(pages).map(([name, url]) => pageCase(scene, name, async () => url));
}

/** Pages of what must be made first. A channel hears of every later proposal, so these come after the other changes. */
export function laterPageCases(scene: Scene, cleanup: Cleanup): Case[] {
  const { agent, visitor, ready, base, automation, fresh, land } = scene;
  const inputs = { ...changeInputs(scene), ...launcherInputs(scene) };
  const make = async (tool: string) => agent.call(tool, await present(inputs[tool], `input of ${tool}`)());
  const pages: Record<string, () => Promise<string>> = {
    '`/history.csv`': async () => `${base}/history.csv`,
    'of a waiting launch': async () => (await make('campaigns_launch')).approvalUrl,
    'of a drafted batch': async () => `${base}/launches/batches/${(await make('launcher_draft_batch')).batch_id}`,
    'of a setup link': async () => (await make('integrations_connect')).setupUrl,
    async 'of a split test'() {
      const proposal = await make('campaigns_split_test');
      await land(proposal);
      return `${ready.url}/tests/${proposal.actionId}`;
    },
    async "of an automation's run"() {
      const { automationId } = automation;
      const { jobId } = await agent.call('workflows_run', { automationId });
      while (!(await agent.call('jobs_status', { kind: 'workflow', id: jobId })).finishedAt) await sleep(100);
      return `${base}/automations/${automationId}/runs/${jobId}`;
    },
    async 'of an invitation'() {
      const seat = { email: 'new@example.com', role: 'member', access: 'all' };
      const { html } = await visitor.submit(`${base}/members/invite`, seat);
      return ready.url + present(/\/invitations\/[\w-]+/.exec(html)?.[0], 'invitation link');
    },
    async 'of consent'() {
      const client = await DesktopApp.start(cleanup);
      await authorise(client, { serverUrl: ready.mcpUrl });
      const { headers, html } = await visitor.open(String(client.authorizationUrl));
      return new URL(headers.get('location') ?? JSON.parse(html).url, ready.url).href;
    },
    async 'of a channel'() {
      // The Sandbox workspace sends its messages to the simulator.
      const webhookUrl = 'https://hooks.slack.com/services/T0/B0/survey';
      const channel = { operation: 'create', name: fresh('Team'), kind: 'slack', webhookUrl };
      return `${base}/channels/${(await agent.call('channels_manage', channel)).channelId}`;
    },
  };
  return Object.entries(pages).map(([name, find]) => pageCase(scene, name, find));
}
