import pLimit from 'p-limit';
import type { AdAccount } from '../../domain/access/account.js';
import { indexBy } from '../../domain/collections.js';
import { digestOf } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import type { AccountFinding } from '../../domain/reporting/findings/presenting.js';
import { findingId, findingsOf, type Review, RULES, reviewOf } from '../../domain/reporting/findings/review.js';
import type { Context } from '../../domain/reporting/findings/snapshot.js';
import { VERSION } from '../../domain/version.js';
import { getAccounts } from '../../store/access/accounts.js';
import { entityVersions, listReviews, saveReview } from '../../store/reporting/reviews.js';
import type { Deps } from '../deps.js';
import { contextsOf, loadSnapshot } from './snapshot.js';

/** Each takes several connections, which calls and approvals also need. */
const evaluating = pLimit(2);

export type AccountReview<Part extends keyof Review> = { account: AdAccount; context: Context } & Pick<Review, Part>;

/** Evaluates an account again unless its mirror, standard and targets are all as they were the last time. */
export async function reviewsOf<Part extends keyof Review>(
  deps: Deps,
  accounts: AdAccount[],
  parts: Part[],
): Promise<AccountReview<Part>[]> {
  const [contexts, versions] = await Promise.all([
    contextsOf(deps, accounts),
    entityVersions(
      deps.db,
      accounts.map(({ id }) => id),
    ),
  ]);
  const wanted = contexts.map((one) => ({
    ...one,
    digest: digestOf([VERSION, [...RULES.keys()], one.context, versions.get(one.account.id)]),
  }));
  const stored = indexBy(
    await listReviews(
      deps.db,
      wanted.map(({ digest }) => digest),
      parts,
    ),
    ({ accountId }) => accountId,
  );
  async function evaluate(context: Context, digest: string): Promise<Pick<Review, Part>> {
    const review = reviewOf(await loadSnapshot(deps, context));
    await saveReview(deps.db, context.accountId, digest, review);
    return review;
  }
  return Promise.all(
    wanted.map(async ({ account, context, digest }) => ({
      ...(stored.get(account.id) ?? (await evaluating(evaluate, context, digest))),
      account,
      context,
    })),
  );
}

/** Evaluates ahead of the next reader, who will do it anyway if this fails. */
export async function refreshReviews(deps: Deps, accountIds: string[]): Promise<void> {
  try {
    if (accountIds.length > 0) await reviewsOf(deps, await getAccounts(deps.db, accountIds), []);
  } catch (err) {
    deps.log.warn({ err, accountIds }, 'findings not evaluated');
  }
}

/** A finding as it stands now, with every entity that it concerns. `accounts` are those that the caller may read. */
export async function findFinding(deps: Deps, accounts: AdAccount[], id: string): Promise<AccountFinding> {
  const [one] = await contextsOf(
    deps,
    accounts.filter((account) => id.startsWith(`${account.id}:`)),
  );
  const findings = one ? findingsOf(await loadSnapshot(deps, one.context), Infinity) : [];
  const finding = one && findings.find((found) => findingId(one.account.id, found) === id);
  if (finding) return { account: one.account, finding };
  throw new Refusal(
    'finding_not_found',
    `There is no finding ${id}, or it no longer holds. Use an id from findings_review.`,
  );
}
