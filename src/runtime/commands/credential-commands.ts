import { type Command, Option } from 'commander';
import { mcpClientLine } from '../../domain/access/client-line.js';
import { SCOPES, TOKEN_TIERS } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import { isUuid, plural } from '../../domain/text.js';
import { Reach } from '../../services/access/accounts.js';
import { mcpUrlOf } from '../../services/access/credentials.js';
import { grantAccountToken, grantHook, grantKey, MOST_DAYS } from '../../services/access/grants.js';
import { requireMember } from '../../services/access/people.js';
import { type GrantTable, listGrants, revokeGrant } from '../../store/access/credentials.js';
import { resealSecrets } from '../../store/access/sealed-secrets.js';
import { type Operator, operate } from './operator.js';
import { command, jsonOption, numberBetween, workspaceCommand } from './options.js';
import { printTable } from './table.js';

async function grantFor(
  { deps, workspace: choose }: Operator,
  name: string,
  { member, days }: { member?: string; days?: number },
) {
  const workspace = await choose();
  return {
    workspaceId: workspace.id,
    userId: (await requireMember(deps, workspace, member)).userId,
    name,
    days,
  };
}

/** Adds `list` and `revoke`, and returns `create` to be completed. */
function grantCommands(program: Command, noun: string, table: GrantTable, description: string): Command {
  const group = program.command(noun).description(description);
  workspaceCommand(group, 'list', `list the ${noun}s`).action((options) =>
    operate(options, async ({ deps, workspace }) =>
      printTable(await listGrants(deps.db, table, (await workspace()).id)),
    ),
  );
  command(group, 'revoke <id>', `revoke a ${noun} at once`).action((id, options) =>
    operate(options, async ({ deps }) => {
      if (!isUuid(id) || !(await revokeGrant(deps.db, table, id, deps.clock.now()))) {
        throw new Refusal('not_found', `There is no ${noun} ${id}. \`countersign ${noun} list\` gives their ids.`);
      }
      console.log('Revoked.');
    }),
  );
  return workspaceCommand(group, 'create <name>', `issue a ${noun}; its secret is shown only once`)
    .option('--member <email>', 'the member that it acts as (default: the owner)')
    .addOption(jsonOption());
}

const expiryOption = () =>
  new Option('--days <n>', 'expire it after this many days').argParser(numberBetween(1, MOST_DAYS));

export function addCredentialCommands(program: Command): void {
  grantCommands(program, 'key', 'credentials', 'manage the keys, account tokens and OAuth connections of MCP clients')
    .addOption(new Option('--scope <scope...>', 'what it may do besides reading (default: everything)').choices(SCOPES))
    .addOption(expiryOption())
    .action((name, options) =>
      operate(options, async (operator) => {
        const { id, token } = await grantKey(
          operator.deps,
          await grantFor(operator, name, options),
          options.scope ?? SCOPES,
        );
        console.log(
          options.json ? JSON.stringify({ id, workspaceKey: token }) : mcpClientLine(mcpUrlOf(operator.deps), token),
        );
      }),
    );

  grantCommands(program, 'token', 'credentials', 'manage tokens that are bound to one ad account')
    .requiredOption('--account <id>', 'the ad account, by its id or act_ number')
    .addOption(
      new Option('--tier <tier>', 'write and admin may propose').choices(Object.keys(TOKEN_TIERS)).default('read'),
    )
    .addOption(expiryOption())
    .action((name, options) =>
      operate(options, async (operator) => {
        const grant = await grantFor(operator, name, options);
        const account = (await Reach.of(operator.deps.db, grant.workspaceId)).require(options.account);
        const { id, token } = await grantAccountToken(operator.deps, grant, account.id, options.tier);
        console.log(options.json ? JSON.stringify({ id, accountToken: token }) : token);
      }),
    );

  command(
    program.command('secrets').description('manage the encryption of stored secrets'),
    'rotate',
    'seal everything anew with the first of COUNTERSIGN_ENCRYPTION_KEYS',
  ).action((options) =>
    operate(options, async ({ deps: { db, keyring }, settings }) => {
      if (settings.COUNTERSIGN_ENCRYPTION_KEYS.length === 0)
        throw new Refusal(
          'no_key',
          'Put the new key first in COUNTERSIGN_ENCRYPTION_KEYS, here and for every running process.',
        );
      const count = await resealSecrets(db, keyring.sealingKeyId, (sealed, rowId) =>
        keyring.seal(keyring.open(sealed, rowId), rowId),
      );
      console.log(
        `${plural(count, 'secret')} sealed with the key ${keyring.sealingKeyId}. The other keys are no longer needed.`,
      );
    }),
  );

  grantCommands(program, 'hook', 'approvalHooks', 'manage approval hooks').action((name, options) =>
    operate(options, async (operator) => {
      const hook = await grantHook(operator.deps, await grantFor(operator, name, options));
      console.log(options.json ? JSON.stringify(hook) : `URL:    ${hook.url}\nSecret: ${hook.secret}`);
    }),
  );
}
