import { PLATFORM_NAMES } from '../../../domain/access/account.js';
import { describeEntity, type Entity, type LiveEntity, nameOf } from '../../../domain/campaigns/entity.js';
import { MOST_SEARCH_ADS } from '../../../domain/campaigns/google-ads/limits.js';
import type { Plan, PlanRow } from '../../../domain/changes/plan.js';
import { budgetsStartedBy } from '../../../domain/changes/started-budgets.js';
import { hasSucceeded, statusAt } from '../../../domain/changes/status.js';
import { indexBy } from '../../../domain/collections.js';
import { formatMoney, sum } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import { abridged, plural } from '../../../domain/text.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { listEntities } from '../../../store/campaigns/entities.js';
import { openAccount } from '../../access/account-client.js';
import { itemsOf, type LaunchHistory, type LaunchItem } from '../../campaigns/launches.js';
import type { Deps } from '../../deps.js';
import { crowdedOut } from './google-search-ads.js';
import { readLive } from './live-entities.js';
import { planOf, planUpdateRows, rowsIn, setting } from './updates.js';

const isPaused = ({ fields }: Entity) => fields.status === 'paused';
const delivers = ({ type, isAssetGroup }: LaunchItem) => type === 'ad' || isAssetGroup;
const lineOf = (ad: LiveEntity): Entity[] => [ad, ad.adGroup, ad.campaign].filter((entity) => entity !== null);

function checkFinished({ clock }: Deps, { attempts, latest }: LaunchHistory, items: LaunchItem[]): void {
  if (attempts.some(({ tool }) => tool === 'campaigns_split_test'))
    throw new Refusal('split_test', 'launchId: this is a split test, which a person launches on its own page.');
  const status = statusAt(latest, clock.now());
  // A step that has been read back and found wanting has a reason, and may be read again for two days.
  const isBeingRead = items.some(({ state, reason }) => state === 'applied' && !reason);
  if (['approved', 'scheduled', 'executing'].includes(status) || isBeingRead)
    throw new Refusal(
      'launch_not_finished',
      `launchId: the launch is still ${status}. Follow it with jobs_status.`,
      true,
    );
  if (!items.some((item) => delivers(item) && item.id))
    throw new Refusal(
      'nothing_to_activate',
      `launchId: the launch is ${status}, and has created no ad.`,
      status === 'awaiting_approval',
    );
}

/** Why an ad must stay off, if it must. */
function obstacleTo(
  item: LaunchItem,
  live: LiveEntity | undefined,
  doubted: Set<string | null>,
  platform: string,
): string | undefined {
  if (!hasSucceeded(item.state)) {
    const what = item.id
      ? 'It was not verified.'
      : item.state === 'uncertain'
        ? 'It may or may not exist.'
        : `It was not created (${item.state}).`;
    return `${what} ${item.reason ?? ''}`.trim();
  }
  if (item.staysPaused) return 'What it is a copy of was paused.';
  if (!live) return `${platform} no longer has it.`;
  if (live.review === 'disapproved') return `${platform} disapproved it. ${live.issues.join(' ')}`.trim();
  const closed = lineOf(live).find(({ fields }) => fields.status !== 'active' && fields.status !== 'paused');
  if (closed) return `The ${describeEntity(closed)} is ${closed.fields.status}.`;
  const parent = lineOf(live).find(({ id }) => doubted.has(id));
  return parent && `The ${describeEntity(parent)} was not verified.`;
}

/** With the name of each budget's owner, which may be an ad set that no row changes. */
export async function namedBudgets({ db }: Deps, rows: PlanRow[]) {
  const budgets = budgetsStartedBy(rows);
  const accountIds = rows.slice(0, 1).map(({ account }) => account.id);
  const mirrored = await listEntities(db, { accountIds, ids: budgets.map(({ ownerId }) => ownerId) });
  const owners = indexBy(
    [
      ...mirrored.map(({ id, type, fields }) => ({ id, type, name: fields.name ?? id })),
      ...rows.map((row) => row.entity),
    ],
    ({ id }) => id,
  );
  return budgets.map(({ ownerId, daily }) => ({
    entityType: owners.get(ownerId)?.type ?? 'ad_group',
    entityId: ownerId,
    name: owners.get(ownerId)?.name ?? ownerId,
    daily,
  }));
}

/** Switches on the launch's verified ads, and whatever is paused above them. Any other ad stays off, and a note says why. */
export async function planActivation(deps: Deps, account: ConnectedAccount, launch: LaunchHistory): Promise<Plan> {
  const items = await itemsOf(deps, launch);
  checkFinished(deps, launch, items);
  const ads = items.filter(delivers);
  const noun = ads.some(({ isAssetGroup }) => isAssetGroup) ? 'asset group' : 'ad';
  const refs = ads.flatMap(({ type, id }) => (id ? { type, id } : []));
  const client = openAccount(deps, account, 'read');
  const found = indexBy(await readLive(client, refs), (ad) => ad?.id);
  const doubted = new Set(items.filter(({ state }) => !hasSucceeded(state)).map(({ id }) => id));

  const leftOut: string[] = [];
  const sound = ads.flatMap((item) => {
    const live = (item.id && found.get(item.id)) || undefined;
    const obstacle = obstacleTo(item, live, doubted, PLATFORM_NAMES[account.platform]);
    if (obstacle) leftOut.push(`Left out: the ${noun} "${live ? nameOf(live) : item.name}". ${obstacle}`);
    return live && !obstacle ? live : [];
  });
  const crowded = await crowdedOut(client, sound);
  for (const ad of crowded)
    leftOut.push(`Left out: the ad "${nameOf(ad)}". An ad group runs ${MOST_SEARCH_ADS} search ads at most.`);
  const fit = sound.filter((ad) => !crowded.includes(ad));
  const paused = [...indexBy(fit.flatMap(lineOf).filter(isPaused), ({ id }) => id).values()];
  const results = await planUpdateRows(
    deps,
    paused.map(({ type, id }) => setting(account, { type, id }, { status: 'active' })),
  );
  for (const result of results) if (result instanceof Refusal) leftOut.push(`Left out: ${result.message}`);
  const rows = rowsIn(results);
  if (rows.length === 0) {
    const why =
      fit.length > 0
        ? `${plural(fit.length, noun)} of the launch, and all above, are on already.`
        : `No ${noun} can be switched on.`;
    throw new Refusal('nothing_to_activate', [why, ...leftOut.slice(0, 10)].join(' '));
  }

  const money = (amount: bigint) => formatMoney(amount, account.currency);
  const budgets = await namedBudgets(deps, rows);
  const total =
    budgets.length > 0
      ? `${plural(budgets.length, 'budget')} will start to spend, up to ${money(sum(budgets.map(({ daily }) => daily)))} a day in all.`
      : 'No budget starts to spend: the ads share those that are spending already.';
  const own = new Set(items.map(({ id }) => id));
  const others = paused.filter(({ id }) => !own.has(id)).map(describeEntity);
  const notes = [
    total,
    ...(others[0] ? [`It also resumes the ${abridged(others, 10)}, and so whatever else is switched on there.`] : []),
    ...leftOut,
    ...budgets.map(({ name, entityId, daily }) => `Starts to spend: "${name}" (${entityId}), ${money(daily)} a day.`),
  ];
  return {
    ...planOf(rows, notes),
    title: `Switch on ${plural(fit.length, noun)} in "${account.name}"`,
    redo: 'Ask the agent to activate the launch again, which checks its ads and lists its budgets as they are now.',
  };
}
