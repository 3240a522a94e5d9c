import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { termsOf } from '../../src/providers/catalogue.js';
import { RECORD_SOURCES } from '../../src/providers/sources.js';
import { checkConnections } from '../../src/services/installation/check-connections.js';
import { startApp } from '../support/app.js';

test("the doctor tries every source's key, and tells of a failed sync and of a channel that has stopped", async () => {
  const app = await startApp({ sources: RECORD_SOURCES.map(({ provider }) => provider) });
  const { db } = app.deps;
  for (const name of ['Sound', 'Gone'])
    await app.agent.call('channels_manage', {
      operation: 'create',
      kind: 'slack',
      name,
      target: `https://hooks.slack.com/services/T0/B0/${name}`,
    });
  const problem = JSON.stringify({ code: 'gone', message: 'Its web hook was deleted.' });
  await db.updateTable('channels').set({ problem }).where('name', '=', 'Gone').execute();
  await sql`update sources set sync_error = 'It was refused.'
    where connection_id = (select id from connections where provider = 'shopify' limit 1)`.execute(db);
  // The doctor passes over a sandbox. Its connections keep their simulators' addresses.
  await db.updateTable('workspaces').set({ kind: 'live' }).where('id', '=', app.workspace.id).execute();

  const lines = [];
  for await (const { level, subject, message } of checkConnections(app.deps))
    if (subject.startsWith('Sandbox')) lines.push(`${level} ${subject}: ${message}`);
  for (const { provider } of RECORD_SOURCES)
    expect(lines).toContainEqual(expect.stringContaining(`ok Sandbox, ${termsOf(provider).name}: The token of`));
  expect(lines.filter((line) => !line.startsWith('ok')).sort()).toEqual([
    expect.stringMatching(/^warning Sandbox, Shopify: The last sync of ".+" failed. It was refused.$/),
    'warning Sandbox, channel Gone: Nothing is being sent. Its web hook was deleted.',
  ]);
  expect(lines).toContain('ok Sandbox, channel Sound: Nothing is known to stop it.');
}, 120_000);
