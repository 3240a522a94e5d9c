import type { z } from 'zod';
import { addDays, type Day, dayIn, daysBetween } from '../../domain/days.js';
import type { Clock } from '../../domain/time.js';
import type { Journal } from '../journal.js';

export type Shapes = Record<string, z.ZodType<{ id: string }>>;
export type Seeded<S extends Shapes> = { [Name in keyof S]?: z.input<S[Name]>[] };

export interface Seed<S extends Shapes> {
  timeZone: string;
  daysOfHistory: number;
  /** What happens on one day. `offset` counts from the day of the first request, so history is the same on every run. */
  day(day: Day, offset: number): Seeded<S>;
}

/** The first entry holds the day from which the seed is dated. In the others, a null row deletes it. */
export type RecordEntry = { seededOn: Day } | { collection: string; id: string; row: { id: string } | null };

/** A simulated source's data: a seed that grows by a day each day, and a tester's changes. Built at the first request. */
export class Records<S extends Shapes> {
  private readonly collections = new Map<keyof S, Map<string, { id: string }>>();
  private seeded?: { on: Day; next: number };

  constructor(
    readonly shapes: S,
    private readonly seed: Seed<S>,
    private readonly clock: Clock,
    private readonly journal: Journal<RecordEntry>,
  ) {}

  all<Name extends keyof S>(name: Name): z.output<S[Name]>[] {
    return [...this.rows(name).values()] as z.output<S[Name]>[];
  }

  get<Name extends keyof S>(name: Name, id: string): z.output<S[Name]> | undefined {
    return this.rows(name).get(id) as z.output<S[Name]> | undefined;
  }

  /** Adds a row, or changes the given fields of one. */
  put<Name extends keyof S & string>(collection: Name, input: { id: string }): z.output<S[Name]> {
    const row = this.parse(collection, { ...this.get(collection, input.id), ...input });
    this.record({ collection, id: row.id, row });
    return row as z.output<S[Name]>;
  }

  delete(collection: string, id: string): void {
    this.catchUp();
    this.record({ collection, id, row: null });
  }

  /** Call before serving a request. */
  catchUp(): void {
    const today = dayIn(this.seed.timeZone, this.clock.now());
    const entries = this.seeded ? [] : this.journal.read();
    if (!this.seeded) {
      const first = entries.find((entry) => 'seededOn' in entry);
      if (!first) this.journal.append({ seededOn: today });
      this.seeded = { on: first?.seededOn ?? today, next: -this.seed.daysOfHistory };
    }
    for (const { seeded } = this; seeded.next <= daysBetween(seeded.on, today); seeded.next++)
      for (const [name, inputs = []] of Object.entries(this.seed.day(addDays(seeded.on, seeded.next), seeded.next)))
        for (const row of inputs.map((input: unknown) => this.parse(name, input))) this.rows(name).set(row.id, row);
    for (const entry of entries) this.apply(entry);
  }

  private parse = (name: keyof S, input: unknown) => (this.shapes[name] as Shapes[string]).parse(input);

  private rows(name: keyof S): Map<string, { id: string }> {
    const rows = this.collections.get(name) ?? new Map();
    this.collections.set(name, rows);
    return rows;
  }

  private record(entry: RecordEntry): void {
    this.apply(entry);
    this.journal.append(entry);
  }

  private apply(entry: RecordEntry): void {
    if ('seededOn' in entry) return;
    if (entry.row) this.rows(entry.collection).set(entry.id, entry.row);
    else this.rows(entry.collection).delete(entry.id);
  }
}
