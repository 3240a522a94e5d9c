import { type Command, Option } from 'commander';
import { mcpClientLine } from '../../domain/access/client-line.js';
import { ROLES, SCOPES } from '../../domain/access/principal.js';
import { Reach } from '../../services/access/accounts.js';
import { issueSignInLink, SIGN_IN_LINK_MINUTES } from '../../services/access/auth.js';
import { issueCredential, mcpUrlOf } from '../../services/access/credentials.js';
import { invite } from '../../services/access/invitations.js';
import { createWorkspace, requireMember, type Seat, setMember } from '../../services/access/people.js';
import { listMembers, listWorkspaces, updateWorkspace, type WorkspaceRecord } from '../../store/access/workspaces.js';
import { type Operator, operate } from './operator.js';
import { command, jsonOption, workspaceCommand } from './options.js';
import { printTable } from './table.js';

export function addPeopleCommands(program: Command): void {
  const workspaces = program.command('workspace').description('create and list workspaces');

  command(workspaces, 'create <name>', 'create a workspace, with its owner and a key for their MCP client')
    .requiredOption('--owner <email>', "the owner's email address")
    .addOption(jsonOption())
    .action((name, options) =>
      operate(options, async ({ deps, auth }) => {
        const workspace = await createWorkspace(deps, auth, name, options.owner);
        const { userId, email } = await requireMember(deps, workspace);
        const key = {
          workspaceId: workspace.id,
          userId,
          kind: 'workspace_key',
          name: 'First key',
          scopes: SCOPES,
        } as const;
        const [{ token }, signInUrl] = [await issueCredential(deps, key), await issueSignInLink(auth, email)];
        if (options.json)
          return console.log(JSON.stringify({ workspaceId: workspace.id, workspaceKey: token, signInUrl }));
        console.log(`Created "${workspace.name}".\n\nSign in as ${email} (this link works once):\n  ${signInUrl}\n`);
        console.log(`Add it to Claude Code (the key is shown only now):\n  ${mcpClientLine(mcpUrlOf(deps), token)}`);
      }),
    );

  command(workspaces, 'list', 'list the workspaces').action((options) =>
    operate(options, async ({ deps }) =>
      printTable((await listWorkspaces(deps.db)).map(({ id, name, kind, frozenAt }) => ({ id, name, kind, frozenAt }))),
    ),
  );

  workspaceCommand(workspaces, 'set', "change a workspace's settings")
    .addOption(new Option('--plan <plan>', 'preview refuses all proposals').choices(['active', 'preview']))
    .addOption(
      new Option('--members-propose <yes|no>', 'let members propose, for an admin to approve').choices(['yes', 'no']),
    )
    .action((options) =>
      operate(options, async ({ deps, workspace: choose }) => {
        const { id, name, ...current } = await choose();
        const settings = {
          plan: options.plan ?? current.plan,
          membersPropose: options.membersPropose ? options.membersPropose === 'yes' : current.membersPropose,
        };
        await updateWorkspace(deps.db, id, settings);
        printTable([{ name, ...settings }]);
      }),
    );

  const members = program.command('member').description("manage a workspace's members");

  const seating = (
    signature: string,
    description: string,
    act: (operator: Operator, workspace: WorkspaceRecord, email: string, seat: Seat) => Promise<string>,
  ) =>
    workspaceCommand(members, signature, description)
      .addOption(new Option('--role <role>', 'their role').choices(ROLES).makeOptionMandatory())
      .option('--account <id...>', 'limit them to these ad accounts (default: all)')
      .action((email, options) =>
        operate(options, async (operator) => {
          const workspace = await operator.workspace();
          const reach = await Reach.of(operator.deps.db, workspace.id);
          const accountIds =
            (options.account as string[] | undefined)?.map((id) => reach.require(id, reach.includingDisabled).id) ??
            null;
          console.log(await act(operator, workspace, email, { role: options.role, accountIds }));
        }),
      );

  seating(
    'set <email>',
    'add a member, or change their role and accounts',
    async ({ deps, auth }, workspace, email, seat) => {
      await setMember(deps, auth, workspace, email, seat);
      return `${email} is now ${seat.role} of "${workspace.name}", for ${seat.accountIds?.length ?? 'all'} of its accounts. \`countersign sign-in\` prints them a link.`;
    },
  );

  seating('invite <email>', 'print a link with which someone joins', ({ deps }, workspace, email, seat) =>
    invite(deps, workspace, null, email, seat),
  );

  workspaceCommand(members, 'remove <email>', 'remove a member; their keys and hooks stop working').action(
    (email, options) =>
      operate(options, async ({ deps, auth, workspace: choose }) => {
        const workspace = await choose();
        await setMember(deps, auth, workspace, email, null);
        console.log(`${email} is no longer a member of "${workspace.name}".`);
      }),
  );

  workspaceCommand(members, 'list', 'list the members').action((options) =>
    operate(options, async ({ deps, workspace }) =>
      printTable(
        (await listMembers(deps.db, (await workspace()).id)).map(({ email, role, accountIds }) => ({
          email,
          role,
          accounts: accountIds?.join() ?? 'all',
        })),
      ),
    ),
  );

  workspaceCommand(
    program,
    'sign-in [email]',
    `print a link that signs a member in once, within ${SIGN_IN_LINK_MINUTES} minutes (default: the owner)`,
  ).action((email, options) =>
    operate(options, async ({ deps, auth, workspace }) => {
      const member = await requireMember(deps, await workspace(), email);
      if (!member.emailVerified)
        console.error(
          'This account was made by invitation. The link proves its address, and ends its password, passkeys, keys and hooks.',
        );
      console.log(await issueSignInLink(auth, member.email));
    }),
  );
}
