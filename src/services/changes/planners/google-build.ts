import { requirePlatform } from '../../../domain/access/require-platform.js';
import { copyOf } from '../../../domain/campaigns/google-ads/build/copy.js';
import type { BuildDescription } from '../../../domain/campaigns/google-ads/build/description.js';
import { build, needsOf } from '../../../domain/campaigns/google-ads/build/index.js';
import { outlineOf } from '../../../domain/campaigns/google-ads/build/outline.js';
import type { Part } from '../../../domain/campaigns/google-ads/parts.js';
import type { Plan } from '../../../domain/changes/plan.js';
import { indexBy } from '../../../domain/collections.js';
import { dayIn } from '../../../domain/days.js';
import { Refusal } from '../../../domain/refusal.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { openAccount } from '../../access/account-client.js';
import { findConstants } from '../../campaigns/google-constants.js';
import type { Deps } from '../../deps.js';
import { atomicOf, contentsOf } from '../find-parts.js';
import { planAtomic } from './atomic.js';

const byId = (parts: Part[]) => indexBy(parts, ({ id }) => id);

/** A new campaign, groups in a campaign or ads in a group, all paused, as one request. */
export async function planGoogleBuild(
  deps: Deps,
  account: ConnectedAccount,
  description: BuildDescription,
): Promise<Plan> {
  const client = openAccount(deps, requirePlatform(account, 'google_ads'), 'read');
  const atomic = atomicOf(client);
  const needs = needsOf(description);
  const [[campaign], adGroups, assets, constants] = await Promise.all([
    atomic.list('campaign', 'id', needs.campaignIds),
    atomic.list('ad_group', 'id', needs.adGroupIds),
    atomic.list('asset', 'id', needs.assetIds),
    findConstants(client, needs),
  ]);
  const now = deps.clock.now();
  const { changes, faults, notes } = build(description, {
    today: dayIn(account.timeZone, now),
    campaign,
    adGroups: byId(adGroups),
    assets: byId(assets),
    constants,
  });
  const plan = await planAtomic(deps, account, {
    ...outlineOf(changes.all, now),
    changes: changes.all,
    names: constants.names,
    faults: [...faults, ...constants.faults],
    notes,
  });
  return { ...plan, build: { staysPaused: [] } };
}

const MOST_COPIES = 50;
const MOST_NAME_LENGTH = 240;

/** A paused copy of a campaign as it is now. */
export async function planGoogleDuplicate(deps: Deps, account: ConnectedAccount, campaignId: string): Promise<Plan> {
  const client = openAccount(deps, account, 'read');
  const atomic = atomicOf(client);
  const [source] = await atomic.list('campaign', 'id', [campaignId]);
  if (!source)
    throw new Refusal(
      'entity_not_found',
      `entityId: "${account.name}" has no campaign ${campaignId}. campaigns_structure lists them.`,
    );
  const stem = `${[...(source.values.name ?? '')].slice(0, MOST_NAME_LENGTH).join('')} - Copy`;
  const names = Array.from({ length: MOST_COPIES }, (_, index) => (index === 0 ? stem : `${stem} ${index + 1}`));
  const [contents, taken] = await Promise.all([
    contentsOf(atomic, 'campaign', [source.id]),
    atomic.list('campaign', 'name', names),
  ]);
  const name = names.find((one) => !taken.some(({ values }) => values.name === one)) ?? stem;
  const parts = contents.get(source.id) ?? [];
  const now = deps.clock.now();
  const { changes, notes, staysPaused } = copyOf(source, parts, { ...account, name, now });
  const constants = await findConstants(client, {
    places: parts.flatMap(({ values }) => values.placeId ?? []),
    languages: parts.flatMap(({ values }) => values.languageId ?? []),
  });
  const plan = await planAtomic(deps, account, {
    ...outlineOf(changes.all, now),
    title: `Duplicate campaign "${source.values.name}", paused`,
    changes: changes.all,
    names: constants.names,
    notes,
  });
  return { ...plan, build: { staysPaused } };
}
