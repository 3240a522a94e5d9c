import { LISTS } from '../../../../domain/campaigns/google-ads/edit/lists.js';
import {
  type EditRequest,
  listsIn,
  SUBJECT_KINDS,
  subjectFieldsOf,
} from '../../../../domain/campaigns/google-ads/edit/request.js';
import { describePart, ownerOf, type Subject } from '../../../../domain/campaigns/google-ads/edit/subject.js';
import { KINDS, type Part, type PartKind } from '../../../../domain/campaigns/google-ads/parts.js';
import type { Changes, Fault } from '../../../../domain/changes/atomic.js';
import { groupBy, indexBy, unique } from '../../../../domain/collections.js';
import type { Atomic } from '../../../../providers/atomic.js';

interface Asked {
  atomic: Atomic;
  requests: EditRequest[];
  pathOf(index: number): string;
  changes: Changes;
  faults: Fault[];
}

const ENTITY_FIELDS = ['adGroupId', 'assetGroupId', 'adId'] as const;
const ONE_SUBJECT = `Give exactly one of ${Object.keys(SUBJECT_KINDS).join(', ')}.`;

/** Reads what each item names, with one query for each kind however many items there are. A list that is new is created here. */
export async function readSubjects({ atomic, requests, pathOf, changes, faults }: Asked) {
  const given = (field: keyof typeof SUBJECT_KINDS) => requests.flatMap((request) => request[field] ?? []);
  const listNames = [...given('negativeList'), ...requests.flatMap(({ add }) => add?.negativeLists ?? [])];
  const [lists, ...below] = await Promise.all([
    atomic.list('negative_list', 'name', listNames),
    ...ENTITY_FIELDS.map((field) => atomic.list(SUBJECT_KINDS[field], 'id', given(field))),
  ]);
  const campaigns = await atomic.list('campaign', 'id', [
    ...given('campaignId'),
    ...below.flat().flatMap(({ values }) => values.campaignId ?? []),
  ]);
  const parts = groupBy(
    [...campaigns, ...below.flat(), ...lists],
    ({ kind, id, values }) => `${kind} ${kind === 'negative_list' ? values.name : id}`,
  );
  const campaignOf = ({ id, kind, values }: Part) =>
    parts.get(`campaign ${kind === 'campaign' ? id : values.campaignId}`)?.[0]?.values ?? {};

  const earlier = new Map<string, string>();
  const subjects = requests.flatMap((request, index): Subject | [] => {
    const path = pathOf(index);
    const fault = (at: string, message: string): [] => {
      faults.push({ path: at, message });
      return [];
    };
    const [field, another] = subjectFieldsOf(request);
    if (!field || another) return fault(path, ONE_SUBJECT);
    const [kind, at] = [SUBJECT_KINDS[field], `${path}.${field}`];
    const key = `${kind} ${request[field]}`;
    if (earlier.has(key)) return fault(at, `${earlier.get(key)} changes it too. Put all its changes in one item.`);
    earlier.set(key, path);
    if (listsIn(request).length === 0 && Object.keys(request.set ?? {}).length === 0)
      return fault(path, 'It changes nothing. Give set, add or remove.');

    let [part, elsewhere] = parts.get(key) ?? [];
    if (part && elsewhere && kind === 'ad')
      return fault(
        at,
        `The ${describePart(part)} sits in several ad groups, and would change in all. Edit it in Google Ads.`,
      );
    if (!part && kind === 'negative_list' && request.add?.negativeKeywords?.length) {
      const values = { name: request.negativeList };
      part = { kind, values, id: changes.create(kind, values, { path: at, owner: ownerOf({ kind, id: '', values }) }) };
      lists.push(part);
    }
    const finder = kind === 'negative_list' ? 'google_ads_library' : 'campaigns_structure';
    if (!part)
      return fault(at, `The account has no such ${KINDS[kind].noun}, or it was removed. Find it with ${finder}.`);
    const campaign = campaignOf(part);
    // Groups of different campaigns can share a name, and ads a headline. The approver must be able to tell them apart.
    const place = part.values.campaignId ? `${kind === 'ad' ? ` (${part.id})` : ''} in "${campaign.name}"` : '';
    return { request, path, kind, part, campaign, owner: ownerOf(part) + place };
  });
  return { subjects, lists };
}

/** Reads the lists that the items change, and no others. */
export async function readItems(atomic: Atomic, subjects: Subject[]) {
  const wanted = subjects.flatMap(({ request, kind, part }) =>
    listsIn(request).flatMap((name) => {
      const itemKind = LISTS[name].on[kind];
      return itemKind ? { itemKind, id: part.id } : [];
    }),
  );
  const read = await Promise.all(
    [...groupBy(wanted, ({ itemKind }) => itemKind)].map(async ([kind, own]) => {
      const { parent = 'campaignId' } = KINDS[kind];
      const items = await atomic.list(kind, parent, unique(own.map(({ id }) => id)));
      return { kind, items, byParent: groupBy(items, ({ values }) => values[parent]) };
    }),
  );
  const byKind = indexBy(read, ({ kind }) => kind);
  return {
    items: read.flatMap(({ items }) => items),
    partsUnder: (kind: PartKind, parentId: string) => byKind.get(kind)?.byParent.get(parentId) ?? [],
  };
}
