import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/domain/time.js';
import { type App, startApp } from '../support/app.js';
import { advanceWith, replyGate } from './advance-with.js';

async function catalogueRows({ meta, account }: App, count: number, dailyBudgetOf: (current: number) => number) {
  const campaigns = (await meta.list(`${account.externalId}/campaigns`, 'name,daily_budget')).filter(({ name }) =>
    name.startsWith('Catalogue'),
  );
  return campaigns.slice(0, count).map(({ id, daily_budget }) => ({
    accountId: account.id,
    entityType: 'campaign',
    entityId: id as string,
    dailyBudget: dailyBudgetOf(daily_budget / 100),
  }));
}

test('one approval covers several accounts; decreases go first; the net change is shown for each currency', async () => {
  const { agent, meta, campaign, adSet, accounts, approve } = await startApp({ sandbox: { metaAccounts: 3 } });
  const raised = [await campaign('Retargeting'), await campaign('Retargeting', accounts[1])];
  const proposal = await agent.propose('changes_propose', {
    rows: [
      ...raised.map((target) => ({ ...target, dailyBudget: 125 })),
      { ...(await campaign('Prospecting')), dailyBudget: 160 },
      { ...(await adSet('Jackets')), bid: 20 },
      { ...(await campaign('Seasonal')), lifetimeBudget: 8900 },
      { ...(await campaign('Bestsellers', accounts[2])), status: 'PAUSED' },
      { ...(await adSet('Backpacks', accounts[2])), status: 'PAUSED' },
    ],
  });
  const changes = Object.fromEntries(proposal.preview.dailySpend.map(({ currency, change }) => [currency, change]));
  // The paused ad set lies in the paused campaign, and counts once. The lifetime cut is spread over about 30 days.
  expect(changes).toEqual({ USD: expect.closeTo(25 - 40 - 100 / 30, 0), EUR: 25, JPY: -21_000 });

  expect(await approve(proposal)).toMatchObject({ status: 'landed', preview: { rowsByState: { verified: 7 } } });
  const written = (await meta.writes()).map(({ id }) => id);
  expect(written.slice(5).sort()).toEqual(raised.map(({ entityId }) => entityId));
  expect(await meta.field((await adSet('Jackets')).entityId, 'bid_amount')).toBe(2000);
});

test('the approver may drop rows, but not into a selection that policy forbids', async () => {
  const { agent, meta, campaign, decide, approve, setPolicy } = await startApp();
  await setPolicy({ accountIncreasePercent: 0, accountIncreaseAllowance: 'USD 20' });
  const rows = [
    { ...(await campaign('Prospecting')), dailyBudget: 160 },
    { ...(await campaign('Retargeting')), dailyBudget: 130 },
    { ...(await campaign('Guides')), dailyBudget: 50 },
  ];
  const proposal = await agent.propose('changes_propose', { rows });

  expect(await decide(proposal, { excludedRowIds: ['r1'] })).toMatchObject({
    status: 409,
    body: { message: expect.stringContaining('rows that remain') },
  });
  expect((await decide(proposal, { excludedRowIds: ['r9'] })).status).toBe(400);
  expect((await decide(proposal, { excludedRowIds: ['r1', 'r2', 'r3'] })).status).toBe(400);
  expect(await approve(proposal, { excludedRowIds: ['r3'] })).toMatchObject({
    status: 'landed',
    preview: { rowsByState: { verified: 2, excluded: 1 } },
  });
  expect((await decide(proposal, { excludedRowIds: ['r3'] })).status).toBe(200);
  expect((await decide(proposal)).status).toBe(409);
  expect((await meta.writes()).map(({ id }) => id)).toEqual([rows[0]?.entityId, rows[1]?.entityId]);
});

test('an increase is not sent when a decrease that it relies on fails, and what is missing can be prepared again', async () => {
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const { agent, meta, campaign } = app;
  const rows = [
    { ...(await campaign('Prospecting')), dailyBudget: 170 },
    { ...(await campaign('Retargeting')), dailyBudget: 130 },
    { ...(await campaign('Retargeting', app.accounts[1])), dailyBudget: 110 },
  ];
  await meta.inject({ kind: 'refusal', method: 'POST', path: rows[0]?.entityId });

  const outcome = await app.approve(agent.propose('changes_propose', { rows }));
  expect([outcome.status, ...outcome.preview.rows.map(({ state }) => state)]).toEqual([
    'partial',
    'failed',
    'skipped',
    'verified',
  ]);

  const { location } = await (await app.signIn()).submit(`${outcome.approvalUrl}/prepare-again`);
  const rest = await agent.status({ actionId: location.replace('/actions/', '') });
  expect(rest).toMatchObject({ status: 'awaiting_approval', preview: { rowCount: 2 } });
  expect((await app.approve(rest)).status).toBe('landed');
  expect(await meta.writes()).toHaveLength(3);
});

test('a campaign can be resumed and its ad set raised under one approval', async () => {
  const { agent, meta, campaign, adSet, approve } = await startApp();
  const [child, parent] = [await adSet('Backpacks'), await campaign('Bestsellers')];
  await meta.post(parent.entityId, { status: 'PAUSED' });

  const proposal = await agent.propose('changes_propose', {
    rows: [
      { ...child, dailyBudget: 100 },
      { ...parent, status: 'ACTIVE' },
    ],
  });
  expect(proposal.preview.dailySpend[0]?.change).toBe(160);
  expect((await approve(proposal)).status).toBe('landed');
});

test('a dry run needs no key and saves nothing', async () => {
  const { agent, campaign } = await startApp();
  const input = { rows: [{ ...(await campaign('Retargeting')), dailyBudget: 500 }], reason: 'Try', dryRun: true };

  const { result } = await agent.raw('changes_propose', { input });
  expect(result).toMatchObject({ dryRun: true, policy: { allowed: false }, reasons: [{ code: 'change_too_large' }] });
  expect(result).not.toHaveProperty('actionId');
  expect((await agent.call('jobs_status', { kind: 'action' })).jobs).toEqual([]);
  expect((await agent.call('jobs_status', { kind: 'operation' })).jobs).toEqual([]);
});

test('faulty rows are all named by index, and a row that is already so is only noted', async () => {
  const { agent, campaign, adSet } = await startApp();
  const pause = { ...(await campaign('Retargeting')), status: 'PAUSED' };
  const propose = (...rows: object[]) => agent.propose('changes_propose', { rows });

  await expect(
    propose(pause, { ...(await adSet('Visitors')), dailyBudget: 10 }, { ...(await adSet('Backpacks')), bid: 3 }),
  ).rejects.toThrow(/rows\[1\]: .*does not own a budget.*rows\[2\]: .*has no bid/);
  await expect(propose(pause, pause)).rejects.toThrow(/rows\[1\] changes the same entity as rows\[0\]/);
  const { preview } = await propose(pause, { ...(await campaign('Spring launch')), status: 'PAUSED' });
  expect(preview).toMatchObject({ rowCount: 1, notes: [expect.stringMatching(/rows\[1\].*already paused/)] });
});

test('undoing 12 cuts restores 11 and skips the one that a colleague edited', async () => {
  const app = await startApp({ sandbox: { metaCampaigns: 21 } });
  const rows = await catalogueRows(app, 12, (current) => current * 0.7);
  const { actionId } = await app.approve(
    app.agent.propose('changes_propose', {
      rows: rows.map((row) => ({ ...row, dailyBudget: Math.ceil(row.dailyBudget) })),
    }),
  );
  const edited = rows[4]?.entityId as string;
  await app.meta.post(edited, { daily_budget: 1234 });

  const undo = await app.approve(app.agent.call('actions_undo', { actionId }));
  expect(undo).toMatchObject({
    status: 'landed',
    preview: { rowCount: 11, notes: [expect.stringMatching(/Skipped: "Catalogue line 5".*USD 12.34/)] },
  });
  expect(await app.meta.field(edited, 'daily_budget')).toBe('1234');
  expect(await app.meta.field(rows[0]?.entityId as string, 'daily_budget')).toBe('5000');
  expect((await app.agent.status({ actionId })).status).toBe('reverted');
});

test('500 rows land, each once, with a result that fits in 40 KB and pages', async () => {
  const app = await startApp({ sandbox: { metaCampaigns: 509 } });
  const rows = await catalogueRows(app, 500, (current) => current - 5);
  const reply = await app.agent.raw('changes_propose', {
    input: { rows, reason: 'Trim' },
    idempotencyKey: 'five-hundred',
  });
  expect(JSON.stringify(reply.body).length).toBeLessThan(40_000);

  expect(await app.approve(reply.result)).toMatchObject({
    status: 'landed',
    preview: { rowsByState: { verified: 500 } },
  });
  expect((await app.meta.writes()).map(({ id }) => id).sort()).toEqual(rows.map(({ entityId }) => entityId));
  const seen = [];
  for (let after: string | null = '0'; after; ) {
    const { preview }: { preview: { rows: object[]; nextCursor: string | null } } = await app.agent.call(
      'jobs_status',
      { id: reply.result.actionId, after },
    );
    seen.push(...preview.rows);
    after = preview.nextCursor;
  }
  expect(seen).toHaveLength(500);
  expect(
    (await app.agent.raw('changes_propose', { input: { rows: [...rows, rows[0]], reason: 'x' } })).body.message,
  ).toContain('at most 500');
});

test('a proposal can be withdrawn before approval, by its own requester only', async () => {
  const { agent, campaign, decide, addMember, clock } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 10);
  const { actionId } = proposal;

  await expect((await addMember('admin')).agent.call('changes_withdraw', { actionId })).rejects.toThrow(/not_yours/);
  expect((await agent.call('changes_withdraw', { actionId })).status).toBe('withdrawn');
  expect((await decide(proposal)).status).toBe(409);
  expect(await clock.idle()).toEqual([]);
});

test('unsent rows can be withdrawn, and otherwise lapse at their deadline', async () => {
  const { agent, meta, campaign, accounts, decide, clock } = await startApp({ sandbox: { metaAccounts: 2 } });
  const [free, throttled, other] = [
    await campaign('Guides'),
    await campaign('Guides', accounts[1]),
    await campaign('Retargeting', accounts[1]),
  ];
  const batch = await agent.propose('changes_propose', {
    rows: [free, throttled].map((target) => ({ ...target, status: 'PAUSED' })),
  });
  const forgotten = await agent.propose('campaigns_pause', other);
  await meta.inject({ kind: 'throttle', path: throttled.entityId, delayMs: 10 * MINUTE });
  await decide(batch);
  await clock.idle();
  await decide(forgotten);

  const withdrawn = await agent.call('changes_withdraw', { actionId: batch.actionId });
  expect(withdrawn).toMatchObject({ status: 'partial', preview: { rowsByState: { verified: 1, withdrawn: 1 } } });
  await clock.advance(25 * HOUR);
  expect(await agent.finished(forgotten)).toMatchObject({ status: 'withdrawn', reasons: [{ code: 'lapsed' }] });
  expect(await meta.writes()).toHaveLength(1);
});

test.each([
  ['full', 60, 70],
  ['limited', 6, 7],
] as const)('on the %s tier an account has %i writes in flight at once, and no more', async (metaTier, most, count) => {
  const app = await startApp({ sandbox: { metaTier, metaCampaigns: 9 + count } });
  await app.meta.configure({ metaTier: 'full' });
  const rows = await catalogueRows(app, count, (current) => current - 5);
  await app.meta.configure({ metaTier });
  await app.clock.advance(5 * MINUTE);
  const proposal = await app.agent.propose('changes_propose', { rows });
  await app.stopWorker();
  await app.decide(proposal);

  const gate = replyGate();
  const run = advanceWith(app, proposal, (real) => ({ update: (...given) => gate.hold(real.update(...given)) }));
  await expect.poll(() => gate.held).toBeGreaterThanOrEqual(most);
  const { rowsByState } = (await app.agent.status(proposal)).preview;
  gate.open();
  expect(rowsByState).toEqual({ sending: most, pending: count - most });
  expect((await run).status).toBe('landed');
});
