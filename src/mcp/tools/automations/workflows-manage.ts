import { z } from 'zod';
import { PLATFORMS } from '../../../domain/access/account.js';
import {
  createFromTemplate,
  duplicate,
  MOST_NAME_LENGTH,
  remove,
  save,
  setEnabled,
} from '../../../services/automations/manage.js';
import { viewAutomation } from '../../../services/automations/view.js';
import { text } from '../../inputs.js';
import { change, defineTool } from '../../tool.js';
import { required } from '../campaigns/required.js';
import { automation, automationId, document, showAutomation, zone } from './shapes.js';

export const workflowsManage = defineTool({
  name: 'workflows_manage',
  area: 'automations',
  access: change('workflows:manage'),
  narrows: false,
  destructive: true,
  description:
    'Create an automation from a template (templateId, timeZone), disabled; or duplicate, save (name, definition), set_enabled or delete one. ' +
    'workflows_list gives the templates and the format. Saving makes you its author: it acts with your access, and its changes are proposals of yours.',
  input: z.strictObject({
    operation: z.enum(['create', 'duplicate', 'save', 'set_enabled', 'delete']),
    templateId: z.string().max(64).optional(),
    timeZone: zone.optional(),
    adPlatform: z.enum(PLATFORMS).optional(),
    automationId: automationId.optional(),
    name: text(MOST_NAME_LENGTH).optional(),
    definition: document.optional(),
    enabled: z.boolean().optional(),
  }),
  output: automation.partial().extend({ deleted: z.literal(true).optional() }),
  async run(input, { deps, principal }) {
    const id = () => required(input, 'automationId');
    if (input.operation === 'delete') {
      const { automationId, name } = await remove(deps, principal, id());
      return { automationId, name, deleted: true as const };
    }
    const changed = await {
      create: () =>
        createFromTemplate(deps, principal, {
          ...input,
          templateId: required(input, 'templateId'),
          timeZone: required(input, 'timeZone'),
        }),
      duplicate: () => duplicate(deps, principal, id()),
      save: () =>
        save(deps, principal, id(), { name: required(input, 'name'), definition: required(input, 'definition') }),
      set_enabled: () => setEnabled(deps, principal, id(), required(input, 'enabled')),
    }[input.operation]();
    return showAutomation(deps, await viewAutomation(deps, principal, changed));
  },
});
