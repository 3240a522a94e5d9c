import { Refusal } from '../../../domain/refusal.js';
import type { Tool } from '../../../mcp/tool.js';
import { ACCOUNT_TOOLS } from '../../../mcp/tools/account-catalogue.js';
import { WORKSPACE_TOOLS } from '../../../mcp/tools/index.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { CataloguePage, ToolPage } from './pages.js';

const toolsOf = ({ query }: Visit): Tool[] => (query.get('catalogue') === 'account' ? ACCOUNT_TOOLS : WORKSPACE_TOOLS);

function matches({ name, area, description, input }: Tool, words: string[]): boolean {
  const text = [name, name.replaceAll('_', ' '), area, description, ...Object.keys(input.shape)]
    .join(' ')
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

export function toolRoutes({ page }: ConsoleKit): void {
  page('/tools', (visit) => {
    const words = (visit.query.get('q') ?? '').toLowerCase().split(/\s+/).slice(0, 20);
    return <CataloguePage visit={visit} tools={toolsOf(visit).filter((tool) => matches(tool, words))} />;
  });

  page('/tools/:name', (visit) => {
    const tool = toolsOf(visit).find(({ name }) => name === visit.param('name'));
    if (!tool) throw new Refusal('not_found', 'No tool has that name.');
    return <ToolPage visit={visit} tool={tool} />;
  });
}
