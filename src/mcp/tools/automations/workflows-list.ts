import { z } from 'zod';
import { GUIDE } from '../../../domain/automations/guide.js';
import { TEMPLATES } from '../../../domain/automations/templates.js';
import { automationsFor, requireAutomation } from '../../../services/automations/authority.js';
import { modelUsage } from '../../../services/automations/model-step.js';
import { revisionsOf, runsOf, viewAutomation } from '../../../services/automations/view.js';
import { after } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';
import { automation, automationId, runSummary, showAutomation, showRun } from './shapes.js';

const MOST_ON_A_PAGE = 100;
const MOST_RUNS = 10;
/** The first page also holds the templates and the format. */
const FIRST_PAGE_BYTES = PAGE_BYTES * 0.6;

const templates = Object.entries(TEMPLATES).map(([templateId, { name, description, platform }]) => ({
  templateId,
  name,
  description,
  platform,
}));

export const workflowsList = defineTool({
  name: 'workflows_list',
  area: 'automations',
  access: READ,
  narrows: false,
  description:
    "List the workspace's automations with their definition, state and next run, the templates, and the format of a definition. With automationId, get that one's revisions and recent runs.",
  input: z.strictObject({ after: after.optional(), automationId: automationId.optional() }),
  output: z.object({
    total: z.number().optional(),
    automations: z.array(automation),
    nextCursor,
    runs: z.array(runSummary).optional(),
    revisions: z
      .array(
        z.object({
          revision: z.number(),
          name: z.string(),
          author: z.string(),
          savedAt: z.string(),
          definition: z.looseObject({}),
        }),
      )
      .optional(),
    templates: z.array(z.looseObject({})).optional(),
    model: z.looseObject({}).optional(),
    format: z.looseObject({}).optional(),
  }),
  async run(input, { deps, principal }) {
    if (input.automationId) {
      const one = await requireAutomation(deps.db, principal, input.automationId);
      const { items, nextCursor } = pageOf(await revisionsOf(deps, principal, one.id, 1000), {
        after: input.after,
        bytes: PAGE_BYTES / 3,
      });
      return {
        automations: [showAutomation(deps, await viewAutomation(deps, principal, one))],
        runs: (await runsOf(deps, principal, one.id, MOST_RUNS)).map(showRun),
        revisions: items.map((saved) => ({
          ...saved,
          author: saved.authorEmail,
          savedAt: saved.savedAt.toISOString(),
        })),
        nextCursor,
      };
    }
    const all = await automationsFor(deps, principal);
    const start = Number(input.after ?? 0);
    // A view costs queries, so only those that can fit get one.
    const bytes = start === 0 ? FIRST_PAGE_BYTES : PAGE_BYTES * 0.9;
    const fitting = pageOf(all.slice(start, start + MOST_ON_A_PAGE), { bytes }).items;
    const views = await Promise.all(fitting.map((one) => viewAutomation(deps, principal, one)));
    const { items } = pageOf(views, { bytes }, (view) => showAutomation(deps, view));
    const end = start + items.length;
    return {
      total: all.length,
      automations: items,
      nextCursor: end < all.length ? String(end) : null,
      ...(start === 0 && { templates, model: await modelUsage(deps, principal.workspace.id), format: GUIDE }),
    };
  },
});
