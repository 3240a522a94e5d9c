import { describeEntity, type LiveEntity } from '../../../../domain/campaigns/entity.js';
import { isClosed } from '../../../../domain/campaigns/fields.js';
import { problemOfEnd } from '../../../../domain/campaigns/planning/ad-set.js';
import type { PlanRow } from '../../../../domain/changes/plan.js';
import { groupBy, indexBy, present, unique } from '../../../../domain/collections.js';
import { together } from '../../../../domain/promises.js';
import { Refusal } from '../../../../domain/refusal.js';
import { plural } from '../../../../domain/text.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { openAccount } from '../../../access/account-client.js';
import type { Deps } from '../../../deps.js';
import { readLive } from '../live-entities.js';

const MOST_PROBLEMS_SHOWN = 5;

/**
 * Holds rows that were planned earlier to the rules that time can break, and returns their parents as they are now.
 * A parent that no read shows is let through, since reads can lag behind the attempt that made it.
 */
export async function checkStillBuildable(
  deps: Deps,
  account: ConnectedAccount,
  rows: PlanRow[],
): Promise<LiveEntity[]> {
  if (account.platform !== 'meta') return [];
  const client = openAccount(deps, account, 'read');
  const steps = rows.flatMap((row) => row.steps.filter((step) => step.op === 'create'));
  const campaignIds = unique(steps.flatMap(({ set }) => set.campaignId ?? []));
  const adsBySet = groupBy(
    steps.flatMap(({ set }) => set.adGroupId ?? []),
    (id) => id,
  );
  const adSetIds = [...adsBySet.keys()];
  const [found, room] = await together(
    readLive(client, [
      ...campaignIds.map((id) => ({ type: 'campaign' as const, id })),
      ...adSetIds.map((id) => ({ type: 'ad_group' as const, id })),
    ]),
    present(client.launching, 'launching').roomIn(adSetIds),
  );
  const parents = found.filter((parent) => parent !== null);

  const ofParents = parents.flatMap((parent) => {
    const { status } = parent.fields;
    const [wanted, left] = [adsBySet.get(parent.id)?.length ?? 0, room.get(parent.id) ?? Infinity];
    if (isClosed({ status })) return `The ${describeEntity(parent)} is ${status}, and takes nothing new.`;
    return wanted > left ? `The ${describeEntity(parent)} has room for ${plural(left, 'more ad')}, not ${wanted}.` : [];
  });
  const [byId, stepsById] = [indexBy(parents, ({ id }) => id), indexBy(steps, ({ id }) => id)];
  const ofEnds = steps.flatMap(({ type, set, from }) => {
    const campaign = byId.get(set.campaignId ?? '')?.fields ?? stepsById.get(from.campaignId ?? '')?.set ?? {};
    const problem = type === 'ad_group' && set.endAt && problemOfEnd(set, campaign, deps.clock.now());
    return problem ? `The ad set "${set.name}" ends too soon: ${problem}` : [];
  });
  const problems = [...ofParents, ...ofEnds].slice(0, MOST_PROBLEMS_SHOWN);
  if (problems.length > 0) throw new Refusal('conflict', `${problems.join(' ')} Ask for the launch afresh.`);
  return parents;
}
