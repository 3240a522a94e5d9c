import { expect, test, vi } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { checkConnections } from '../../src/services/installation/check-connections.js';
import { startApp } from '../support/app.js';

test('a call that Meta upgrades to another version is logged once a day, and the doctor tells of it', async () => {
  const { agent, account, clock, deps, meta, workspace } = await startApp();
  const warn = vi.spyOn(deps.log, 'warn');
  const warning = /auto-upgraded to v25.0 as v24.0 has been deprecated". Set a newer COUNTERSIGN_META_VERSION/;
  async function loggedAfterReading() {
    const { accounts } = await agent.call('campaigns_setup', { accountIds: [account.id] });
    expect(accounts[0].pages).toHaveLength(1);
    return warn.mock.calls.filter(([message]) => warning.test(String(message))).length;
  }
  expect(await loggedAfterReading()).toBe(0);

  const baseUrl = `${meta.url}/meta/v24.0`;
  await deps.db.updateTable('connections').set({ baseUrl }).where('id', '=', account.connectionId).execute();
  expect([await loggedAfterReading(), await loggedAfterReading()]).toEqual([1, 1]);
  await clock.advance(DAY);
  expect(await loggedAfterReading()).toBe(2);

  // The doctor passes over a sandbox.
  await deps.db.updateTable('workspaces').set({ kind: 'live' }).where('id', '=', workspace.id).execute();
  const found = [];
  for await (const diagnosis of checkConnections(deps)) if (warning.test(diagnosis.message)) found.push(diagnosis);
  expect(found).toMatchObject([{ level: 'warning', subject: 'Sandbox, Meta' }]);
});
