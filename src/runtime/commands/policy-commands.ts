import type { Command } from 'commander';
import { DEFAULT_POLICY, settingsFor } from '../../domain/changes/policy/settings.js';
import { Refusal } from '../../domain/refusal.js';
import { verifyAudit } from '../../services/changes/audit-verification.js';
import { editPolicy } from '../../services/changes/edit-policy.js';
import { setFreeze } from '../../services/changes/freeze.js';
import { listWorkspaces } from '../../store/access/workspaces.js';
import { currentPolicy } from '../../store/changes/policies.js';
import { checkpointDirectory } from '../data-dir.js';
import { operate } from './operator.js';
import { command } from './options.js';
import { addSettingsCommands, scoped, scopeOf } from './settings-commands.js';
import { printTable } from './table.js';

export function addPolicyCommands(program: Command): void {
  addSettingsCommands(program.command('policy').description('show and change policy'), {
    title: 'Policy',
    example: 'maxChangePercent=20',
    current: currentPolicy,
    inForce: settingsFor,
    defaults: DEFAULT_POLICY,
    edit: editPolicy,
  });

  for (const frozen of [true, false]) {
    scoped(
      program,
      frozen ? 'freeze' : 'unfreeze',
      frozen ? 'stop changes to a workspace or an account' : 'lift a freeze',
    ).action((options) =>
      operate(options, async (operator) => {
        const { workspaceId, accountId, name } = await scopeOf(operator, options.account);
        await setFreeze(operator.deps, {
          workspaceId,
          accountIds: accountId ? [accountId] : null,
          frozen,
          actor: 'operator',
        });
        console.log(
          frozen
            ? `${name} is frozen.`
            : `The freeze on ${name} is lifted. The workspace and each account are frozen separately.`,
        );
      }),
    );
  }

  command(
    program.command('audit').description('check the audit trail'),
    'verify',
    'find records that were edited or removed',
  ).action((options) =>
    operate(options, async ({ deps, settings }) => {
      const [reports, workspaces] = await Promise.all([
        verifyAudit(deps, checkpointDirectory(settings)),
        listWorkspaces(deps.db),
      ]);
      const nameOf = (id: string) => workspaces.find((workspace) => workspace.id === id)?.name ?? id;
      printTable(
        reports.map(({ workspaceId, records, checkpointed, fault }) => ({
          workspace: nameOf(workspaceId),
          records,
          checkpointed,
          result: fault ?? 'intact',
        })),
      );
      if (reports.some(({ fault }) => fault))
        throw new Refusal('audit_broken', 'The audit trail has been tampered with.');
    }),
  );
}
