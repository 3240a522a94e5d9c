import { randomUUID } from 'node:crypto';
import { copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, inject, test } from 'vitest';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { findPostgresClient, run } from '../../src/runtime/embedded/programs.js';
import { readSettings } from '../../src/runtime/settings.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { type Db, openDatabase } from '../../src/store/database.js';
import { describeServer } from '../../src/store/installation/server.js';
import { Agent, decideByHook } from '../support/agent.js';
import { testCleanup } from '../support/app.js';
import { launchServer, runCli } from '../support/cli.js';
import { draftInput } from '../support/drafts.js';
import { MetaSide } from '../support/meta.js';
import { createDatabase, machineEnvironment, scratchDirectory } from '../support/servers.js';

const SHORT_WAITS = {
  COUNTERSIGN_SEND_WINDOW_SECONDS: '2',
  COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS: '3',
  COUNTERSIGN_SETTLE_SECONDS: '0.1',
};

async function openSandbox(cleanup: Cleanup) {
  const sandbox = await startSandbox({ metaAccounts: 1, googleAccounts: 0 });
  cleanup.add(sandbox.close);
  return new MetaSide(sandbox.url);
}

async function start(meta: MetaSide, dataDir: string, cleanup: Cleanup, env = {}) {
  const args = ['start', '--port=0', `--data-dir=${dataDir}`, `--sandbox-url=${meta.url}`];
  const { ready, stop } = await launchServer(args, cleanup, { env: { ...SHORT_WAITS, ...env } });
  const agent = await Agent.connect(ready.mcpUrl, ready.sandbox.workspaceKey, cleanup);
  const [account] = (await agent.call('accounts_list')).accounts;
  const decide = (proposal: { actionId: string; planHash: string }) =>
    decideByHook(ready.sandbox.approvalHook, proposal);
  const campaign = async (name: string) => ({
    accountId: account.id,
    entityType: 'campaign' as const,
    entityId: await meta.idOf(account.externalId, 'campaigns', name),
  });
  return {
    ...{ agent, account, stop, decide },
    land: async (proposal: { actionId: string; planHash: string }) =>
      (await decide(proposal).then(() => agent.finished(proposal))).status,
    cut: async () => agent.shiftBudget(await campaign('Retargeting'), -10),
    pause: async () => agent.propose('campaigns_pause', await campaign('Bestsellers')),
  };
}

test('a restore finds a create that landed after the backup, voids what was not sent, and holds writing until a person resumes', async () => {
  const cleanup = testCleanup();
  const [meta, oldDir, newDir] = await Promise.all([
    openSandbox(cleanup),
    scratchDirectory(cleanup),
    scratchDirectory(cleanup),
  ]);
  const cli = (dataDir: string, ...args: string[]) => runCli([...args, `--data-dir=${dataDir}`]);
  const backup = join(oldDir, 'a backup.dump');

  const before = await start(meta, oldDir, cleanup);
  const draft = await draftInput(meta, before.account);
  const built = await before.agent.propose('campaigns_create_draft', draft);
  const neverApproved = await before.agent.propose('campaigns_create_draft', { ...draft, name: 'Never approved' });
  const overwritten = await before.cut();
  expect(await cli(oldDir, 'backup', backup)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(join(oldDir, 'secret')),
  });
  expect(statSync(backup).mode & 0o777).toBe(0o600);
  expect([await before.land(built), await before.land(overwritten)]).toEqual(['landed', 'landed']);
  const adId = (await before.agent.status(built)).preview.rows.at(-1)?.created?.[0]?.id;
  await meta.post(await meta.idOf(before.account.externalId, 'campaigns', 'Retargeting'), { daily_budget: 9500 });
  const writes = await meta.writes();
  expect((await cli(oldDir, 'restore', backup, '--replace')).stderr).toContain('Stop every API and worker');
  await before.stop();

  expect((await cli(newDir, 'restore', backup)).stderr).toContain('needs the secret');
  copyFileSync(join(oldDir, 'secret'), join(newDir, 'secret'));
  expect(await cli(newDir, 'restore', backup)).toMatchObject({ code: 0, stdout: expect.stringContaining('voided: 3') });
  expect(await cli(newDir, 'resume')).toMatchObject({ code: 1, stderr: expect.stringContaining('still held') });

  const after = await start(meta, newDir, cleanup);
  expect((await after.decide(neverApproved)).status).toBe(409);
  expect(await after.pause()).toMatchObject({ status: 'blocked', reasons: [{ code: 'restore_hold' }] });
  const found = await after.agent.finished(built);
  expect([found.status, found.preview.rows.at(-1)?.created?.[0]?.id]).toEqual(['landed', adId]);
  const voided = await after.agent.finished(neverApproved);
  expect([voided.status, voided.reasons[0]?.code]).toEqual(['blocked', 'voided']);
  expect((await after.agent.finished(overwritten)).status).toBe('uncertain');
  expect(await meta.writes()).toEqual(writes);

  expect(await cli(newDir, 'resume')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      new RegExp(`${built.actionId} +landed +3 of 3.*Automatic mode asks a person until`, 's'),
    ),
  });
  expect(await after.land(await after.pause())).toBe('landed');
  expect(await meta.writes()).toHaveLength(writes.length + 1);
}, 300_000);

test('a restore with other tools is noticed or declared, and a bad backup changes nothing', async () => {
  const cleanup = testCleanup();
  const [meta, dataDir] = await Promise.all([openSandbox(cleanup), scratchDirectory(cleanup)]);
  const servers = inject('servers');
  const url = await createDatabase(servers.databaseUrl, cleanup);
  const env = { DATABASE_URL: url, TEMPORAL_ADDRESS: servers.temporalAddress, TEMPORAL_TASK_QUEUE: dataDir };
  const cli = (args: string[], more = {}) => runCli([...args, `--data-dir=${dataDir}`], { env: { ...env, ...more } });
  const backup = join(dataDir, 'backup.dump');

  const before = await start(meta, dataDir, cleanup, env);
  const cut = await before.cut();
  await cli(['backup', backup]);
  expect(await before.land(cut)).toBe('landed');
  await before.stop();

  const whole = readFileSync(backup);
  writeFileSync(`${backup}.short`, whole.subarray(0, whole.length - 2000));
  const refusalOf = async (...call: Parameters<typeof cli>) => (await cli(...call)).stderr;
  expect(await refusalOf(['backup', backup])).toContain('does not exist yet');
  expect(await refusalOf(['restore', backup])).toContain('--replace');
  expect(await refusalOf(['restore', `${backup}.short`, '--replace'])).toContain('not a whole backup');
  expect(await refusalOf(['restore', backup, '--replace'], { COUNTERSIGN_SECRET: 'x'.repeat(32) })).toContain(
    'another secret',
  );
  expect(await cli(['audit', 'verify'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/ 4 +4 +intact/) });

  const withDb = <T>(work: (db: Db) => Promise<T>) => {
    const db = openDatabase(url, () => {});
    return work(db).finally(() => db.destroy());
  };
  await withDb((db) => sql`insert into kysely_migration values ('9999_later.sql', '')`.execute(db));
  await cli(['backup', `${backup}.later`]);
  await withDb((db) => sql`delete from kysely_migration where name = '9999_later.sql'`.execute(db));
  expect(await refusalOf(['restore', `${backup}.later`, '--replace'])).toMatch(
    /Nothing was restored.*later Countersign/,
  );

  const { major } = await withDb(describeServer);
  const bin = await findPostgresClient(readSettings(machineEnvironment()), major);
  await run(join(bin, 'pg_restore'), ['--clean', '--single-transaction', `--dbname=${url}`, backup]);
  const after = await start(meta, dataDir, cleanup, env);
  expect((await after.agent.finished(cut)).status).toBe('landed');
  expect((await after.pause()).reasons[0]?.code).toBe('restore_hold');
  expect(await meta.writes()).toHaveLength(1);
  // Until a person says that it was a restore, it may be tampering.
  expect((await cli(['audit', 'verify'])).code).toBe(1);

  expect((await cli(['reconcile'])).stdout).toContain('Writing is held');
  // As a workspace that was made after the backup leaves behind.
  writeFileSync(join(dataDir, 'audit', `${randomUUID()}.json`), JSON.stringify({ position: 1, hash: 'lost' }));
  expect((await cli(['resume', '--automatic'])).code).toBe(0);
  const [verified] = await Promise.all([cli(['audit', 'verify']), cli(['policy', 'set', 'mode=automatic'])]);
  expect(verified.code).toBe(0);
  expect(await after.agent.finished(await after.pause())).toMatchObject({
    status: 'landed',
    decision: { via: 'policy' },
  });
}, 300_000);
