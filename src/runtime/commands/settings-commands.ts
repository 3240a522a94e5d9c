import type { Command } from 'commander';
import { type Layers, settingFromText } from '../../domain/layered-settings.js';
import { Refusal } from '../../domain/refusal.js';
import { Reach } from '../../services/access/accounts.js';
import type { SettingsEdit } from '../../services/changes/edit-settings.js';
import type { Deps } from '../../services/deps.js';
import type { Db } from '../../store/database.js';
import { type Operator, operate } from './operator.js';
import { jsonOption, workspaceCommand } from './options.js';
import { printTable } from './table.js';

interface SettingsKind<Settings> {
  title: string;
  example: string;
  defaults: Settings;
  current(db: Db, workspaceId: string): Promise<Layers<Settings>>;
  inForce(layers: Layers<Settings>, accountId?: string): Settings;
  edit(deps: Deps, edit: SettingsEdit): Promise<Layers<Settings>>;
}

export const scoped = (parent: Command, signature: string, description: string): Command =>
  workspaceCommand(parent, signature, description).option('--account <id>', 'one ad account, by its id or act_ number');

export async function scopeOf({ deps, workspace: choose }: Operator, given: string | undefined) {
  const workspace = await choose();
  const account = given === undefined ? undefined : (await Reach.of(deps.db, workspace.id)).require(given);
  const name = account ? `"${account.name}" in "${workspace.name}"` : `"${workspace.name}"`;
  return { workspaceId: workspace.id, accountId: account?.id, name };
}

type Scope = Awaited<ReturnType<typeof scopeOf>>;

/** `show`, `set` and `unset`, for a workspace or one of its accounts. */
export function addSettingsCommands<Settings extends Record<string, unknown>>(
  parent: Command,
  kind: SettingsKind<Settings>,
): void {
  function parseAssignment(assignment: string): [string, unknown] {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
    if (!name || value === undefined)
      throw new Refusal(`invalid_${parent.name()}`, `Write "${assignment}" as name=value, such as ${kind.example}.`);
    return [name, settingFromText(kind.defaults[name], value)];
  }

  function print(layers: Layers<Settings>, { accountId, name }: Scope, asJson: boolean | undefined) {
    const settings = kind.inForce(layers, accountId);
    if (asJson) return console.log(JSON.stringify({ version: layers.version, settings }));
    const sourceOf = (setting: string) => {
      if (setting in (layers.accounts[accountId ?? ''] ?? {})) return 'account';
      return setting in layers.workspace ? 'workspace' : 'default';
    };
    console.log(`${kind.title} version ${layers.version}, for ${name}\n`);
    printTable(
      Object.entries(settings).map(([setting, value]) => ({
        setting,
        value: String(value ?? '') || null,
        from: sourceOf(setting),
      })),
    );
  }

  function add(
    signature: string,
    description: string,
    work: (deps: Deps, scope: Scope, words: string[]) => Promise<Layers<Settings>>,
  ) {
    const command = scoped(parent, signature, description).addOption(jsonOption());
    command.action(() => {
      const options = command.opts();
      return operate(options, async (operator) => {
        const scope = await scopeOf(operator, options.account);
        print(await work(operator.deps, scope, command.args), scope, options.json);
      });
    });
  }

  const editing = (parse: (word: string) => [string, unknown]) => (deps: Deps, scope: Scope, words: string[]) =>
    kind.edit(deps, { ...scope, values: Object.fromEntries(words.map(parse)), actor: 'operator' });
  add('show', 'show the settings in force', ({ db }, { workspaceId }) => kind.current(db, workspaceId));
  add('set <name=value...>', 'change settings, as a new version', editing(parseAssignment));
  add(
    'unset <name...>',
    'take settings back to what they inherit',
    editing((name) => [name, undefined]),
  );
}
