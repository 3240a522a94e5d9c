import { chmodSync, chownSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { runningInstance } from '../../src/runtime/embedded/instance.js';
import { isRunning } from '../../src/runtime/embedded/processes.js';
import { findPostgres, findTemporal, isRoot, run } from '../../src/runtime/embedded/programs.js';
import { listen } from '../../src/runtime/ports.js';
import { readSettings } from '../../src/runtime/settings.js';
import { Agent, decideByHook } from '../support/agent.js';
import { testCleanup } from '../support/app.js';
import { type CliOptions, launchCli, launchServer, runCli } from '../support/cli.js';
import { MetaSide } from '../support/meta.js';
import { machineEnvironment, scratchDirectory } from '../support/servers.js';
import { Visitor } from '../support/visitor.js';
import { onGivenServers } from './given-servers.js';

type Server = Awaited<ReturnType<typeof launchServer>>;

async function usersOf({ ready }: Server, cleanup: Cleanup) {
  const [agent, meta] = [
    await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup),
    new MetaSide(ready.sandbox.url),
  ];
  const [account] = (await agent.call('accounts_list')).accounts;
  const entityId = await meta.idOf(account.externalId, 'campaigns', 'Retargeting');
  return {
    agent,
    budget: () => meta.field(entityId, 'daily_budget'),
    raise: () => agent.shiftBudget({ accountId: account.id, entityType: 'campaign', entityId }, 10),
    async land(proposal: { actionId: string; planHash: string }) {
      await decideByHook(ready.sandbox.approvalHook, proposal);
      return (await agent.finished(proposal)).status;
    },
  };
}

const start = (dataDir: string, cleanup: Cleanup, options?: CliOptions) =>
  launchServer(['start', '--port=0', `--data-dir=${dataDir}`], cleanup, options);
const childrenIn = (dataDir: string) => Object.values(runningInstance(dataDir)?.children ?? {});

test('a proposal outlives a SIGKILL, a clean stop, a restore from a copy and the loss of Temporal, and nothing is left running', async () => {
  const cleanup = testCleanup();
  const dataDir = await scratchDirectory(cleanup);
  const first = await start(dataDir, cleanup);
  expect((await fetch(first.ready.temporalUiUrl as string)).status).toBe(200);
  const awaiting = await (await usersOf(first, cleanup)).raise();
  const review = await (await Visitor.signIn(first.ready.signInUrl)).open(awaiting.approvalUrl);
  const runPath = `/namespaces/default/workflows/${encodeURIComponent(`proposal/${awaiting.actionId}`)}`;
  expect(review.html).toContain(`href="${first.ready.temporalUiUrl}${runPath}`);
  expect((await fetch(`${first.ready.temporalUiUrl}/api/v1${runPath}`)).status).toBe(200);
  const orphans = childrenIn(dataDir);
  await first.stop('SIGKILL');
  expect(orphans.map(isRunning)).toEqual([true, true]);

  const second = await start(dataDir, cleanup);
  expect(orphans.map(isRunning)).toEqual([false, false]);
  const { workspaceKey, accountToken, approvalHook } = first.ready.sandbox;
  expect(second.ready.sandbox).toMatchObject({
    workspaceKey,
    accountToken,
    approvalHook: { secret: approvalHook.secret },
  });
  expect((await (await Visitor.signIn(second.ready.signInUrl)).open(second.ready.url)).html).toContain(
    `/actions/${awaiting.actionId}`,
  );
  const users = await usersOf(second, cleanup);
  expect(await users.land(awaiting)).toBe('landed');
  const next = await users.raise();
  const children = childrenIn(dataDir);
  expect(await second.stop('SIGINT')).toBe(0);
  expect([children.map(isRunning), second.output.lines.length]).toEqual([[false, false], 1]);

  const copy = join(await scratchDirectory(cleanup), 'restored');
  await run('cp', ['-R', dataDir, copy]);
  rmSync(join(copy, 'temporal'), { recursive: true });
  const third = await usersOf(await start(copy, cleanup, { env: { COUNTERSIGN_META_VERSION: 'v99.0' } }), cleanup);
  expect(await third.budget()).toBe('11000');
  expect(await third.land(next)).toBe('landed');
  expect(await third.budget()).toBe('12100');
}, 240_000);

test('it runs as an ordinary user, prints how to connect, and says when its directory or port is taken', async () => {
  const cleanup = testCleanup();
  const home = await scratchDirectory(cleanup);
  const settings = readSettings(machineEnvironment());
  const options: CliOptions = {
    env: {
      HOME: home,
      COUNTERSIGN_POSTGRES_BIN: await findPostgres(settings, undefined),
      COUNTERSIGN_TEMPORAL_BIN: await findTemporal(settings),
    },
  };
  if (isRoot) {
    // Root's checkout and root's Node may be closed to other users, so this one gets a copy of both.
    const root = fileURLToPath(new URL('../../', import.meta.url));
    const inRoot = (name: string) => join(root, name);
    await run('cp', ['-R', process.execPath, ...['dist', 'migrations', 'package.json'].map(inRoot), home]);
    // Links are far quicker, but need both folders on one file system.
    await run('cp', ['-Rl', inRoot('node_modules'), home]).catch(() => run('cp', ['-R', inRoot('node_modules'), home]));
    chownSync(home, 65_534, 65_534);
    chmodSync(home, 0o755);
    Object.assign(options, {
      uid: 65_534,
      gid: 65_534,
      cwd: home,
      node: join(home, 'node'),
      program: [join(home, 'dist/cli.js')],
    });
  }
  const { output } = await launchCli(['start', '--port=0'], cleanup, options);
  await expect
    .poll(() => output.lines.join('\n'))
    .toMatch(
      /\/sign-in\/link\?token=\w+.*claude mcp add --transport http \S+ http:\S+\/mcp --header "Authorization: Bearer cs_key_/s,
    );

  expect(await runCli(['start', '--port=0'], options)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Another Countersign .* holds the data directory/),
  });
  const squatter = createServer();
  cleanup.add(() => squatter.close());
  const port = await listen(squatter, 0, '127.0.0.1');
  expect(await runCli(['start', `--port=${port}`, `--data-dir=${home}/other`], options)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is already in use`),
  });
}, 240_000);

test('API, worker and sandbox run apart on given servers, and start none of their own', async () => {
  const cleanup = testCleanup();
  const dataDir = await scratchDirectory(cleanup);
  const env = await onGivenServers(dataDir, cleanup);
  const sandbox = await launchServer(['sandbox', '--meta-accounts=1'], cleanup);
  const args = ['--port=0', `--sandbox-url=${sandbox.ready.url}`];
  const [worker, api] = await Promise.all([
    launchCli(['worker'], cleanup, { env }),
    launchServer(['api', ...args], cleanup, { env }),
  ]);
  const apart = await usersOf(api, cleanup);
  expect(await apart.land(await apart.raise())).toBe('landed');
  expect([await api.stop(), await worker.stop()]).toEqual([0, 0]);

  const together = await usersOf(await launchServer(['start', ...args], cleanup, { env }), cleanup);
  expect((await together.agent.call('actions_recent')).actions).toHaveLength(1);
  expect(readdirSync(dataDir).sort()).toEqual(['audit', 'run']);
  expect(readFileSync(join(dataDir, 'audit', readdirSync(join(dataDir, 'audit'))[0] as string), 'utf8')).toContain(
    '"position":4',
  );
  expect(await runCli(['worker'], { env: { ...env, COUNTERSIGN_SECRET: 'x'.repeat(32) } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('another secret'),
  });
});

test('a bad option or setting is named', async () => {
  const COUNTERSIGN_DATA_DIR = await scratchDirectory(testCleanup());
  const stderrOf = async (args: string[], env = {}) =>
    (await runCli(args, { env: { COUNTERSIGN_DATA_DIR, ...env } })).stderr;
  expect(await stderrOf(['start', '--port=eighty'])).toMatch(/--port.*whole number from 0 to 65535/);
  expect(await stderrOf(['start'], { COUNTERSIGN_META_VERSION: '27' })).toBe(
    'COUNTERSIGN_META_VERSION: Write it like v27.0.\n',
  );
  expect(await stderrOf(['worker'])).toContain('Set DATABASE_URL and TEMPORAL_ADDRESS');
  expect(await stderrOf(['policy', 'show'])).toContain('No Countersign is running');
});

test('a signal during start-up stops what has been started', async () => {
  const cleanup = testCleanup();
  const dataDir = await scratchDirectory(cleanup);
  const sandbox = await launchServer(['sandbox'], cleanup);
  const meta = new MetaSide(sandbox.ready.url);
  await meta.inject({ kind: 'slow_reply', path: '/insights', delayMs: 600_000, times: 1000 });
  const starting = runCli(['start', '--port=0', `--data-dir=${dataDir}`, `--sandbox-url=${sandbox.ready.url}`], {
    env: { COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS: '3' },
  });
  await expect.poll(async () => (await meta.state()).faults[0].times).toBeLessThan(1000);

  const children = childrenIn(dataDir);
  process.kill(runningInstance(dataDir)?.owner.pid as number, 'SIGTERM');
  expect(await starting).toMatchObject({ code: 0, stdout: '' });
  expect(children.map(isRunning)).toEqual([false, false]);
});
