import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { useBrowser } from '../support/browser.js';
import { DESKTOP, flawsOf, PHONE, showOn } from '../support/inspect.js';
import { LOSER, PATIENCE } from './rig.js';

const openTab = useBrowser();

test('an admin creates, edits, tries, enables and runs an automation, and a member only reads it', {
  timeout: 180_000,
}, async () => {
  const app = await startApp();
  const { page, press, text } = await openTab(app.ready.signInUrl);
  const follow = (name: string) => page.getByRole('link', { name, exact: true }).first().click();
  const shows = (said: string) => expect.poll(text, PATIENCE).toContain(said);
  const flaws: string[] = [];
  async function inspect(name: string) {
    for (const screen of [PHONE, DESKTOP]) {
      await showOn(page, screen);
      flaws.push(...(await flawsOf(page, `automation-${name}-${screen.name}`)));
    }
  }
  await page.goto(`${app.ready.url}/workspaces/${app.workspace.id}/automations`);
  await page.getByLabel('Stop loss').check();
  await press('Create it');
  await shows('Settled spend at least 3 times the benchmark cost');
  const address = page.url();

  await follow('Edit');
  await page.getByLabel('Times', { exact: true }).fill('7 am');
  await page.getByLabel('Settled spend at least (USD)').fill('45');
  await page.getByLabel('Sun', { exact: true }).uncheck();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await shows('Write a time as HH:MM');
  await inspect('edit');
  await page.getByLabel('Times', { exact: true }).fill('07:00, 19:00');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await shows('At 07:00, 19:00 on Mon, Tue, Wed, Thu, Fri, Sat');
  const [{ definition }] = (await app.agent.call('workflows_list')).automations;
  expect(definition.sources[0].conditions[1].value).toEqual({ USD: 45 });

  await follow('Preview');
  await shows(LOSER);
  await inspect('preview');
  await follow('Last 30 days');
  await shows('Spent later by the 1 paused');
  await inspect('replay');
  await follow('Revisions');
  await shows('2. Stop loss');
  await page.getByRole('button', { name: 'Enable', exact: true }).click();
  await press('Enable it');
  await shows('Stop loss is enabled.');
  await press('Run now');
  await press('Run it');
  await shows('Open the proposal');
  await inspect('run');
  await follow('Open the proposal');
  await shows('The automation "Stop loss" found these.');
  await page.goto(address);
  await inspect('overview');
  await follow('Automations');
  await shows('New automation');
  await inspect('list');
  expect(flaws).toEqual([]);

  const member = await app.signIn((await app.addMember('member')).email);
  const { status, html } = await member.open(address);
  expect([status, html.includes('Run now')]).toEqual([200, false]);
  for (const path of ['edit', 'preview', 'replay']) expect((await member.open(`${address}/${path}`)).status).toBe(403);
  expect((await member.submit(`${address}/disable`)).status).toBe(403);
  const outsider = await app.signIn((await app.addMember('admin', { accountIds: [app.account.id] })).email);
  expect((await outsider.open(address)).status).toBe(404);
});
