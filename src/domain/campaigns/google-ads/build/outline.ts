import type { Change, CreateChange } from '../../../changes/atomic.js';
import type { BudgetFact, PlanRow } from '../../../changes/plan.js';
import { unique } from '../../../collections.js';
import { plural } from '../../../text.js';
import { DAY } from '../../../time.js';
import { isEntityKind, KINDS, type Values } from '../parts.js';
import { channelOf } from './campaign.js';
import { CHANNEL_NAMES } from './site.js';

/** It is switched off, since its campaign is created paused. Policy's ceiling applies all the same. */
function budgetOf({ dailyBudget, lifetimeBudget, startsAt, endsAt }: Values, now: Date): BudgetFact {
  const instant = (time?: string | null) => (time ? Date.parse(time.slice(0, 10)) : now.getTime());
  const days = Math.max(1, Math.ceil((instant(endsAt) - instant(startsAt)) / DAY));
  const dailyAfter = dailyBudget ?? String(BigInt(lifetimeBudget ?? 0) / BigInt(days));
  return { ownerId: 'new:r1', daily: '0', dailyAfter, switches: { new: false }, earnsRoom: false };
}

/** What the row of a build says of it: the first thing that it creates, how much more, and its budget. */
export function outlineOf(changes: Change[], now: Date): Pick<PlanRow, 'entity' | 'budgets'> & { title: string } {
  const creates = changes.filter((change): change is CreateChange => change.action === 'create');
  const first = creates.find(({ kind }) => isEntityKind(kind));
  const existing = changes.filter(({ action }) => action === 'check');
  const counts = [
    ...(['ad_group', 'asset_group', 'ad'] as const).map(
      (kind) => [KINDS[kind].noun, creates.filter((one) => one.kind === kind)] as const,
    ),
    ['keyword', creates.filter(({ set }) => set.keyword && !set.negative)] as const,
  ].flatMap(([noun, all]) => (all.length > 0 ? plural(all.length, noun) : []));
  const listed = new Intl.ListFormat('en-GB').format(counts);
  const { kind = 'campaign', set = {} } = first ?? {};
  const name = set.name ?? set.headlines?.[0]?.text ?? '';
  const parentIds = unique(existing.map(({ id }) => id));
  const entity = { type: kind === 'campaign' || kind === 'ad' ? kind : 'ad_group', id: null, name, parentIds } as const;
  const channel = channelOf(set);
  if (!channel) {
    const under = existing[0]?.owner.replace(/^C/, 'c');
    return { entity, budgets: [], title: `Add ${listed} to ${under}, paused` };
  }
  const title = `Create ${CHANNEL_NAMES[channel]} campaign "${name}" with ${listed}, paused`;
  return { entity, budgets: [budgetOf(set, now)], title };
}
