import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';

const cleanup = new Cleanup();
/** It has a tenth of each limit, and each test spends a different one. */
let app: App;
beforeAll(async () => {
  app = await startApp({ env: { COUNTERSIGN_RATE_LIMIT_SCALE: '0.1' } }, cleanup);
});
afterAll(() => cleanup.run());

test("a workspace's allowance covers all of its members", async () => {
  const members = [];
  for (let count = 0; count < 11; count++) members.push(await app.addMember('member'));
  const replies = await Promise.all(
    members.map(async ({ agent }) => {
      const statuses = [];
      for (let count = 0; count < 6; count++) statuses.push((await agent.raw('accounts_list', {})).status);
      return statuses;
    }),
  );
  expect(replies.flat().sort()).toEqual([...Array(60).fill(200), ...Array(6).fill(429)]);
});

test.for([
  ['register', 1],
  ['token', 30],
] as const)('an address may only call %s so often', async ([path, allowed]) => {
  const call = () => fetch(`${app.ready.url}/auth/oauth2/${path}`, { method: 'POST', body: new URLSearchParams() });
  for (let count = 0; count < allowed; count++) expect((await call()).status).not.toBe(429);
  const { status, headers } = await call();
  expect([status, headers.has('retry-after')]).toEqual([429, true]);
});

test('guessing a password is slowed down', async () => {
  const body = new URLSearchParams({ email: 'a@example.com', password: 'guess' });
  const guess = async () => (await fetch(`${app.ready.url}/sign-in`, { method: 'POST', body })).status;
  expect([await guess(), await guess()]).toEqual([401, 429]);
});
