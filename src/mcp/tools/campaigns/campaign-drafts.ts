import { z } from 'zod';
import { documentOf } from '../../../domain/campaigns/documents.js';
import type { Fault } from '../../../domain/campaigns/launch.js';
import { statusAt } from '../../../domain/changes/status.js';
import { deleteDrafts, faultsOfShape, storeDraft, validateDraft } from '../../../services/campaigns/drafts.js';
import { attemptsOf } from '../../../services/campaigns/publish.js';
import type { Deps } from '../../../services/deps.js';
import { type DraftHead, findDraft, listDrafts } from '../../../store/campaigns/drafts.js';
import { accountId, after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { change, defineTool, READ } from '../../tool.js';
import { required } from './required.js';

const DRAFTS_A_PAGE = 25;
/** With its Markdown copy, a larger source would not fit in a result. */
const MOST_SOURCE_KB = 110;
const EDIT = change('campaigns:write');
const SHAPE =
  'A source is {campaigns: [{name, objective, dailyBudget, adSets: [{name, targeting: {countries}, pixelId, conversionEvent, ' +
  'ads: [{name, pageId, media: ["image:<hash>"], primaryTexts, headlines, link}]}]}]}. An id in place of settings names what exists. ' +
  'On Google Ads it is {campaign, adGroups, assetGroups}, as google_ads_build takes them.';

const draft = z.object({
  draftId: z.string(),
  campaignClientId: z.string(),
  adAccountId: z.string(),
  name: z.string(),
  status: z.enum(['saved', 'invalid', 'validated']),
  updatedAt: z.string(),
  launchId: z.string().optional(),
  launchStatus: z.string().optional(),
});

async function show(deps: Deps, head: DraftHead): Promise<z.infer<typeof draft>> {
  const { id, clientId, name, faultCount } = head;
  const latest = (await attemptsOf(deps, head)).at(-1);
  return {
    draftId: id,
    campaignClientId: clientId,
    adAccountId: head.accountId,
    name,
    status: faultCount === null ? 'saved' : faultCount > 0 ? 'invalid' : 'validated',
    updatedAt: head.updatedAt.toISOString(),
    launchId: latest?.id,
    launchStatus: latest && statusAt(latest, deps.clock.now()),
  };
}

const showFaults = (faults: Fault[]) => ({
  faultCount: faults.length,
  faults: pageOf(faults, { bytes: PAGE_BYTES / 2 }).items,
  hint: faults.some(({ code }) => code === 'invalid_shape') ? SHAPE : undefined,
});

async function sourceOf({ db }: Deps, { id }: DraftHead) {
  const source = (await findDraft(db, id))?.source;
  const fits = Buffer.byteLength(JSON.stringify(source ?? {})) <= MOST_SOURCE_KB * 1000;
  return fits
    ? { source }
    : { hint: `Its source is over ${MOST_SOURCE_KB} KB, too large to return. It can still be published.` };
}

export const campaignDrafts = defineTool({
  name: 'campaign_drafts',
  area: 'campaigns',
  access: {
    operations: { list: READ, save: EDIT, validate: EDIT, delete: EDIT },
    choose: ({ operation }) => operation,
  },
  narrows: false,
  destructive: true,
  openWorld: true,
  description:
    'List, save, validate or delete campaign drafts. Listing one by its id gives its source. campaigns_publish_draft publishes a validated one.',
  input: z.strictObject({
    operation: z.enum(['list', 'save', 'validate', 'delete']).default('list'),
    adAccountId: accountId.optional(),
    draftId: text(200).optional(),
    campaignClientId: text(200).optional().describe('Your own id for it'),
    source: documentOf(MOST_SOURCE_KB)
      .optional()
      .describe('Meta: {campaigns:[{adSets:[{ads:[]}]}]}. Google: as google_ads_build'),
    campaignClientIds: z.array(text(200)).min(1).max(100).optional(),
    after: after.optional().describe('nextCursor'),
  }),
  output: draft.partial().extend({
    draftCount: z.number().optional(),
    drafts: z.array(draft).optional(),
    nextCursor: nextCursor.optional(),
    source: z.looseObject({}).optional(),
    valid: z.boolean().optional(),
    faultCount: z.number().optional(),
    faults: z.array(z.object({ path: z.string(), code: z.string(), message: z.string() })).optional(),
    hint: z.string().optional(),
    wouldDo: z.string().optional(),
    notes: z.array(z.string()).optional(),
    deleted: z.array(z.string()).optional(),
  }),
  async run(input, { deps, ...call }) {
    const { operation, adAccountId, draftId, campaignClientId: clientId } = input;
    const reach = (await call.reach()).narrowedTo(adAccountId ? [adAccountId] : undefined);
    if (operation === 'save') {
      const account = reach.require(required(input, 'adAccountId'));
      const saved = await storeDraft(deps, account, { draftId, clientId, source: required(input, 'source') });
      return { ...(await show(deps, saved)), ...showFaults(faultsOfShape(account.platform, saved.source)) };
    }
    if (operation === 'validate') {
      const { draft, faults, ...trial } = await validateDraft(deps, reach, required(input, 'draftId'));
      const plan = faults.length === 0 ? trial.plan : undefined;
      const wouldDo = plan && (plan.rows.length > 0 ? plan.title : 'Nothing: all of it exists already.');
      return {
        ...(await show(deps, draft)),
        valid: faults.length === 0,
        ...showFaults(faults),
        wouldDo,
        notes: plan?.notes.slice(0, 20),
      };
    }
    if (operation === 'delete') {
      const deleted = await deleteDrafts(deps, reach.ids, required(input, 'campaignClientIds'));
      return { deleted: deleted.map((one) => one.clientId) };
    }
    const id = draftId ?? clientId;
    const all = await listDrafts(deps.db, { accountIds: reach.ids, ids: id ? [id] : undefined });
    const { items, nextCursor } = pageOf(all, { after: input.after, limit: DRAFTS_A_PAGE });
    const drafts = await Promise.all(items.map((head) => show(deps, head)));
    const only = id && all.length === 1 ? all[0] : undefined;
    return { draftCount: all.length, drafts, nextCursor, ...(only && (await sourceOf(deps, only))) };
  },
});
