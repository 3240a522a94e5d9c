import type { Selectable } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type Delivery = Selectable<Tables['channelMessages']>;
export type NewDelivery = Omit<Delivery, 'id' | 'attempts'> & { attempts?: number };

/** Leaves out those whose key their channel already has. */
export async function insertDeliveries(db: Db, deliveries: NewDelivery[]): Promise<void> {
  if (deliveries.length === 0) return;
  await db
    .insertInto('channelMessages')
    .values(
      deliveries.map((one) => ({
        ...one,
        message: JSON.stringify(one.message),
        reason: one.reason && JSON.stringify(one.reason),
      })),
    )
    .onConflict((conflict) => conflict.columns(['channelId', 'key']).doNothing())
    .execute();
}

export const findDelivery = (db: Db, channelId: string, key: string): Promise<Delivery | undefined> =>
  db
    .selectFrom('channelMessages')
    .selectAll()
    .where((where) => where.and({ channelId, key }))
    .executeTakeFirst();
