import { text } from 'node:stream/consumers';
import password from '@inquirer/password';
import type { Command } from 'commander';
import { externalIdOf } from '../../domain/access/account.js';
import { isPlatform, type Provider } from '../../domain/access/connection.js';
import { MINUTE } from '../../domain/time.js';
import { definitionOf, PROVIDERS, termsOf } from '../../providers/catalogue.js';
import type { Deps } from '../../services/deps.js';
import { connectProvider } from '../../services/integrations/connect.js';
import { connectorOf } from '../../services/integrations/sources.js';
import { syncAndWait } from '../../services/reporting/sync-and-wait.js';
import { requestSourceSync } from '../../services/sources/sync.js';
import { waitForSources } from '../../services/sources/wait.js';
import { type Operator, operate } from './operator.js';
import { workspaceCommand } from './options.js';
import { printTable } from './table.js';

/** Never from an argument, which other users and the shell's history could read. */
async function readSecret(platform: Provider): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  const lines: string[] = [];
  for (const { label } of termsOf(platform).fields) {
    const message = `${label}${lines.length > 0 ? ' (or Enter)' : ''}:`;
    lines.push(await password({ message, mask: true }, { output: process.stderr }));
  }
  return lines.join('\n');
}

async function syncSource(deps: Deps, workspace: { id: string; name: string }, id: string) {
  console.error(`Connected to "${workspace.name}". Reading its records for the first time...`);
  await requestSourceSync(deps, id);
  const [source] = await waitForSources(deps, workspace.id, [id], MINUTE);
  if (!source) return;
  printTable(
    source.streams.map(({ stream, error, rereadAt }) => ({
      source: source.name,
      stream,
      sync: rereadAt ? 'succeeded' : source.syncing ? 'goes on in the background' : (source.syncError ?? error),
    })),
  );
}

async function connect({ deps, workspace: choose }: Operator, platform: Provider, ids: string[] | undefined) {
  const workspace = await choose();
  const only = isPlatform(platform) ? ids?.map((id) => externalIdOf(platform, id)) : undefined;
  const access = { secret: connectorOf(deps, platform).parseSecret(await readSecret(platform)), baseUrl: null };
  const { connectionId, accounts, unsupported } = await connectProvider(deps, { workspace, platform, access, only });
  if (definitionOf(platform)) return syncSource(deps, workspace, connectionId);
  if (!isPlatform(platform)) return console.error(`Connected to "${workspace.name}".`);
  console.error(`Connected to "${workspace.name}". Reading the accounts for the first time...`);
  for (const account of accounts) await deps.runs.scheduleSync(account);
  const jobs = await syncAndWait(deps, accounts, MINUTE);
  printTable(
    accounts.map(({ externalId, name, currency }, index) => {
      const { status, finishedAt, detail } = jobs[index] ?? {};
      return {
        account: externalId,
        name,
        currency,
        sync: finishedAt ? (detail ?? status) : 'goes on in the background',
      };
    }),
  );
  for (const { externalId, reason } of unsupported) console.log(`Left out ${externalId}: ${reason}`);
}

export function addConnectCommand(program: Command): void {
  const parent = program.command('connect').description('connect ad accounts and data sources');
  for (const provider of PROVIDERS) {
    const { name, command: word } = termsOf(provider);
    const description = `connect ${name}; the token is read from a prompt or standard input`;
    const command = workspaceCommand(parent, word, description);
    if (isPlatform(provider))
      command.option('--account <id...>', 'only these ad accounts (default: all that the token reaches)');
    command.action((options) => operate(options, (operator) => connect(operator, provider, options.account)));
  }
}
