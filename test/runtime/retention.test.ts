import { expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { DAY, later } from '../../src/domain/time.js';
import { tidy } from '../../src/services/installation/retention.js';
import { startApp } from '../support/app.js';

test('old figures and calls are deleted, a report calls the deleted days a gap, and proposals stay', async () => {
  const { deps, agent, account, approve, campaign, clock } = await startApp();
  const proposal = await approve(agent.shiftBudget(await campaign('Retargeting'), -10));
  const today = dayIn('UTC', clock.now());
  const report = (from: number, to: number) =>
    agent.call('reporting_overview', { from: addDays(today, from), to: addDays(today, to) });
  const recent = await report(-30, -10);
  const count = async (table: 'calls' | 'operations' | 'auditRecords') =>
    (await deps.db.selectFrom(table).selectAll().execute()).length;
  const audited = await count('auditRecords');

  await tidy({ ...deps, clock: { now: () => later(clock.now(), 60 * DAY) } }, 100);
  expect([await count('calls'), await count('operations'), await count('auditRecords')]).toEqual([0, 1, audited]);
  const days = await deps.db
    .selectFrom('dailyMetrics')
    .select('day')
    .where('accountId', '=', account.id)
    .orderBy('day')
    .execute();
  expect(days[0]?.day).toBe(addDays(today, -40));
  expect((await report(-30, -10)).totals).toEqual(recent.totals);
  expect((await report(-60, -10)).accounts[0].gaps).toEqual([{ from: addDays(today, -60), to: addDays(today, -41) }]);
  expect((await agent.status(proposal)).status).toBe('landed');
});
