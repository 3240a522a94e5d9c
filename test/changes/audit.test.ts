import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { checkpointDirectory } from '../../src/runtime/data-dir.js';
import { checkpointAudit, readCheckpoints, verifyAudit } from '../../src/services/changes/audit-verification.js';
import { listAuditRecords } from '../../src/store/changes/audit.js';
import { startApp } from '../support/app.js';

async function auditedApp() {
  const app = await startApp();
  await app.setPolicy({ maxChangePercent: 25 });
  await app.approve(app.agent.shiftBudget(await app.campaign('Retargeting'), 10));
  const directory = checkpointDirectory(app.settings);
  return {
    ...app,
    checkpoint: async () => checkpointAudit(app.deps, await readCheckpoints(app.deps, directory)),
    fault: async () => (await verifyAudit(app.deps, directory))[0]?.fault,
    tamper: (statements: string) =>
      sql.raw(`alter table audit_records disable trigger append_only; ${statements}`).execute(app.deps.db),
  };
}

test('every fact is recorded in order, and the table refuses edits', async () => {
  const { deps, workspace, fault } = await auditedApp();
  const records = await listAuditRecords(deps.db, workspace.id, 0, 10);

  expect(records.map(({ kind }) => kind)).toEqual([
    'policy.changed',
    'proposal.created',
    'proposal.decided',
    'step.receipt',
    'proposal.closed',
  ]);
  expect(await fault()).toBeNull();
  await expect(deps.db.deleteFrom('auditRecords').execute()).rejects.toThrow('append-only');
});

test('an edited record and a removed one are found', async () => {
  const { tamper, fault } = await auditedApp();
  await tamper("update audit_records set actor = 'policy' where position = 3");
  expect(await fault()).toBe('Record 3 was edited.');
  await tamper('delete from audit_records where position = 2');
  expect(await fault()).toBe('Record 2 was removed.');
  await tamper(
    'alter table audit_records drop constraint audit_records_position_check; update audit_records set position = 0 where position = 5',
  );
  expect(await fault()).toBe('Record 0 was slipped in.');
});

test('a cut end is found through the checkpoint, even after the chain has grown past it', async () => {
  const { tamper, fault, checkpoint, setPolicy, deps } = await auditedApp();
  deps.log.level = 'silent';
  await checkpoint();
  await tamper(
    'delete from audit_records where position > 3; update audit_heads set position = 3, hash = (select hash from audit_records where position = 3)',
  );
  expect(await fault()).toBe('Records 4 to 5 were removed.');

  for (const maxChangePercent of [1, 2, 3]) await setPolicy({ maxChangePercent });
  await checkpoint();
  expect(await fault()).toContain('Record 5 is not the one that was checkpointed');
});

test('a fact does not commit without its record', async () => {
  const { agent, campaign, deps, tamper } = await auditedApp();
  const target = await campaign('Guides');
  await tamper('alter table audit_records add check (position < 6)');
  deps.log.level = 'silent';

  await expect(agent.shiftBudget(target, -10)).rejects.toThrow(/internal_error/);
  expect((await agent.call('actions_recent')).actions).toHaveLength(1);
});
