import { sql } from 'kysely';
import type { Review } from '../../domain/reporting/findings/review.js';
import type { Db } from '../database.js';

/** For each account, a value that changes whenever one of its entities is written, as a landed change does. */
export async function entityVersions(db: Db, accountIds: string[]): Promise<Map<string, string>> {
  const { rows } = await sql<{ accountId: string; version: string }>`
    select account_id, sum((date_part('epoch', read_at) * 1000)::bigint) as version
    from entities where account_id = any(${accountIds}) group by 1`.execute(db);
  return new Map(rows.map(({ accountId, version }) => [accountId, version]));
}

/** A digest covers the account's id, so it finds that account's review, and only while that is current. */
export const listReviews = <Part extends keyof Review>(db: Db, inputsDigests: string[], parts: Part[]) =>
  db
    .selectFrom('accountReviews')
    .select(['accountId', ...(parts as (keyof Review)[])])
    .where('inputsDigest', '=', sql<string>`any(${inputsDigests})`)
    .execute() as Promise<({ accountId: string } & Pick<Review, Part>)[]>;

export async function saveReview(db: Db, accountId: string, inputsDigest: string, { findings, campaigns }: Review) {
  await sql`
    insert into account_reviews values (${accountId}, ${inputsDigest}, ${JSON.stringify(findings)}, ${JSON.stringify(campaigns)})
    on conflict (account_id) do update set
      inputs_digest = excluded.inputs_digest, findings = excluded.findings, campaigns = excluded.campaigns`.execute(db);
}
