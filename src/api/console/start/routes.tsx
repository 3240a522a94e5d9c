import { Refusal } from '../../../domain/refusal.js';
import { campaignsChangeBudget } from '../../../mcp/tools/changes/campaigns-change-budget.js';
import { mcpUrlOf } from '../../../services/access/credentials.js';
import { hasCalled } from '../../../store/access/first-calls.js';
import { listEntityFields } from '../../../store/campaigns/entities.js';
import { type InboxFilter, listInbox } from '../../../store/changes/inbox.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { StartPage } from './page.js';

const SAMPLE_REASON = 'A sample from the Get started page. An agent would say here why the campaign deserves more.';

export type Start = Awaited<ReturnType<typeof readStart>>;

async function readStart(visit: Visit) {
  const { deps, workspace, visitor, frame } = visit;
  const own = { workspaceId: workspace.id, within: workspace.accountIds };
  const latest = (filter: Partial<InboxFilter>) =>
    listInbox(deps.db, { ...own, ...filter }, { limit: 1, offset: 0 }, frame.now);
  const [{ accounts }, hasClient, [waiting], [approved]] = await Promise.all([
    visit.reach(),
    hasCalled(deps.db, workspace.id, visitor.userId),
    latest({ waiting: true }),
    latest({ statuses: ['landed', 'reverted', 'suggested'] }),
  ]);
  return { visit, accounts, hasClient, waiting, approved, mcpUrl: mcpUrlOf(deps) };
}

/** The sandbox's retargeting campaign is the one whose results deserve more. */
async function proposeSample(visit: Visit) {
  if (visit.workspace.kind !== 'sandbox') throw new Refusal('forbidden', 'A sample change is only for the Sandbox.');
  const accountIds = (await visit.reach()).ids.slice(0, 1);
  const campaigns = await listEntityFields(visit.deps.db, { accountIds, type: 'campaign' });
  const budgeted = campaigns.filter(({ fields }) => fields.status === 'active' && fields.dailyBudget);
  const campaign = budgeted.find(({ fields }) => fields.name?.startsWith('Retargeting')) ?? budgeted[0];
  if (!campaign) throw new Refusal('conflict', 'No active campaign has a budget to raise. Resume one first.');
  const { actionId } = await visit.call(campaignsChangeBudget, {
    accountId: campaign.accountId,
    entityType: 'campaign',
    entityId: campaign.id,
    direction: 'increase',
    unit: 'percent',
    value: 20,
    reason: SAMPLE_REASON,
  });
  return { goTo: `/actions/${actionId}` };
}

export function startRoutes({ page }: ConsoleKit): void {
  page('/start', async (visit) => <StartPage {...(await readStart(visit))} />).onForm('sample', proposeSample);
}
