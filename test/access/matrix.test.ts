import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SCOPES, type Scope } from '../../src/domain/access/principal.js';
import { present } from '../../src/domain/collections.js';
import type { Access, Tool } from '../../src/mcp/tool.js';
import { ACCOUNT_TOOLS } from '../../src/mcp/tools/account-catalogue.js';
import { WORKSPACE_TOOLS } from '../../src/mcp/tools/index.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { createWorkspace } from '../../src/services/access/people.js';
import { revokeGrant } from '../../src/store/access/credentials.js';
import { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { type Ids, type Input, idNamesOf, SWAPS, sampleInputs } from './sample-inputs.js';

/** Written into everything that the outsiders must not see. */
const MARK = 'Confidential';

const SEATS = ['owner', 'admin', 'limited admin', 'member'] as const;
const ADMITTED: Record<Access['role'], readonly string[]> = {
  member: SEATS,
  proposer: ['owner', 'admin', 'limited admin'],
  admin: ['owner', 'admin', 'limited admin'],
  workspace_admin: ['owner', 'admin'],
};

/** Ids of what one account holds. The others are the workspace's, which a limited member shares. */
const OF_AN_ACCOUNT = [
  'accountId',
  'metaAccountId',
  'entityId',
  'campaignId',
  'adId',
  'sourceAdId',
  'adAccountId',
  'creativeId',
  'draftId',
  'campaignClientId',
  'findingId',
  'launchId',
  'automationId',
  'actionId',
  'id',
  'turnId',
];

const cleanup = new Cleanup();
afterAll(() => cleanup.run());
let world: Awaited<ReturnType<typeof buildWorld>>;
beforeAll(async () => {
  world = await buildWorld(await startApp({ sandbox: { metaAccounts: 2 } }, cleanup));
}, 120_000);

async function buildWorld(app: App) {
  const [own, hidden] = [app.account, present(app.accounts[1], 'second account')];
  const [ownCampaign, campaign] = [await app.campaign('Guides'), await app.campaign('Guides', hidden)];
  await app.meta.post(campaign.entityId, { name: MARK });
  await app.sync();
  const { actionId } = await app.agent.propose('campaigns_pause', { ...campaign, reason: MARK });
  const fields = { command: 'shared', name: 'Shared', prompt: 'Report', metaScope: 'selected' };
  await app.agent.call('knowledge_manage', { operation: 'create', fields: { ...fields, metaAccountIds: [hidden.id] } });
  const firstId = async (table: 'connections' | 'knowledgeEntries' | 'calls') =>
    (await app.deps.db.selectFrom(table).select('id').executeTakeFirstOrThrow()).id;
  const [connectionId, skillId, turnId] = await Promise.all(
    (['connections', 'knowledgeEntries', 'calls'] as const).map(firstId),
  );
  const { facebookPageId, pixelId } = await app.meta.assets(own.externalId);

  const { entityId: adId } = await app.ad('Readers', hidden);
  const { findings } = await app.agent.call('findings_review', { accountIds: [hidden.id] });
  const draft = { adAccountId: hidden.id, campaignClientId: 'hidden-draft', source: { campaigns: [{ name: MARK }] } };
  const { draftId } = await app.agent.call('campaign_drafts', { operation: 'save', ...draft });
  const template = { name: 'Shared', channel: 'Meta Ads', view: 'campaigns', payload: {} };
  const { templateId } = await app.agent.call('campaign_templates', { operation: 'create', ...template });
  const channel = { operation: 'create', name: 'Shared', kind: 'email', target: 'team@example.com' };
  const { channelId } = await app.agent.call('channels_manage', channel);

  const digest = { operation: 'create', templateId: 'daily_digest', timeZone: 'UTC' };
  const { automationId } = await app.agent.call('workflows_manage', digest);

  const idsOf = (accountId: string, entityId: string, rest: object): Ids => ({
    ...{
      accountId,
      metaAccountId: accountId,
      adAccountId: accountId,
      entityId,
      campaignId: entityId,
      facebookPageId,
      pixelId,
    },
    ...{ pageId: facebookPageId, folderId: 'no-such-folder-anywhere', assetId: `image:${'a'.repeat(32)}` },
    ...rest,
  });
  const unknown = randomUUID();
  const missing = idsOf(randomUUID(), '404404404404', {
    ...{ adId: '404404404404', sourceAdId: '404404404404', creativeId: '404404404404' },
    ...{ adGroupId: '404404404404', assetGroupId: '404404404404', audienceId: '404404404404' },
    ...{ launchId: unknown, draftId: unknown, campaignClientId: 'unknown', templateId: unknown },
    findingId: `${unknown}:404404404404:rejected_ad`,
    ...{ automationId: unknown, actionId: unknown, id: unknown, skillId: unknown, turnId: '404404' },
    ...{ channelId: unknown, connectionId: unknown, integrationConnectionId: unknown },
  });
  const revoked = await app.addMember('owner');
  await revokeGrant(app.deps.db, 'credentials', revoked.keyId, app.clock.now());
  const elsewhere = await createWorkspace(app.deps, app.auth, 'Elsewhere', 'elsewhere@example.com');
  const lacking = new Map<Scope, Agent>();
  for (const scope of SCOPES.filter((one) => one !== 'read'))
    lacking.set(scope, (await app.addMember('owner', { scopes: SCOPES.filter((one) => one !== scope) })).agent);

  return {
    app,
    lacking,
    revoked: revoked.agent,
    outsiders: {
      workspace: () => app.addMember('owner', { within: elsewhere }),
      account: () => app.addMember('admin', { accountIds: [own.id] }),
    },
    accountToken: await Agent.connect(app.ready.mcpUrl, app.ready.sandbox?.accountToken ?? '', cleanup),
    seats: {
      owner: (await app.addMember('owner')).agent,
      admin: (await app.addMember('admin')).agent,
      'limited admin': (await app.addMember('admin', { accountIds: [own.id] })).agent,
      member: (await app.addMember('member')).agent,
    },
    missing,
    own: Object.fromEntries(
      Object.entries({
        ...missing,
        ...idsOf(own.id, ownCampaign.entityId, { adId: (await app.ad('Readers')).entityId }),
      }).filter(([name]) => !SWAPS.includes(name)),
    ),
    hidden: idsOf(hidden.id, campaign.entityId, {
      ...{ adGroupId: '404404404404', assetGroupId: '404404404404', audienceId: '404404404404' },
      ...{ adId, sourceAdId: adId, creativeId: (await app.meta.field(adId, 'creative')).id },
      ...{ launchId: actionId, draftId, campaignClientId: 'hidden-draft', templateId, findingId: findings[0].id },
      ...{ automationId, actionId, id: actionId, skillId, turnId },
      ...{ channelId, connectionId, integrationConnectionId: connectionId },
    }),
    secrets: [MARK, hidden.id, hidden.externalId, hidden.name, campaign.entityId, actionId],
  };
}

const send = (agent: Agent, { name }: Tool, input: Input, extra = {}) =>
  agent.raw(name, { input, idempotencyKey: randomUUID(), ...extra });

/** What the caller is told, with the ids that they gave themselves and the time of day blanked out. */
async function answersTo(agent: Agent, tool: Tool, ids: Ids, given: string[]): Promise<string[]> {
  const answers = [];
  for (const input of sampleInputs(tool, ids)) {
    const { status, body } = await send(agent, tool, input);
    answers.push(
      given.reduce(
        (text, name) => text.replace(new RegExp(`\\b${ids[name]}\\b`, 'g'), '<id>'),
        status + JSON.stringify(body.result ?? body).replace(/T\d\d:\d\d:[\d.]+Z/g, ''),
      ),
    );
  }
  return answers;
}

describe.for(WORKSPACE_TOOLS)('$name', (tool) => {
  const idNames = idNamesOf(tool);

  test.for(Object.entries(tool.operations))('%s is open to its roles and scope alone', async ([, access]) => {
    const { seats, lacking, revoked, accountToken, missing } = world;
    expect(Object.keys(missing), 'every kind of id has a sample').toEqual(expect.arrayContaining(idNames));
    const isOfOperation = (input: Input) => tool.accessFor(tool.input.parse(input)) === access;
    const input = present(sampleInputs(tool, missing).find(isOfOperation), 'sample input');
    const outcome = async (agent: Agent) => {
      const { status, body, error } = await send(agent, tool, input);
      expect(error?.code).not.toBe('internal_error');
      return status === 200 ? 'admitted' : `${status} ${body.error}`;
    };

    for (const seat of SEATS)
      expect(await outcome(seats[seat]), seat).toBe(
        ADMITTED[access.role].includes(seat) ? 'admitted' : '403 forbidden',
      );
    for (const [scope, agent] of lacking)
      expect(await outcome(agent), scope).toBe(scope === access.scope ? '403 insufficient_scope' : 'admitted');
    expect(await outcome(revoked)).toBe('401 invalid_token');
    // A tool of both catalogues takes other arguments in each.
    const isInBoth = ACCOUNT_TOOLS.some(({ name }) => name === tool.name);
    expect(await outcome(accountToken)).toBe(isInBoth ? '400 invalid_arguments' : '400 unknown_tool');
  });

  test.for(['workspace', 'account'] as const)(
    "another %s's ids are answered like ids that do not exist",
    async (other) => {
      const { hidden, missing, own, secrets } = world;
      // A new connection, since a history repeats the ids that were tried.
      const { agent } = await world.outsiders[other]();
      const foreign = idNames.filter(
        (name) => hidden[name] !== missing[name] && (other === 'workspace' || OF_AN_ACCOUNT.includes(name)),
      );
      const pick = (ids: Ids, names: string[]) => Object.fromEntries(names.map((name) => [name, ids[name] ?? '']));
      const required = sampleInputs(tool, {}).length > 0 ? {} : own;

      const told = await answersTo(agent, tool, required, []);
      // Each foreign id alone among the caller's own, then all of them together.
      for (const names of foreign.length > 0 ? [...foreign.map((name) => [name]), foreign] : []) {
        const answers = await answersTo(agent, tool, { ...required, ...pick(hidden, names) }, names);
        expect(answers, names.join()).toEqual(
          await answersTo(agent, tool, { ...required, ...pick(missing, names) }, names),
        );
        expect(answers).not.toEqual([]);
        told.push(...answers);
      }
      expect(secrets.filter((secret) => told.join().includes(secret))).toEqual([]);

      const [input = {}] = sampleInputs(tool, required);
      const narrowed = await send(agent, tool, input, { accountIds: [hidden.accountId] });
      expect(narrowed.error?.code ?? narrowed.body.error).toMatch(
        /^(account_not_accessible|account_ids_not_accepted|forbidden)$/,
      );
    },
  );
});

test('after all of that, what was hidden is as it was', async () => {
  const { app, hidden } = world;
  expect(await app.agent.status({ actionId: hidden.actionId ?? '' })).toMatchObject({ status: 'awaiting_approval' });
  expect(JSON.stringify(await app.agent.call('campaigns_structure', { accountId: hidden.accountId }))).toContain(MARK);
  expect(await app.meta.writes()).toHaveLength(1);
});
