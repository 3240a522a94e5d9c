import { type Selectable, sql } from 'kysely';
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

const queuedFor = (db: Db, channelId: string) =>
  db.selectFrom('channelMessages').selectAll().where('channelId', '=', channelId).where('status', '=', 'queued');

/** The oldest message whose time has come. One that waits for another attempt holds up the later ones, to keep their order. */
export const nextDelivery = (db: Db, channelId: string, now: Date): Promise<Delivery | undefined> =>
  queuedFor(db, channelId)
    .orderBy(sql`case when attempts > 0 then '-infinity' else greatest(send_at, ${now}) end`)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();

/** Takes a message for one attempt, unless another worker just has. */
export async function claimDelivery(db: Db, { id, attempts }: Delivery, until: Date): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('channelMessages')
    .set({ attempts: attempts + 1, sendAt: until, dueAt: until })
    .where((where) => where.and({ id, attempts, status: 'queued' }))
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

export type DeliveryPatch = Partial<Pick<Delivery, 'status' | 'sendAt' | 'dueAt' | 'endedAt'>> &
  Pick<Delivery, 'reason'>;

export async function updateDelivery(db: Db, id: string, { reason, ...patch }: DeliveryPatch): Promise<void> {
  await db
    .updateTable('channelMessages')
    .set({ ...patch, reason: reason && JSON.stringify(reason) })
    .where('id', '=', id)
    .where('status', '=', 'queued')
    .execute();
}

/** Tells the sweep that nothing of this channel is overdue before then. */
export async function restUntil(db: Db, channelId: string, dueAt: Date): Promise<void> {
  await db
    .updateTable('channelMessages')
    .set({ dueAt })
    .where('channelId', '=', channelId)
    .where('dueAt', '<', dueAt)
    .execute();
}

/** The latest `each` of every channel, newest first, of those that speak only of the accounts `within`. */
export async function listDeliveries(
  db: Db,
  { channelIds, within, each, now }: { channelIds: string[]; within: string[] | null; each: number; now: Date },
): Promise<Delivery[]> {
  const { rows } = await sql<Delivery>`
    select latest.* from unnest(${channelIds}::uuid[]) as channel (id), lateral (
      select * from channel_messages
      where channel_id = channel.id and coalesce(account_ids <@ ${within}::uuid[], true)
        -- A reminder is left out until it is tried.
        and (attempts > 0 or (created_at = send_at and send_at <= ${now}))
      order by id desc limit ${each}) as latest`.execute(db);
  return rows;
}
