import { requirePlatform } from '../../../../domain/access/require-platform.js';
import { planItem } from '../../../../domain/campaigns/google-ads/edit/changes.js';
import type { EditRequest } from '../../../../domain/campaigns/google-ads/edit/request.js';
import {
  describePart,
  type Edit,
  type Subject,
  titleOf,
} from '../../../../domain/campaigns/google-ads/edit/subject.js';
import type { Part } from '../../../../domain/campaigns/google-ads/parts.js';
import { Changes, type Fault, isNewId, refuseFaults } from '../../../../domain/changes/atomic.js';
import { levelOf } from '../../../../domain/changes/atomic-reach.js';
import type { Plan, PlanRow } from '../../../../domain/changes/plan.js';
import { unique } from '../../../../domain/collections.js';
import { dayIn } from '../../../../domain/days.js';
import { Refusal } from '../../../../domain/refusal.js';
import { abridged } from '../../../../domain/text.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { openAccount } from '../../../access/account-client.js';
import { findConstants } from '../../../campaigns/google-constants.js';
import type { Deps } from '../../../deps.js';
import { atomicOf } from '../../find-parts.js';
import { planAtomic } from '../atomic.js';
import { consequencesOf } from './consequences.js';
import { readItems, readSubjects } from './subjects.js';

export interface EditOptions {
  title?: string;
  notes?: string[];
  /** Where each item comes from in the tool's input. */
  pathOf?(index: number): string;
}

/** One atomic request that makes the changes on the live account. It refuses with every fault at once. */
export async function planGoogleEdit(
  deps: Deps,
  account: ConnectedAccount,
  requests: EditRequest[],
  options: EditOptions = {},
): Promise<Plan> {
  requirePlatform(account, 'google_ads');
  const client = openAccount(deps, account, 'read');
  const atomic = atomicOf(client);
  const { pathOf = (index: number) => `changes[${index}]` } = options;
  const [changes, faults, notes] = [new Changes(), [] as Fault[], [...(options.notes ?? [])]];

  const { subjects, lists } = await readSubjects({ atomic, requests, pathOf, changes, faults });
  const { partsUnder, items } = await readItems(atomic, subjects);
  const constants = await findConstants(client, constantsIn(requests, items));
  const listIds = new Map(lists.map(({ id, values }) => [String(values.name), id]));
  const names = { ...constants.names, ...Object.fromEntries([...listIds].map(([name, id]) => [`listId:${id}`, name])) };
  const today = dayIn(account.timeZone, deps.clock.now());
  const edit: Edit = { ...constants, account, today, changes, faults, notes, partsUnder, listIds, names };
  const changed = subjects.filter((subject) => {
    const before = changes.all.length;
    planItem(subject, edit);
    return changes.all.length > before;
  });
  faults.push(...constants.faults);
  const [first] = changed;
  if (!first) {
    refuseFaults(faults);
    throw new Refusal('no_change', `The account is already as this asks. ${notes.slice(0, 5).join(' ')}`.trim());
  }

  const described = changed.map(({ part }) => describePart(part));
  return planAtomic(deps, account, {
    title: options.title ?? `Edit ${abridged(described, 2)}`,
    entity: entityOf(first, changed),
    changes: changes.all,
    names,
    notes: [...notes, ...(await consequencesOf(deps, atomic, changed, edit))],
    faults,
  });
}

/** Those that are asked for, and those that are there, whose names the preview and the faults give. */
function constantsIn(requests: EditRequest[], there: Part[]) {
  const lists = requests.flatMap(({ add, remove }) => [add ?? {}, remove ?? {}]);
  const places = lists.flatMap(({ locations = [], excludedLocations = [] }) => [...locations, ...excludedLocations]);
  const languages = lists.flatMap(({ languages = [] }) => languages);
  const withThose = (asked: string[], name: 'placeId' | 'languageId') =>
    asked.length > 0 ? [...asked, ...there.flatMap(({ values }) => values[name] ?? [])] : [];
  return { places: withThose(places, 'placeId'), languages: withThose(languages, 'languageId') };
}

/** The row goes by its first subject. Policy protects whatever else the edit reaches through `parentIds`. */
function entityOf({ kind, part }: Subject, all: Subject[]): PlanRow['entity'] {
  const reached = all.flatMap(({ part: { id, values } }) => [id, values.adGroupId, values.campaignId]);
  return {
    type: kind === 'negative_list' ? kind : levelOf(kind),
    id: isNewId(part.id) ? null : part.id,
    name: all.length > 1 ? `${titleOf(part)} and ${all.length - 1} more` : titleOf(part),
    parentIds: unique(reached.flatMap((id) => (id && id !== part.id && !isNewId(id) ? id : []))),
  };
}
