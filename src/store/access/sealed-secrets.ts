import { type Db, inTransaction } from '../database.js';

const SEALED_TABLES = ['connections', 'approvalHooks', 'channels'] as const;

/** Rewrites every sealed value at once, and names the key that processes must now hold. Returns how many. */
export const resealSecrets = (
  db: Db,
  sealingKeyId: string,
  reseal: (sealed: string, rowId: string) => string,
): Promise<number> =>
  inTransaction(db, async (transaction) => {
    let count = 0;
    for (const table of SEALED_TABLES) {
      for (const { id, sealedSecret } of await transaction
        .selectFrom(table)
        .select(['id', 'sealedSecret'])
        .forNoKeyUpdate()
        .execute()) {
        await transaction
          .updateTable(table)
          .set({ sealedSecret: reseal(sealedSecret, id) })
          .where('id', '=', id)
          .execute();
        count++;
      }
    }
    await transaction.updateTable('installation').set({ sealingKeyId }).execute();
    return count;
  });
