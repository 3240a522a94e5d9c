import type { AdAccount } from '../../domain/access/account.js';
import { ownsBudget } from '../../domain/campaigns/entity.js';
import { groupBy } from '../../domain/collections.js';
import { addDays, lengthOf } from '../../domain/days.js';
import { assembleCampaigns, needsDailySlices } from '../../domain/reporting/findings/assemble.js';
import { holdsMonth } from '../../domain/reporting/findings/data-state.js';
import type { Context, Snapshot } from '../../domain/reporting/findings/snapshot.js';
import { standardFor } from '../../domain/reporting/findings/standard.js';
import { sliceStarts, windowsAt } from '../../domain/reporting/findings/windows.js';
import { DAY, later } from '../../domain/time.js';
import { listOutsideEdits } from '../../store/changes/platform-edits.js';
import { listRebudgetedByUs, listReviewedEntities, sumAds, sumSlices } from '../../store/reporting/analysis-reads.js';
import { listClients } from '../../store/reporting/clients.js';
import { listReach } from '../../store/reporting/metrics.js';
import { currentStandard } from '../../store/reporting/standards.js';
import { platformOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';

const EDIT_DAYS = 7;

/** What each account is measured against, and when. One that was never synced has none. */
export async function contextsOf(
  deps: Deps,
  accounts: AdAccount[],
): Promise<{ account: AdAccount; context: Context }[]> {
  const workspaceId = accounts[0]?.workspaceId;
  if (!workspaceId) return [];
  const [standard, clients] = await Promise.all([
    currentStandard(deps.db, workspaceId),
    listClients(deps.db, workspaceId),
  ]);
  return accounts.flatMap((account) => {
    if (!account.coveredTo || !account.syncedAt) return [];
    const { conversionLagDays, attribution } = platformOf(deps, account.platform).reporting;
    const context = {
      platform: account.platform,
      accountId: account.id,
      accountStatus: account.status,
      attribution,
      at: account.syncedAt,
      windows: windowsAt(account.coveredTo, conversionLagDays),
      isCovered: holdsMonth(account),
      standard: standardFor(standard, account.id),
      client: clients.find(({ accountIds }) => accountIds.includes(account.id)),
    };
    return { account, context };
  });
}

export async function loadSnapshot({ db }: Deps, context: Context): Promise<Snapshot> {
  const { accountId, windows } = context;
  const starts = sliceStarts(windows);
  const editsSince = later(context.at, -EDIT_DAYS * DAY);
  const [entities, campaignSlices, ads, reach, outsideEdits, rebudgetedByUs] = await Promise.all([
    listReviewedEntities(db, accountId),
    sumSlices(db, { accountId, level: 'campaign', starts }),
    sumAds(db, accountId, windows),
    listReach(db, [accountId]),
    listOutsideEdits(db, accountId, editsSince),
    listRebudgetedByUs(db, accountId, editsSince),
  ]);
  const owners = entities.filter((entity) => entity.type === 'ad_group' && ownsBudget(entity));
  const adGroupSlices = await sumSlices(db, {
    accountId,
    level: 'ad_group',
    starts,
    entityIds: owners.map(({ id }) => id),
  });
  const campaigns = assembleCampaigns({ entities, campaignSlices, adGroupSlices, ads, reach }, context);

  const suspects = campaigns.filter((campaign) => needsDailySlices(campaign, context));
  const everyDay = Array.from({ length: lengthOf(windows.month) + 1 }, (_, index) =>
    addDays(windows.month.from, index),
  );
  const days = await sumSlices(db, {
    accountId,
    level: 'campaign',
    starts: everyDay,
    entityIds: suspects.map(({ id }) => id),
  });
  const daysOf = groupBy(days, ({ entityId }) => entityId);
  for (const campaign of suspects) campaign.slices = daysOf.get(campaign.id) ?? [];

  const rebudgetedOutside = outsideEdits.flatMap(({ entityId, after }) =>
    entityId && (after.dailyBudget ?? after.lifetimeBudget) ? entityId : [],
  );
  return { ...context, campaigns, outsideEdits, rebudgetedIds: [...rebudgetedByUs, ...rebudgetedOutside] };
}
