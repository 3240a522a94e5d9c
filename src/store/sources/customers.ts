import { sql } from 'kysely';
import type { Customer } from '../../domain/sources/commerce.js';
import type { Deleted } from '../../domain/sources/records.js';
import { plainTable, type RecordTable } from './table.js';

const kept = plainTable<Customer>('source_customers');

/** Someone who is deleted at the source goes with the next sync, without waiting for a full listing. */
export const customersTable: RecordTable<Customer | Deleted> = {
  ...kept,
  async write(db, pass, items) {
    const customers = items.flatMap((item) => ('deleted' in item ? [] : item));
    const gone = items.flatMap((item) => ('deleted' in item ? item.externalId : []));
    if (customers.length > 0) await kept.write(db, pass, customers);
    if (gone.length > 0)
      await sql`delete from source_customers where connection_id = ${pass.connectionId} and external_id = any(${gone})`.execute(
        db,
      );
  },
};
