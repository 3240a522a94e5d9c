import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { dayIn, daysBefore } from '../../../src/domain/days.js';
import { blockerOf, wordsOf } from '../../../src/domain/reporting/search-terms/matching.js';
import type { ProposalSummary } from '../../../src/mcp/proposal-summary.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { GOOGLE } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { type EditApp, type ReportedTerm, reportedTerms, startEditApp, totalOf } from './setup.js';

const cleanup = new Cleanup();
let app: EditApp;
let campaignId: string;
let terms: ReportedTerm[];
beforeAll(async () => {
  app = await startEditApp(cleanup);
  campaignId = await app.idOf('campaign', 'Top sellers');
  terms = await reportedTerms(app.google, daysBefore(dayIn('America/New_York', app.clock.now()), 30));
}, 120_000);
afterEach(() => expect(app.protoComplaints()).toEqual([]));
afterAll(() => cleanup.run());

const impactOf = ({ preview }: ProposalSummary) => preview.rows[0]?.negatives;
const BLOCKED = { status: 'blocked', reasons: [{ code: 'negative_blocks_conversions' }] };

test.for([
  ['running shoes', 'shoes for running', true],
  ['running shoes', 'running shoe', false],
  ['"running shoes"', 'blue Running-Shoes sale', true],
  ['"running shoes"', 'shoes running', false],
  ['"running shoes"', 'running blue shoes', false],
  ['[running shoes]', 'running shoes', true],
  ['[running shoes]', 'blue running shoes', false],
  ['repair', 'repairs', false],
  ['cafe', 'café', false],
  ['"socks & shoes"', 'socks and shoes', false],
  ['[fifth ave.]', 'fifth ave', true],
  ['c++', 'c course', false],
  ['靴', '靴 修理', true],
  ['discount', `${'word '.repeat(15)}discount`, true],
  ['discount', `${'word '.repeat(16)}discount`, false],
] as const)('the negative %s against the search "%s": %s', ([negative, search, isBlocked]) => {
  expect(blockerOf([negative])(wordsOf(search))).toEqual(isBlocked ? [negative] : []);
});

test('a blind bulk change: the broad negative "repair" shows its conflict and the 90% at risk, and is blocked', async () => {
  const own = terms.filter((row) => row.campaignId === campaignId);
  const lost = totalOf(own.filter(({ term }) => term.endsWith(' repair')));
  expect(lost.conversions / totalOf(own).conversions).toBeGreaterThan(0.85);
  const proposal = await app.edit({ campaignId, add: { negativeKeywords: ['repair'] } });
  expect(proposal).toMatchObject(BLOCKED);
  expect(proposal.reasons[0]?.message).toMatch(/repair blocks the most, such as "boot repair"/);
  expect(impactOf(proposal)).toMatchObject({
    ...lost,
    termCount: 3,
    scopes: [
      {
        name: 'campaign "Top sellers"',
        reportedConversions: totalOf(own).conversions,
        percent: expect.closeTo((lost.conversions / totalOf(own).conversions) * 100),
      },
    ],
    negatives: [{ negative: 'repair', ...lost, examples: ['boot repair', 'diy boot repair', 'zip repair'] }],
    conflicts: [{ negative: 'repair', keyword: '"boot repair"', adGroup: 'Hiking boots' }],
  });
  const { html } = await (await app.signIn()).open(proposal.approvalUrl);
  expect(html).toMatch(
    new RegExp(`would have blocked.*${impactOf(proposal)?.scopes[0]?.percent}%.*boot repair.*Hiking boots`, 's'),
  );
  expect((await app.decide(proposal)).status).toBe(409);
  expect(await app.google.writes()).toEqual([]);
});

test('it is blocked on an ad group and through a shared list too, unless an owner lifts the limit', async () => {
  const add = { negativeKeywords: ['repair'] };
  expect(await app.edit({ adGroupId: await app.idOf('ad_group', 'Hiking boots'), add })).toMatchObject(BLOCKED);
  expect(await app.edit({ campaignId, add: { negativeLists: ['Not buying'] } })).toMatchObject(BLOCKED);
  expect(
    await app.edit({ campaignId, add: { negativeLists: ['Repairs'] } }, { negativeList: 'Repairs', add }),
  ).toMatchObject(BLOCKED);
  const onUsers = await app.edit({ negativeList: 'Not buying', add: { negativeKeywords: ['backpacks'] } });
  expect(onUsers).toMatchObject(BLOCKED);
  expect(impactOf(onUsers)?.scopes).toMatchObject([
    { name: 'campaign "Generic - Bags"', percent: 100 },
    { percent: 0 },
  ]);

  await app.setPolicy({ maxBlockedConversionsPercent: 95 });
  expect(await app.edit({ campaignId, add })).toMatchObject({ status: 'awaiting_approval' });
  await app.setPolicy({ maxBlockedConversionsPercent: 20 });
});

test('negatives that pass one by one are blocked together', async () => {
  const campaignId = await app.idOf('campaign', 'Generic - Bags');
  const [first, second] = ['[buy backpacks]', '[backpacks online]'];
  const exclude = (negative: string) => app.edit({ campaignId, add: { negativeKeywords: [negative] } });
  const [one, other] = [await exclude(first), await exclude(second)];
  expect(
    await app.edit(
      { campaignId, add: { negativeKeywords: [first] } },
      { negativeList: 'Not buying', add: { negativeKeywords: [second] } },
    ),
  ).toMatchObject(BLOCKED);

  expect(await app.approve(one)).toMatchObject({ status: 'landed' });
  expect(await app.approve(other)).toMatchObject(BLOCKED);
  const afterwards = await exclude(second);
  expect(afterwards).toMatchObject(BLOCKED);
  expect(impactOf(afterwards)?.scopes[0]?.earlierPercent).toBe(impactOf(one)?.scopes[0]?.percent);
  expect(await exclude('[nobody searches this]')).toMatchObject({ status: 'awaiting_approval' });
  expect(await app.approve(app.undo(one))).toMatchObject({ status: 'landed' });
});

test('a campaign that takes up a list after an edit of it was proposed is judged, and protected, too', async () => {
  const onList = (negative: string) => app.edit({ negativeList: 'Late', add: { negativeKeywords: [negative] } });
  await app.approve(onList('first'));
  const [harmful, harmless] = [await onList('repair'), await onList('second')];
  await app.approve(app.edit({ campaignId, add: { negativeLists: ['Late'] } }));
  expect(await app.approve(harmful)).toMatchObject(BLOCKED);
  await app.setPolicy({ protectedEntities: [campaignId] });
  expect(await app.approve(harmless)).toMatchObject({ status: 'blocked', reasons: [{ code: 'protected_entity' }] });
  await app.setPolicy({ protectedEntities: [] });
});

test('wasted words go on a new list for Search and Performance Max, leave the review, and are undone', async () => {
  const ids = [campaignId, await app.idOf('campaign', 'All products')];
  const wasted = async () =>
    (await app.agent.call('search_terms_review', { accountId: GOOGLE.us, campaignId })).wastedTerms.map(
      ({ term }: Json) => term,
    );
  const lists = async () =>
    (
      await app.google.search(
        GOOGLE.us,
        "SELECT shared_set.member_count, shared_set.reference_count FROM shared_set WHERE shared_set.name = 'Bargains' AND shared_set.status = 'ENABLED'",
      )
    ).map(({ sharedSet }) => sharedSet);
  expect(await wasted()).toEqual(expect.arrayContaining(['diy boot repair', 'cheap hiking boots']));
  const proposal = await app.edit(
    { negativeList: 'Bargains', add: { negativeKeywords: ['cheap', '"used"'] } },
    { campaignId, add: { negativeLists: ['Bargains'], negativeKeywords: ['[diy boot repair]'] } },
    { campaignId: ids[1], add: { negativeLists: ['Bargains'] } },
  );
  const saved = totalOf(terms.filter((row) => ids.includes(row.campaignId) && /^(cheap|used|diy) /.test(row.term)));
  expect(impactOf(proposal)).toMatchObject({ ...saved, conversions: 0, conflicts: [] });
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed' });
  expect(await lists()).toMatchObject([{ memberCount: '2', referenceCount: '2' }]);
  expect(await wasted()).not.toContain('diy boot repair');
  await app.sync();
  expect(await wasted()).toEqual(['zip repair']);

  expect(await app.approve(app.undo(proposal))).toMatchObject({ status: 'landed' });
  expect(await lists()).toEqual([]);
});

test('the approver is told of a new keyword that a negative blocks', async () => {
  const { preview } = await app.edit({
    adGroupId: await app.idOf('ad_group', 'Trail shoes'),
    add: { keywords: ['[free trail shoes]', 'fell shoes'] },
  });
  expect(preview.notes).toEqual([expect.stringContaining('free blocks [free trail shoes].')]);
});

test('a protected campaign is protected in any item of an edit', async () => {
  await app.setPolicy({ protectedEntities: [await app.idOf('campaign', 'Top sellers')] });
  const proposal = await app.edit(
    { adGroupId: await app.idOf('ad_group', 'Hiking tips'), set: { name: 'Tips' } },
    { adId: await app.idOf('ad_group_ad', 'Boots that hikers love'), set: { path1: 'hikers' } },
  );
  expect(proposal).toMatchObject({ status: 'blocked', reasons: [{ code: 'protected_entity' }] });
  await app.setPolicy({ protectedEntities: [] });
});

test('without recent search terms the risk is unknown, not zero', async () => {
  app.recorder.rewrite = ({ body }) => (/search_term_view/.test(body.query) ? { status: 503, body: {} } : undefined);
  onTestFinished(async () => {
    app.recorder.rewrite = undefined;
    await app.sync();
  });
  const { from } = daysBefore(dayIn('America/New_York', app.clock.now()), 4);
  await app.deps.db.deleteFrom('searchTermDays').where('day', '>=', from).execute();
  const proposal = await app.edit({ campaignId, add: { negativeKeywords: ['[zip repair]'] } });
  expect(proposal).toMatchObject({ status: 'blocked', reasons: [{ code: 'negative_impact_unknown' }] });
  expect(impactOf(proposal)).toMatchObject({ missingDays: 4, scopes: [{ percent: null }] });
});
