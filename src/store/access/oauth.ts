import { sql } from 'kysely';
import type { Db } from '../database.js';

export const findOAuthClient = (db: Db, clientId: string) =>
  db.selectFrom('oauthClients').select(['clientId', 'name']).where('clientId', '=', clientId).executeTakeFirst();

/** Anyone may register a client, so those that nobody authorised do not stay. */
export async function deleteUnusedOAuthClients(db: Db, cutOff: Date): Promise<void> {
  await sql`
    delete from oauth_clients where created_at < ${cutOff}
      and not exists (select from credentials where oauth_client_id = client_id)`.execute(db);
}
