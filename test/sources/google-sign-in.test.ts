import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { connectionsOf, sandboxUrlOf, submitSetup, syncSources } from './rig.js';
import { SourceSide } from './side.js';

test('a Google account with several properties is asked which, and keeps the one that it has', async () => {
  const app = await startApp();
  await submitSetup(app, { provider: 'ga4' }, { token: 'sandbox' });
  await new SourceSide(sandboxUrlOf(app), 'ga4').put('properties', { id: '400000002', displayName: 'Blog' });
  const { setupUrl } = await app.agent.call('integrations_connect', { provider: 'ga4' });
  const visitor = await app.signIn();
  async function logIn(propertyId: string) {
    const { location } = await visitor.submit(setupUrl, { login: 'yes', propertyId });
    return (await visitor.open((await fetch(location, { redirect: 'manual' })).headers.get('location') ?? '')).html;
  }
  expect(await logIn('')).toContain('Blog (400000002)');
  expect(await logIn('G-12345')).toContain('is a number');
  expect(await logIn('400000002')).toContain('Connected');
  await syncSources(app, 'ga4');
  expect(await connectionsOf(app, 'ga4')).toMatchObject([
    { name: 'Demo store US', lastError: null },
    { name: 'Blog', lastError: null },
  ]);
});

test("a Google sign-in is revoked with the last of that person's connections, and not before", async () => {
  const app = await startApp();
  await new SourceSide(sandboxUrlOf(app), 'ga4').put('properties', { id: '400000002', displayName: 'Blog' });
  const visitor = await app.signIn();
  async function signIn(provider: string, propertyId = '') {
    const { setupUrl } = await app.agent.call('integrations_connect', { provider });
    const { location } = await visitor.submit(setupUrl, { login: 'yes', propertyId });
    await visitor.open((await fetch(location, { redirect: 'manual' })).headers.get('location') ?? '');
  }
  async function endAll(provider: string) {
    const revoked: boolean[] = [];
    for (const { connectionId } of await connectionsOf(app, provider))
      revoked.push((await app.agent.call('integrations_disconnect', { provider, connectionId })).revokedAtProvider);
    return revoked;
  }
  await endAll('google_ads');
  await signIn('ga4', '400000001');
  await signIn('ga4', '400000002');
  await signIn('google_drive');
  expect(await endAll('google_drive')).not.toContain(true);
  expect(await endAll('ga4')).toEqual([false, true]);
});
