import type { Edit, Subject } from '../../../../domain/campaigns/google-ads/edit/subject.js';
import { writtenKeyword } from '../../../../domain/campaigns/google-ads/parts.js';
import type { Change } from '../../../../domain/changes/atomic.js';
import { indexBy } from '../../../../domain/collections.js';
import { blockerOf, wordsOf } from '../../../../domain/reporting/search-terms/matching.js';
import { abridged, plural } from '../../../../domain/text.js';
import type { Atomic } from '../../../../providers/atomic.js';
import { listEntityFields } from '../../../../store/campaigns/entities.js';
import type { Deps } from '../../../deps.js';

const REVIEWED_AGAIN =
  'Google reviews an edited ad again, and it may not show until then. It keeps its id and its history.';
const LABELS_LOST =
  'An undo makes a removed keyword again with its bid and URLs, but not its labels. pauseKeywords keeps everything.';

const editsAd = ({ kind, action }: Change) => kind === 'ad' && action === 'update';

const removesKeyword = (change: Change) =>
  change.action === 'remove' &&
  change.kind === 'ad_group_criterion' &&
  change.expect.keyword &&
  !change.expect.negative;

/** What the approver is told of an edit, beyond the values that it writes. */
export async function consequencesOf(deps: Deps, atomic: Atomic, subjects: Subject[], edit: Edit): Promise<string[]> {
  const [users, blocked] = await Promise.all([
    usersOfLists(atomic, subjects, edit),
    blockedKeywords(deps, subjects, edit),
  ]);
  const { all } = edit.changes;
  return [
    ...users,
    ...blocked,
    ...(all.some(editsAd) ? [REVIEWED_AGAIN] : []),
    ...(all.some(removesKeyword) ? [LABELS_LOST] : []),
  ];
}

/** A shared list changes every campaign that uses it. */
async function usersOfLists(atomic: Atomic, subjects: Subject[], { changes }: Edit): Promise<string[]> {
  const lists = subjects.filter(({ kind }) => kind === 'negative_list');
  const listIds = lists.map(({ part }) => part.id);
  const links = await atomic.list('campaign_list', 'listId', listIds);
  const newLinks = changes.all.flatMap((change) =>
    change.action === 'create' && change.kind === 'campaign_list' ? change.set : [],
  );
  const uses = [...links.map(({ values }) => values), ...newLinks];
  return lists.map(({ part, owner }) => {
    const count = uses.filter(({ listId }) => listId === part.id).length;
    return count > 0
      ? `${owner} applies to ${plural(count, 'campaign')}.`
      : `${owner} applies to no campaign, and so blocks nothing yet.`;
  });
}

/** Google accepts a keyword that a negative blocks, and then never shows it. The negatives are the mirror's. */
async function blockedKeywords({ db }: Deps, subjects: Subject[], { account, changes }: Edit): Promise<string[]> {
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
