import type { Edit, Subject } from '../../../../domain/campaigns/google-ads/edit/subject.js';
import { writtenKeyword } from '../../../../domain/campaigns/google-ads/parts.js';
import type { Names } from '../../../../domain/changes/atomic-preview.js';
import { indexBy } from '../../../../domain/collections.js';
import { blockerOf, wordsOf } from '../../../../domain/reporting/search-terms/matching.js';
import { abridged, plural } from '../../../../domain/text.js';
import type { Atomic } from '../../../../providers/atomic.js';
import type { AccountClient } from '../../../../providers/platform.js';
import { listEntityFields } from '../../../../store/campaigns/entities.js';
import type { Deps } from '../../../deps.js';

// What the approver is told of an edit, beyond the values that it writes.

/** A shared list changes every campaign that uses it, which the approver must know. */
export async function noteUsersOfLists(atomic: Atomic, subjects: Subject[], { changes, notes }: Edit): Promise<void> {
  const lists = subjects.filter(({ kind }) => kind === 'negative_list');
  const links = await atomic.list(
    'campaign_list',
    'listId',
    lists.map(({ part }) => part.id),
  );
  const newLinks = changes.all.flatMap((change) =>
    change.action === 'create' && change.kind === 'campaign_list' ? change.set : [],
  );
  for (const { part, owner } of lists) {
    const count = [...links.map(({ values }) => values), ...newLinks].filter(({ listId }) => listId === part.id).length;
    notes.push(
      count > 0
        ? `${owner} applies to ${plural(count, 'campaign')}.`
        : `${owner} applies to no campaign, and so blocks nothing yet.`,
    );
  }
}

export async function audienceNames(client: AccountClient, { changes }: Edit): Promise<Names> {
  const isNamed = changes.all.some((change) => ('expect' in change ? change.expect : change.set).audienceId);
  const audiences = (isNamed && (await client.googleLibrary?.listAudiences())) || [];
  return Object.fromEntries(audiences.map(({ id, name }) => [`audienceId:${id}`, name]));
}

/** Google accepts a keyword that a negative blocks, and then never shows it. The negatives are the mirror's. */
export async function blockedKeywords(
  { db }: Deps,
  subjects: Subject[],
  { account, changes }: Edit,
): Promise<string[]> {
  const groups = subjects.filter(({ request }) => request.add?.keywords?.length);
  if (groups.length === 0) return [];
  const ids = groups.flatMap(({ part }) => [part.id, String(part.values.campaignId)]);
  const known = indexBy(await listEntityFields(db, { accountIds: [account.id], ids }), ({ id }) => id);
  const lifted = new Set(
    changes.all.flatMap((change) =>
      change.action === 'remove' && change.expect.keyword ? writtenKeyword(change.expect) : [],
    ),
  );
  return groups.flatMap(({ part, request, owner }) => {
    const negatives = [part.id, String(part.values.campaignId)].flatMap(
      (id) => known.get(id)?.fields.negativeKeywords ?? [],
    );
    const blocker = blockerOf(negatives.filter((negative) => !lifted.has(negative)));
    const pairs = (request.add?.keywords ?? []).flatMap((keyword) =>
      blocker(wordsOf(keyword)).map((negative) => `${negative} blocks ${keyword}`),
    );
    return pairs.length > 0 ? `${owner} has negatives that work against its new keywords: ${abridged(pairs, 5)}.` : [];
  });
}
