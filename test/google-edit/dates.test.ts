import { expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { DAY } from '../../src/domain/time.js';
import { testCleanup } from '../support/app.js';
import { GOOGLE } from '../support/google.js';
import { startEditApp } from './setup.js';

test('a date can neither squeeze a total budget past the ceiling, nor restart a campaign that has ended', async () => {
  const app = await startEditApp(testCleanup(), { googleAccounts: 2 });
  const endDate = addDays(dayIn('America/New_York', app.clock.now()), 1);
  const changes = [{ campaignId: await app.idOf('campaign', 'Winter sale', GOOGLE.france), set: { endDate } }];
  await app.setPolicy({ dailyBudgetCeiling: 'EUR 300' });
  const squeezed = await app.agent.propose('google_ads_edit', { accountId: GOOGLE.france, changes });
  expect(squeezed).toMatchObject({ status: 'blocked', reasons: [{ code: 'above_ceiling' }] });

  const campaignId = await app.idOf('campaign', 'Bestsellers');
  await app.approve(app.edit({ campaignId, set: { endDate } }));
  await app.clock.advance(2 * DAY);
  await expect(app.edit({ campaignId, set: { endDate: 'none' } })).rejects.toThrow(/endDate: The campaign ended on/);
});
