import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { termsOf } from '../../src/providers/catalogue.js';
import { RECORD_SOURCES } from '../../src/providers/sources.js';
import { checkConnections } from '../../src/services/installation/check-connections.js';
import { sandboxUrlOf, settle, submitSetup } from '../sources/rig.js';
import { SourceSide } from '../sources/side.js';
import { startApp } from '../support/app.js';

test("the doctor tries every source's key, and tells of a failed sync and of a channel that has stopped", async () => {
  const app = await startApp({ sources: RECORD_SOURCES.map(({ provider }) => provider) });
  const { db } = app.deps;
  // Connected while it was the account's only property, so that its secret names none.
  await submitSetup(app, { provider: 'ga4' }, { token: 'sandbox' });
  await new SourceSide(sandboxUrlOf(app), 'ga4').put('properties', { id: '400000002', displayName: 'Blog' });
  await settle(app);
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

  async function examine() {
    const lines = [];
    for await (const { level, subject, message } of checkConnections(app.deps))
      if (subject.startsWith('Sandbox')) lines.push(`${level} ${subject}: ${message}`);
    return lines;
  }
  const lines = await examine();
  for (const { provider } of RECORD_SOURCES)
    expect(lines).toContainEqual(expect.stringContaining(`ok Sandbox, ${termsOf(provider).name}: The token of`));
  expect(lines.filter((line) => !line.startsWith('ok')).sort()).toEqual([
    expect.stringMatching(/^warning Sandbox, Shopify: The last sync of ".+" failed. It was refused.$/),
    'warning Sandbox, channel Gone: Nothing is being sent. Its web hook was deleted.',
  ]);
  expect(lines).toContain('ok Sandbox, channel Sound: Nothing is known to stop it.');

  await app.meta.inject({ kind: 'revoked_token', path: '/stripe/' });
  await db.updateTable('connections').set({ externalId: 'Other' }).where('provider', '=', 'klaviyo').execute();
  expect((await examine()).filter((line) => line.startsWith('fault')).sort()).toEqual([
    'fault Sandbox, Klaviyo: Its secret now belongs to another account. Connect that one anew.',
    'fault Sandbox, Stripe: Stripe refused the credential. Renew it with integrations_update.',
  ]);
}, 120_000);
