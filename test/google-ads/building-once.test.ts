import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { holdAfterRestore, resumeAfterRestore } from '../../src/services/installation/restore-hold.js';
import { findProposal } from '../../src/store/changes/proposals.js';
import { GOOGLE } from '../support/google.js';
import { type BuildingApp, SEARCH_AD, startBuildingApp } from './builds.js';

const cleanup = new Cleanup();
let app: BuildingApp;
beforeAll(async () => {
  app = await startBuildingApp(cleanup);
});
afterEach(async () => {
  app.recorder.rewrite = undefined;
  await app.meta.clearFaults();
  expect(app.protoComplaints()).toEqual([]);
});
afterAll(() => cleanup.run());

/** After the approval, the first mutate only validates. */
const theSend = { path: 'googleAds:mutate', skip: 1 };

/** Google takes the same ad twice, so only the label keeps this from being doubled. */
async function proposeAd(path1: string) {
  const [{ adGroup, campaign }] = await app.search(
    "SELECT ad_group.id, campaign.id FROM ad_group WHERE campaign.name = 'Brand - Search'",
  );
  const description = { campaign: { id: campaign.id }, adGroups: [{ id: adGroup.id, ads: [{ ...SEARCH_AD, path1 }] }] };
  const query = `SELECT ad_group_ad.ad.id FROM ad_group_ad WHERE ad_group_ad.ad.responsive_search_ad.path1 = '${path1}'`;
  return { description, proposal: await app.build(description), count: async () => (await app.search(query)).length };
}

test.each([
  ['drop_reply', 'performance_max'],
  ['html_502', 'demand_gen'],
] as const)('after a %s, a %s build is adopted, exists once, and can be undone', async (kind, type) => {
  const proposal = await app.build(app.samples[type](kind));
  await app.google.inject({ kind, ...theSend });
  const built = await app.approve(proposal);
  const campaigns = await app.campaignsNamed(kind);
  expect([built.status, await app.outcomesOf(proposal), campaigns.length]).toEqual(['landed', ['unknown'], 1]);
  expect(built.preview.rows[0]?.created?.[0]).toEqual({ type: 'campaign', id: campaigns[0].id });
  expect([(await app.approve(app.undo(built))).status, await app.campaignsNamed(kind)]).toEqual(['landed', []]);
});

test('a request that never arrived is sent again, once it can no longer be on its way', async () => {
  const { proposal, count } = await proposeAd('lost');
  await app.google.inject({ kind: 'drop_request', ...theSend });
  await app.decide(proposal);
  await app.agent.waitingFor(proposal, 'outcome_unknown');
  expect(await count()).toBe(0);
  await app.clock.advance(MINUTE);
  expect((await app.agent.finished(proposal)).status).toBe('landed');
  expect([await app.outcomesOf(proposal), await count()]).toEqual([['unknown', 'accepted'], 1]);
});

test('when reads hide a request that took effect, Google refuses its second copy, and the first is adopted', async () => {
  const { proposal, count } = await proposeAd('hidden');
  await app.google.inject({ kind: 'drop_reply', ...theSend });
  // Nothing shows, and even validation passes, until a second copy has been sent.
  let isResent = false;
  app.recorder.rewrite = ({ path, body }) => {
    if (path.endsWith(':mutate') && !body.validateOnly) isResent = true;
    const wouldTell = body.validateOnly || /FROM (label|ad_group_ad) /.test(body.query ?? '');
    return wouldTell && !isResent ? { status: 200, body: {} } : undefined;
  };
  await app.decide(proposal);
  await app.agent.waitingFor(proposal, 'outcome_unknown');
  await app.clock.advance(MINUTE);
  expect((await app.agent.finished(proposal)).status).toBe('landed');
  expect([await app.outcomesOf(proposal), await count()]).toEqual([['unknown', 'unknown'], 1]);
});

test('of two approved proposals for the same ad, one creates it and the other is blocked', async () => {
  const { proposal, description, count } = await proposeAd('twice');
  const twin = await app.build(description);
  await Promise.all([app.decide(proposal), app.decide(twin)]);
  const ended = await Promise.all([app.agent.finished(proposal), app.agent.finished(twin)]);
  expect([ended.map(({ status }) => status).sort(), await count()]).toEqual([['blocked', 'landed'], 1]);
});

test('a success that the account does not show is not called landed', async () => {
  const proposal = await app.build(app.samples.search('Unseen'));
  app.recorder.rewrite = ({ body }, answer) =>
    body.query?.includes('FROM ad_group_criterion')
      ? { status: 200, body: { results: answer.results?.slice(1) } }
      : undefined;
  await app.decide(proposal);
  await app.agent.waitingFor(proposal, 'mismatch');
  await app.clock.advance(15 * MINUTE);
  expect(await app.agent.finished(proposal)).toMatchObject({
    status: 'unverified',
    reasons: [{ message: expect.stringMatching(/adGroups\[0\]\.\w+\[\d\]: .* is not there/) }],
  });
});

test('a build that Google refuses at the last moment leaves nothing, and can be prepared again', async () => {
  const proposal = await app.build(app.samples.search('Refused'));
  await app.google.inject({ kind: 'refusal', ...theSend });
  expect([(await app.approve(proposal)).status, await app.campaignsNamed('Refused')]).toEqual(['failed', []]);
  const again = await app.agent.call('campaigns_publish_draft', { draftId: proposal.actionId });
  expect([(await app.approve(again)).status, (await app.campaignsNamed('Refused')).length]).toEqual(['landed', 1]);
});

test("an undo never removes a colleague's work, whether it came before the undo was proposed or after", async () => {
  const built = await app.approve(app.build(app.samples.search('Shared work')));
  const undo = await app.undo(built);
  const adGroup = `customers/${GOOGLE.us}/adGroups/${built.preview.rows[0]?.created?.[1]?.id}`;
  const create = { adGroup, keyword: { text: 'their keyword', matchType: 'EXACT' } };
  await app.google.mutate(GOOGLE.us, [{ adGroupCriterionOperation: { create } }]);
  expect(await app.approve(undo)).toMatchObject({ status: 'blocked', reasons: [{ code: 'drift' }] });
  await expect(app.undo(built)).rejects.toThrow(/^changed_since.*their keyword/);
  expect(await app.campaignsNamed('Shared work')).toHaveLength(1);
});

test('a declined build writes nothing', async () => {
  const before = (await app.google.writes()).length;
  const proposal = await app.build(app.samples.display('Declined'));
  await app.decide(proposal, { decision: 'decline' });
  expect([(await app.agent.finished(proposal)).status, (await app.google.writes()).length]).toEqual([
    'declined',
    before,
  ]);
});

test("Google's review of new ads is waited for, and an ad that it disapproves is reported and never activated", async () => {
  const proposal = await app.build(app.samples.search('Reviewed'));
  let policySummary: object = { reviewStatus: 'REVIEW_IN_PROGRESS' };
  app.recorder.rewrite = (_sent, answer) => {
    for (const { adGroupAd } of answer.results ?? []) if (adGroupAd) adGroupAd.policySummary = policySummary;
    return undefined;
  };
  await app.decide(proposal);
  await app.agent.waitingFor(proposal, 'in_review');
  policySummary = { approvalStatus: 'DISAPPROVED' };
  await app.clock.advance(15 * MINUTE);
  expect(await app.agent.finished(proposal)).toMatchObject({ status: 'landed', reasons: [{ code: 'disapproved' }] });
  await expect(
    app.agent.call('campaigns_launch_activate', { accountId: GOOGLE.us, launchId: proposal.actionId }),
  ).rejects.toThrow(/Google Ads disapproved it/);
});

test('after a restore, the build that landed is found by its label, and its unsent twin is voided', async () => {
  const description = app.samples.search('Restored');
  const [twin, landed] = [await app.build(description), await app.build(description)];
  // Google has the request, and the database is as it was before the approval.
  const [, ...operations] = app.recorder.seen.findLast(({ body }) => body.validateOnly)?.body.mutateOperations ?? [];
  const label = { labelOperation: { create: { name: `countersign_${landed.actionId}_r1` } } };
  await app.google.mutate(GOOGLE.us, [label, ...operations]);
  const writes = (await app.google.writes()).length;
  await holdAfterRestore(app.deps, 'operator');
  onTestFinished(async () => void (await resumeAfterRestore(app.deps)));
  await app.clock.advance(5 * MINUTE);
  for (const { actionId } of [twin, landed])
    await app.deps.runs.wakeProposal(present(await findProposal(app.deps.db, actionId), 'proposal'));

  const [found, voided] = [await app.agent.finished(landed), await app.agent.finished(twin)];
  const campaigns = await app.campaignsNamed('Restored');
  expect([found.status, found.preview.rows[0]?.created?.[0]?.id]).toEqual(['landed', campaigns[0].id]);
  expect(voided).toMatchObject({ status: 'blocked', reasons: [{ code: 'voided' }] });
  expect([campaigns.length, (await app.google.writes()).length]).toEqual([1, writes]);
});
