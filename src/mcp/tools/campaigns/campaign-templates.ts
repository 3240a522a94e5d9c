import { z } from 'zod';
import { documentOf, TEMPLATE_CHANNELS, TEMPLATE_VIEWS } from '../../../domain/campaigns/documents.js';
import { requireEditable, storeTemplate, templatesFor } from '../../../services/campaigns/templates.js';
import { deleteTemplate, type Template } from '../../../store/campaigns/templates.js';
import { after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { change, defineTool, READ } from '../../tool.js';
import { required } from './required.js';

const MOST_PAYLOAD_KB = 16;
const EDIT = change('campaigns:write');

const template = z.object({
  templateId: z.string(),
  name: z.string(),
  channel: z.string(),
  view: z.string(),
  payload: z.looseObject({}),
  updatedAt: z.string(),
});

const show = ({ id, name, channel, view, payload, updatedAt }: Template) => ({
  templateId: id,
  name,
  channel,
  view,
  payload,
  updatedAt: updatedAt.toISOString(),
});

export const campaignTemplates = defineTool({
  name: 'campaign_templates',
  area: 'campaigns',
  access: {
    operations: { list: READ, create: EDIT, update: EDIT, delete: EDIT },
    choose: ({ operation }) => operation,
  },
  narrows: false,
  destructive: true,
  description:
    'List, create, update or delete campaign templates. launch_brief and google_ads_build take the templateId of one whose payload holds their inputs.',
  input: z.strictObject({
    operation: z.enum(['list', 'create', 'update', 'delete']).default('list'),
    templateId: z.string().max(64).optional(),
    name: text(200).optional(),
    channel: z.enum(TEMPLATE_CHANNELS).optional(),
    view: z.enum(TEMPLATE_VIEWS).optional(),
    payload: documentOf(MOST_PAYLOAD_KB).optional(),
    after: after.optional().describe('nextCursor'),
  }),
  output: template.partial().extend({
    templateCount: z.number().optional(),
    templates: z.array(template).optional(),
    nextCursor: nextCursor.optional(),
    deleted: z.literal(true).optional(),
  }),
  async run(input, { deps, principal, reach }) {
    const { operation, templateId, channel, view } = input;
    if (operation === 'list') {
      const all = (await templatesFor(deps, principal)).filter(
        (one) =>
          one.channel === (channel ?? one.channel) &&
          one.view === (view ?? one.view) &&
          one.id === (templateId ?? one.id),
      );
      const { items, nextCursor } = pageOf(all, { after: input.after, bytes: PAGE_BYTES * 0.8 }, show);
      return { templateCount: all.length, templates: items, nextCursor };
    }
    const current =
      operation === 'create' ? undefined : await requireEditable(deps, principal, required(input, 'templateId'));
    if (current && operation === 'delete') {
      await deleteTemplate(deps.db, current.id);
      return { templateId: current.id, name: current.name, deleted: true as const };
    }
    const content = {
      name: required(input, 'name'),
      channel: required(input, 'channel'),
      payload: required(input, 'payload'),
      view: view ?? current?.view ?? required(input, 'view'),
    };
    return show(await storeTemplate(deps, principal, await reach(), content, current));
  },
});
