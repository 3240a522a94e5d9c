import { randomUUID } from 'node:crypto';
import { dayIn } from '../../domain/days.js';
import { type Clock, DAY, later, SECOND } from '../../domain/time.js';
import type { Journal } from '../journal.js';
import { type RecordEntry, Records } from '../sources/records.js';
import { type Demo, seededCustomer, seededOrder, seedOf } from './seed.js';
import { type Row, SHAPES, type StoreSettings } from './shapes.js';

export const TOKEN_SECONDS = 86_399;
const BUCKET_SECONDS = 20;
const SCOPES = ['read_orders', 'read_customers', 'read_products', 'read_reports'];

export type Listed = 'orders' | 'customers' | 'products';

/** One store, with Countersign's app installed on it. */
export class Store {
  readonly records: Records<typeof SHAPES>;
  readonly settings: StoreSettings;
  /** When each issued token expires. */
  readonly tokens = new Map<string, Date>();
  /** How many orders it has sent, so that a tester can tell an incremental sync from a whole one. */
  ordersServed = 0;
  private readonly sorted = new Map<string, { key: string; row: Row<Listed> }[]>();
  private sortedOn = '';
  private spent = { points: 0, at: 0 };

  constructor(
    readonly handle: string,
    readonly demo: Demo,
    readonly clock: Clock,
    journal: Journal<RecordEntry>,
  ) {
    this.records = new Records(SHAPES, seedOf(demo), clock, journal);
    this.settings = {
      timeZone: demo.timeZone,
      scopes: demo.isComplete ? [...SCOPES, 'read_all_orders'] : SCOPES,
      personalData: 'approved',
      restoreRate: 1000,
      mostCost: 1000,
      mostPerPage: 250,
      emptyPages: 0,
      installed: true,
    };
  }

  issueToken(): string {
    const token = `shpat_${randomUUID().replaceAll('-', '')}`;
    this.tokens.set(token, later(this.clock.now(), TOKEN_SECONDS * SECOND));
    return token;
  }

  accepts = (token: string): boolean =>
    token === 'sandbox' || Number(this.tokens.get(token)) > Number(this.clock.now());

  /** Takes the points if the bucket has them. */
  draw(points: number) {
    const { restoreRate } = this.settings;
    const maximumAvailable = Math.max(1000, restoreRate * BUCKET_SECONDS);
    const at = Number(this.clock.now());
    const owed = Math.min(
      maximumAvailable,
      Math.max(0, this.spent.points - ((at - this.spent.at) / SECOND) * restoreRate),
    );
    const isTaken = owed + points <= maximumAvailable;
    this.spent = { points: owed + (isTaken ? points : 0), at };
    return {
      isTaken,
      throttleStatus: {
        maximumAvailable,
        currentlyAvailable: Math.floor(maximumAvailable - this.spent.points),
        restoreRate,
      },
    };
  }

  /** Each row with the key that it is sorted by, which also serves as its cursor. */
  inOrder<Name extends Listed>(name: Name, sortKey: string): { key: string; row: Row<Name> }[] {
    const today = dayIn(this.demo.timeZone, this.clock.now());
    if (today !== this.sortedOn) this.sorted.clear();
    this.sortedOn = today;
    const keyOf = ({ id, updatedAt }: Row<Listed>) =>
      (sortKey === 'UPDATED_AT' ? updatedAt : '') + id.padStart(20, '0');
    const rows =
      this.sorted.get(name + sortKey) ??
      (this.records.all(name) as Row<Listed>[])
        .map((row) => ({ key: keyOf(row), row }))
        .sort((a, b) => (a.key < b.key ? -1 : 1));
    this.sorted.set(name + sortKey, rows);
    return rows as { key: string; row: Row<Name> }[];
  }

  /** A null input deletes. A change counts as made now, unless it says when. */
  change(name: keyof typeof SHAPES, id: string, input: object | null): void {
    this.sorted.clear();
    const touched = name !== 'sessions' && { updatedAt: this.clock.now().toISOString() };
    if (input) this.records.put(name, { ...touched, ...input, id });
    else this.records.delete(name, id);
  }

  /** Adds orders evenly over the days before now, and a customer for every second one. */
  grow(count: number, days: number): void {
    const now = this.clock.now();
    const firstId = 1_000_000 + this.records.all('orders').length;
    for (let index = 0; index < count; index++) {
      const order = seededOrder(
        this.demo,
        firstId + index,
        later(now, -Math.ceil(((count - index) / count) * days * DAY)),
        now,
      );
      this.change('orders', order.id, order);
      if (index % 2 === 0) this.change('customers', order.id, seededCustomer(this.demo, order));
    }
  }
}
