import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../src/runtime/cleanup.js';
import type { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { builtAs } from '../support/brief.js';
import { draftInput } from '../support/drafts.js';
import type { Json } from '../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let other: App['account'];
let limited: Agent;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, googleAccounts: 1 } }, cleanup);
  other = app.accounts.find(({ id, platform }) => id !== app.account.id && platform === 'meta') as App['account'];
  limited = (await app.addMember('admin', { accountIds: [other.id] })).agent;
});
afterAll(() => cleanup.run());

const drafts = (operation: string, input: object = {}, agent = app.agent) =>
  agent.call('campaign_drafts', { operation, ...input });
const templates = (operation: string, input: object = {}, agent = app.agent) =>
  agent.call('campaign_templates', { operation, ...input });
const save = (source: object, input: object = {}) => drafts('save', { adAccountId: app.account.id, source, ...input });
const publish = (draftId: string, agent = app.agent) => agent.call('campaigns_publish_draft', { draftId });

async function sourceOf(name: string, adNames: string[], dailyBudget = 20) {
  const { facebookPageId: pageId, imageHash } = await app.meta.assets(app.account.externalId);
  const ad = {
    pageId,
    media: [`image:${imageHash}`],
    primaryTexts: ['Text'],
    headlines: ['Headline'],
    link: 'https://example.com/',
  };
  const adSet = { name: 'Everyone', targeting: { countries: ['US'] }, ads: adNames.map((name) => ({ name })) };
  return { defaults: { ad }, campaigns: [{ name, objective: 'traffic', dailyBudget, adSets: [adSet] }] };
}

test('a draft is saved unfinished, validated, published, extended and published again without a duplicate', async () => {
  const writes = await app.meta.writes();
  const { draftId, faults } = await save(
    { campaigns: [{ name: 'Drafted', objective: 'fame' }] },
    { campaignClientId: 'mine' },
  );
  expect(faults.map(({ path }: Json) => path)).toEqual(['campaigns[0].objective', 'campaigns[0].adSets']);
  await expect(publish(draftId)).rejects.toThrow(/has not been validated/);

  await save(await sourceOf('Drafted', ['One'], 0.01), { campaignClientId: 'mine' });
  expect(await drafts('validate', { draftId })).toMatchObject({
    valid: false,
    faults: [{ path: 'campaigns[0].dailyBudget' }],
  });
  await expect(publish(draftId)).rejects.toThrow(/had faults/);

  const source = await sourceOf('Drafted', ['One']);
  await save(source, { draftId });
  expect(await drafts('validate', { draftId })).toMatchObject({ valid: true, status: 'validated' });
  expect(await app.meta.writes()).toEqual(writes);
  const proposal = await publish(draftId);
  await expect(save(source, { draftId })).rejects.toThrow(/already_publishing/);
  await expect(drafts('delete', { campaignClientIds: ['mine'] })).rejects.toThrow(/already_publishing/);
  await app.approve(proposal);
  expect(await drafts('list', { campaignClientId: 'mine' })).toMatchObject({
    drafts: [{ draftId, name: 'Drafted', launchId: proposal.actionId, launchStatus: 'landed' }],
    source,
  });

  await save(await sourceOf('Drafted', ['Added first', 'One']), { draftId });
  await drafts('validate', { draftId });
  expect((await app.approve(publish(draftId))).preview.rows.map(({ entityName }) => entityName)).toEqual([
    'Added first',
  ]);
  const { campaigns, adSets, ads } = await builtAs(app.meta, app.account, 'Drafted');
  expect([campaigns.length, adSets.length, ...ads.map(({ name, status }) => `${name} ${status}`)]).toEqual([
    1,
    1,
    'Added first PAUSED',
    'One PAUSED',
  ]);

  await expect(drafts('delete', { campaignClientIds: ['mine', 'unknown'] })).rejects.toThrow(/not_found/);
  expect(await drafts('delete', { campaignClientIds: ['mine'] })).toMatchObject({ deleted: ['mine'] });
  expect((await drafts('list')).drafts).not.toContainEqual(expect.objectContaining({ draftId }));
});

test('a launch of another tool that stopped part way is published by its action id', async () => {
  const proposal = await app.agent.propose('campaigns_create_draft', {
    ...(await draftInput(app.meta, app.account)),
    name: 'Stopped',
  });
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: '/adsets' });
  expect((await app.approve(proposal)).status).toBe('partial');
  const retry = await publish(proposal.actionId);
  await expect(publish(proposal.actionId)).rejects.toThrow(/already_publishing/);
  expect((await app.approve(retry)).status).toBe('landed');
  await expect(publish(proposal.actionId)).rejects.toThrow(/exists already|Nothing is left/);
  expect(Object.values(await builtAs(app.meta, app.account, 'Stopped')).map((nodes) => nodes.length)).toEqual([
    1, 1, 1,
  ]);
});

test("another account's draft and launch look like none at all", async () => {
  const { draftId } = await save(await sourceOf('Hidden', ['One']));
  await drafts('validate', { draftId });
  const { launchId } = await publish(draftId);
  expect(await drafts('list', { draftId }, limited)).toMatchObject({ draftCount: 0 });
  expect((await limited.call('jobs_status', { kind: 'publication' })).jobs).toEqual([]);
  for (const id of [draftId, launchId])
    for (const attempt of [
      () => drafts('validate', { draftId: id }, limited),
      () => drafts('save', { draftId: id, adAccountId: other.id, source: {} }, limited),
      () => drafts('delete', { campaignClientIds: [id] }, limited),
      () => publish(id, limited),
      () => limited.call('campaigns_launch_activate', { accountId: other.id, launchId: id }),
      () => limited.call('jobs_status', { kind: 'publication', id }),
    ])
      await expect(attempt()).rejects.toThrow(/^not_found/);
});

test('limits and missing inputs are refused by field', async () => {
  const deep = Array.from({ length: 20 }).reduce((inner) => ({ inner }), {}) as object;
  await expect(save(deep)).rejects.toThrow(/source: Nest at most/);
  await expect(save({ text: 'x'.repeat(111_000) })).rejects.toThrow(/source: Keep it under 110 KB/);
  await expect(drafts('save', { source: {} })).rejects.toThrow(/adAccountId: this is required/);
  await expect(templates('create', { name: 'A', channel: 'Meta Ads', payload: {} })).rejects.toThrow(
    /view: this is required/,
  );
  await expect(save({ name: 'Odd \0 text' })).rejects.toThrow(/source: Remove the NUL/);
  expect(await save({ name: 'Odd', campaigns: 7 })).toMatchObject({ status: 'saved', faultCount: 2 });
});

test('a template fills a brief, and one for Google Ads is only stored', async () => {
  const payload = { objective: 'Traffic', countries: ['CA'], options: { urlTags: 'utm_source=meta' } };
  const { templateId } = await templates('create', { name: 'House', channel: 'Meta Ads', view: 'campaigns', payload });
  const google = await templates('create', {
    name: 'Search',
    channel: 'Google Ads',
    view: 'ads',
    payload: { headlines: ['A'] },
  });
  expect((await templates('list', { channel: 'Google Ads' })).templates).toMatchObject([
    { name: 'Search', payload: { headlines: ['A'] } },
  ]);
  expect((await templates('list', { view: 'campaigns' })).templates).toMatchObject([{ templateId, payload }]);

  const { brief } = await app.agent.call('launch_brief', {
    templateId,
    countries: ['US'],
    options: { enhancements: true },
  });
  expect(brief).toEqual({
    objective: 'Traffic',
    countries: ['US'],
    options: { urlTags: 'utm_source=meta', enhancements: true },
  });
  await expect(app.agent.call('launch_brief', { templateId: google.templateId })).rejects.toThrow(/is for Google Ads/);

  const changed = { templateId, name: 'Home', channel: 'Meta Ads', payload: { countries: ['UK'] } };
  await expect(templates('update', changed, limited), 'it serves accounts beyond their reach').rejects.toThrow(
    /^forbidden/,
  );
  expect(await templates('update', changed)).toMatchObject({ templateId, name: 'Home', view: 'campaigns' });
  await expect(app.agent.call('launch_brief', { templateId })).rejects.toThrow(/invalid_template.*countries/);
  for (const id of [templateId, google.templateId]) await templates('delete', { templateId: id });
  expect((await templates('list')).templates).toEqual([]);
});

test('a template that names an account, or something in it, is hidden from those who do not reach it', async () => {
  for (const payload of [
    { accountId: app.account.externalId },
    { target: `campaign:${(await app.campaign('Bestsellers')).entityId}` },
  ]) {
    const { templateId } = await templates('create', { name: 'Private', channel: 'Meta Ads', view: 'adsets', payload });
    expect((await templates('list', {}, limited)).templates).toEqual([]);
    await expect(templates('delete', { templateId }, limited)).rejects.toThrow(/^not_found/);
    await expect(limited.call('launch_brief', { templateId })).rejects.toThrow(/^not_found/);
    await templates('delete', { templateId });
  }
});
