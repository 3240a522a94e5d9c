import { z } from 'zod';
import { Refusal } from '../../../domain/refusal.js';
import { visibleText } from '../../../domain/text.js';
import { changeEntry, createEntry, markFavorite, removeEntry } from '../../../services/knowledge/edit.js';
import { text } from '../../inputs.js';
import { defineTool } from '../../tool.js';
import { command, showEntry, skillId, wholeEntry } from './shapes.js';

const scope = z.enum(['all', 'selected', 'none']);
const ids = z.array(z.string().min(1).max(64)).max(100);

const fields = z
  .strictObject({
    skillId: skillId.describe('Names the entry, except to create one'),
    command: command.describe('Its key, such as weekly-report. Without skillId, it names the entry'),
    kind: z
      .enum(['skill', 'shortcut'])
      .describe(
        'Agents follow a skill unasked, so it needs an owner or admin. A shortcut, the default, is offered as a prompt',
      ),
    name: text(100),
    description: z.string().overwrite(visibleText).trim().max(500),
    prompt: text(12_000),
    metaScope: scope.describe('The ad accounts that it is about'),
    metaAccountIds: ids,
    integrationScope: scope,
    integrationConnectionIds: ids,
    favorite: z.boolean().describe('For you alone'),
  })
  .partial();

export const knowledgeManage = defineTool({
  name: 'knowledge_manage',
  area: 'knowledge',
  access: { effect: 'change', scope: 'knowledge:write', role: 'member' },
  narrows: false,
  destructive: true,
  description:
    'Create, update, favourite or delete a skill or a shortcut. A new one needs a name and a prompt. An update changes only the fields given.',
  input: z.strictObject({ operation: z.enum(['create', 'update', 'favorite', 'delete']), fields }),
  output: z.object({ entry: wholeEntry, deleted: z.literal(true).optional() }),
  async run({ operation, fields: { skillId, ...given } }, { deps, principal }) {
    if (operation === 'create' && skillId)
      throw new Refusal('invalid_entry', 'fields.skillId: leave it out to create an entry, or use "update".');
    if (operation !== 'create' && !skillId && !given.command)
      throw new Refusal('invalid_entry', `fields.skillId: name the entry to ${operation}.`);
    const by = { skillId, command: given.command };
    const entry = await {
      create: () => createEntry(deps, principal, given),
      update: () => changeEntry(deps, principal, by, given),
      favorite: () => markFavorite(deps, principal, by, given.favorite ?? true),
      delete: () => removeEntry(deps, principal, by),
    }[operation]();
    return { entry: showEntry(entry, principal), deleted: operation === 'delete' ? (true as const) : undefined };
  },
});
