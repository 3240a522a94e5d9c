import { sql } from 'kysely';
import type { Day } from '../../domain/days.js';
import { storable } from '../../domain/sources/storable.js';
import type { Db } from '../database.js';

/** One reading of one stream, from its first page to its last. */
export interface Pass {
  connectionId: string;
  stream: string;
  startedAt: Date;
  timeZone: string;
}

/** How one kind of record is kept. `write` and `prune` run in the transaction that moves the sync on. */
export interface RecordTable<Item> {
  /** Its `connection_id` must cascade from `sources`, so that deleting a source's data reaches it. */
  name: string;
  write(db: Db, pass: Pass, items: Item[]): Promise<void>;
  /** Deletes what the pass did not list, from that day on. Only for kinds that a stream names in `listedAll`. */
  prune?(db: Db, pass: Pass, from: Day | undefined): Promise<void>;
}

function toCell(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'bigint' ? String(value) : value;
}

/** Rows that all have the same keys, as a relation with the table's columns. */
export function relationOf(table: string, rows: object[]) {
  const columns = Object.keys(rows[0] ?? {}).map(
    (key) => [key, key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] as const,
  );
  const cells = rows.map((row) => {
    const converted: Record<string, unknown> = {};
    for (const [key, column] of columns) converted[column] = toCell((row as Record<string, unknown>)[key]);
    return converted;
  });
  return sql`json_populate_recordset(null::${sql.table(table)}, ${JSON.stringify(cells)}::json)`;
}

/** Of two with the same id, the later. */
export const latestOf = <Item extends { externalId: string }>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [item.externalId, item])).values(),
];

/** Into a table whose key is the connection and `external_id`, and whose columns are named as the rows' keys are. */
export async function upsert(db: Db, table: string, pass: Pass, rows: { externalId: string }[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).map((key) => sql.id(key));
  await sql`
    insert into ${sql.table(table)} (connection_id, seen_at, ${sql.join(columns)})
    select ${pass.connectionId}, ${pass.startedAt}, ${sql.join(columns)} from ${relationOf(table, latestOf(rows))}
    on conflict (connection_id, external_id) do update
    set seen_at = excluded.seen_at, ${sql.join(columns.map((column) => sql`${column} = excluded.${column}`))}`.execute(
    db,
  );
}

/** For records that are one row each. Without `toRow` they are stored as they are. Only a table with a `day` can be pruned from one. */
export const plainTable = <Item extends { externalId: string }>(
  name: string,
  toRow: (item: Item, pass: Pass) => { externalId: string } = (item) => item,
): RecordTable<Item> => ({
  name,
  write: (db, pass, items) =>
    upsert(
      db,
      name,
      pass,
      items.map((item) => toRow(item, pass)),
    ),
  async prune(db, { connectionId, startedAt }, from) {
    await sql`
      delete from ${sql.table(name)}
      where connection_id = ${connectionId} and seen_at < ${startedAt} ${from ? sql`and day >= ${from}` : sql``}`.execute(
      db,
    );
  },
});
