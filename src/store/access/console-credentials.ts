import { SCOPES } from '../../domain/access/principal.js';
import type { Db } from '../database.js';

export const CONSOLE_CLIENT = 'Console';

/** The credential under which a member acts in the console. It has no token, so nothing can present it. */
export async function consoleCredentialOf(db: Db, workspaceId: string, userId: string, now: Date): Promise<string> {
  const own = { workspaceId, userId, kind: 'console' as const };
  const lookup = db
    .selectFrom('credentials')
    .select('id')
    .where((where) => where.and(own))
    .where('revokedAt', 'is', null);
  const found = await lookup.executeTakeFirst();
  if (found) return found.id;
  await db
    .insertInto('credentials')
    .values({ ...own, name: CONSOLE_CLIENT, scopes: SCOPES, createdAt: now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return (await lookup.executeTakeFirstOrThrow()).id;
}

/** By its kind, since a client chooses its own name. */
export async function isConsoleCredential(db: Db, id: string): Promise<boolean> {
  const credential = await db.selectFrom('credentials').select('kind').where('id', '=', id).executeTakeFirst();
  return credential?.kind === 'console';
}
