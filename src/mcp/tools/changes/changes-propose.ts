import { z } from 'zod';
import { AMOUNT_FIELDS, type AmountField, type Fields } from '../../../domain/campaigns/fields.js';
import { isTime } from '../../../domain/changes/schedule.js';
import { fromMajor } from '../../../domain/money.js';
import { planBatch } from '../../../services/changes/planners/batch.js';
import type { Swap } from '../../../services/changes/planners/copies/swap.js';
import { setting } from '../../../services/changes/planners/updates.js';
import { accountId, amount, entityId, entityType, reason, STATUS_OF, status } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';
import { assetId } from '../campaigns/copy-inputs.js';

// The core listing is short of room, so the address is checked without being described.
const link = z
  .string()
  .trim()
  .refine(
    (url) => url.length <= 1000 && /^https?:\/\/\S+$/i.test(url) && URL.canParse(url),
    'Give a whole address that starts with https://, of at most 1000 characters',
  );

const time = z
  .string()
  .trim()
  .refine(isTime, "Write a real time like 2027-01-09T00:00, on the account's clock")
  .optional();

const adjusts = (given: Partial<Record<AmountField | 'status', unknown>>) =>
  Boolean(given.status) || AMOUNT_FIELDS.some((field) => given[field]);

const swapOf = ({ link, assetId, creativeId }: Swap): Swap | undefined =>
  (link ?? assetId ?? creativeId) ? { link, assetId, creativeId } : undefined;

const row = z
  .strictObject({
    accountId,
    entityId,
    entityType,
    status: status.optional(),
    dailyBudget: amount.optional().describe('In major units'),
    lifetimeBudget: amount.optional(),
    bid: amount.optional().describe('Bid cap, cost cap or manual CPC'),
    link: link.optional(),
    assetId: assetId.optional().describe('image:<hash> or video:<id>'),
    creativeId: entityId.optional(),
  })
  .refine(
    (given) => adjusts(given) || swapOf(given),
    'Give status, dailyBudget, lifetimeBudget or bid, or else link, assetId or creativeId',
  )
  .refine(
    (given) => !swapOf(given) || (given.entityType === 'ad' && !adjusts(given)),
    'link, assetId and creativeId go on an ad, with no other change in that row',
  )
  .refine(
    ({ creativeId, link, assetId }) => !(creativeId && (link ?? assetId)),
    'creativeId replaces the whole creative. Give it without link and assetId',
  );

function fieldsOf(given: z.infer<typeof row>): Fields {
  const fields: Fields = given.status ? { status: STATUS_OF[given.status] } : {};
  for (const field of AMOUNT_FIELDS) if (given[field]) fields[field] = String(fromMajor(given[field]));
  return fields;
}

export const changesPropose = defineTool({
  name: 'changes_propose',
  area: 'changes',
  core: true,
  access: {
    operations: { propose: PROPOSAL, dryRun: { ...PROPOSAL, effect: 'read' } },
    choose: ({ dryRun }) => (dryRun ? 'dryRun' : 'propose'),
  },
  narrows: true,
  description:
    "Propose up to 500 changes of status, budget, bid, or a Meta ad's link or creative, across accounts, under one " +
    'approval. Needs an idempotencyKey unless dryRun. startAt, revertAt: account time, as 2027-01-09T00:00.',
  input: z.strictObject({
    rows: z.array(row).min(1).max(500),
    reason,
    startAt: time,
    revertAt: time,
    dryRun: z.boolean().default(false),
  }),
  output: proposalSummary.partial().extend({ dryRun: z.literal(true).optional() }),
  async run({ rows, reason, startAt, revertAt, dryRun }, call) {
    const { deps } = call;
    const reach = await call.reach();
    const batch = rows.map((given) => ({
      ...setting(reach.require(given.accountId), { type: given.entityType, id: given.entityId }, fieldsOf(given)),
      swap: swapOf(given),
    }));
    const plan = await planBatch(deps, batch, { startAt, revertAt });
    if (!dryRun) return call.propose(plan, reason);
    const { mode, reasons, policy, preview } = await call.rehearse(plan, reason);
    const message = `Nothing was saved. Policy would ${policy.allowed ? 'allow' : 'block'} this.`;
    return { dryRun, message, mode, reasons, policy, preview: { ...preview, nextCursor: null } };
  },
});
