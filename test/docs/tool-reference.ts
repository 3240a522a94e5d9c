import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from 'kysely';
import type { Principal } from '../../src/domain/access/principal.js';
import { present } from '../../src/domain/collections.js';
import type { JsonSchema } from '../../src/mcp/arguments.js';
import { ROLE_NAMES } from '../../src/mcp/authority.js';
import { Catalogue, type Entry } from '../../src/mcp/catalogue.js';
import { ACCOUNT_FRONT, type Front, WORKSPACE_FRONT } from '../../src/mcp/front.js';
import { code, type InputRow, inputRows } from '../../src/mcp/input-rows.js';
import { listPrompts } from '../../src/mcp/prompts.js';
import { isSelected, TOOLSETS } from '../../src/mcp/selection.js';
import type { Tool } from '../../src/mcp/tool.js';
import { ACCOUNT_TOOLS, accountCatalogue } from '../../src/mcp/tools/account-catalogue.js';
import { WORKSPACE_TOOLS } from '../../src/mcp/tools/index.js';
import type { Deps } from '../../src/services/deps.js';
import type { Tables } from '../../src/store/schema.js';

export const REFERENCE_FILE = new URL('../../docs/tool-reference.md', import.meta.url);

const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (columns: string[], rows: string[][]) =>
  [columns, columns.map(() => '---'), ...rows].map(line).join('\n');

const inputTable = (heading: string, rows: InputRow[]) =>
  table(
    [heading, 'Type', 'Required', 'Default', 'Limits', 'Description'],
    rows.map((row) => [row.name, row.type, row.required ? 'yes' : '', row.preset, row.limits, row.description]),
  );

function toolsetTable(tools: Tool[]): string {
  const linksIn = (toolset: string) =>
    tools
      .filter((tool) => isSelected({ toolsets: [toolset], readOnly: false }, tool))
      .map(({ name }) => `[${code(name)}](#${name})`);
  return table(
    ['Toolset', 'Tools'],
    TOOLSETS.map((toolset) => [code(toolset), linksIn(toolset).join(', ')]),
  );
}

/** The arguments beside `input`, which are the same for every tool. */
function sharedArguments({ schema }: Entry): string {
  const { input: _, ...properties } = schema.properties ?? {};
  return inputTable('Argument', inputRows({ properties }));
}

function section({ tool, schema }: Entry, { flat }: Front): string[] {
  const traits = [
    `Toolset ${code(tool.area)}, ${tool.core ? 'and' : 'not'} in ${code('core')}.`,
    ...(flat ? [] : [`${tool.narrows ? 'Takes' : 'Refuses'} the argument ${code('accountIds')}.`]),
    ...(tool.destructive ? ['Marked destructive.'] : []),
  ];
  const operations = Object.entries(tool.operations).map(([name, { effect, scope, role, permissions }], _, all) => [
    all.length > 1 ? code(name) : 'Any call',
    effect,
    (permissions ?? [...new Set(['read', scope])]).map(code).join(', '),
    ROLE_NAMES[role],
  ]);
  const inputs = inputRows(flat ? schema : (schema.properties?.input as JsonSchema));
  return [
    `### ${tool.name}`,
    tool.description,
    traits.join(' '),
    table(['Operation', 'Effect', 'Scopes', 'Role'], operations),
    inputs.length > 0 ? inputTable('Input', inputs) : 'It has no inputs.',
  ];
}

/** What a workspace without shortcuts of its own is offered: every query of this database finds nothing. */
function builtInPrompts() {
  const db = new Kysely<Tables>({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (database) => new PostgresIntrospector(database),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  });
  const reader = {
    credentialKind: 'workspace_key',
    scopes: ['read'],
    accountIds: null,
    workspace: { id: '' },
  } as Principal;
  return listPrompts({ db } as Deps, reader);
}

const entriesOf = (tools: Tool[], catalogue: Catalogue) =>
  tools.map(({ name }) => present(catalogue.find(name, { toolsets: null, readOnly: false }), name));

export async function renderReference(tools: Tool[] = WORKSPACE_TOOLS): Promise<string> {
  const entries = entriesOf(tools, new Catalogue(tools));
  const blocks = [
    '# Tool reference',
    'Generated from the tool definitions by `npm run tool-reference`. [Tools](tools.md) covers results, retries and errors.',
    '## Toolsets',
    toolsetTable(tools),
    '## Arguments',
    "A tool's own inputs go inside `input`, and these beside it. Every change and proposal needs `idempotencyKey`.",
    sharedArguments(present(entries[0], 'first tool')),
    '## Tools',
    ...entries.flatMap((entry) => section(entry, WORKSPACE_FRONT)),
    '## Account tools',
    'An account token gets these instead, with their inputs as the arguments themselves. [Account tools](account-tools.md) covers them.',
    ...entriesOf(ACCOUNT_TOOLS, accountCatalogue).flatMap((entry) => section(entry, ACCOUNT_FRONT)),
    '## Prompts',
    table(
      ['Prompt', 'Arguments', 'Description'],
      (await builtInPrompts()).map((prompt) => [
        code(prompt.name),
        prompt.arguments.map(({ name, required }) => `${code(name)}${required ? '' : ' (optional)'}`).join(', '),
        prompt.description,
      ]),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
