export type Measure =
  'spend' | 'revenue' | 'impressions' | 'clicks' | 'linkClicks' | 'conversions' | 'purchases' | 'leads';

/** One day's rows, a column at a time. Money is in micros. */
export interface DayColumns {
  /** Its distance from the first day that was read. */
  day: number;
  ids: string[];
  columns: Partial<Record<Measure, number[]>>;
}

/** Running totals of some entities' daily figures, so that the sum over any days is one subtraction. */
export class Series {
  private readonly totals = new Map<Measure | 'rows', Float64Array>();
  private readonly count: number;

  /** An entity is known by its place in `ids`. */
  constructor(
    ids: string[],
    readonly length: number,
    measures: Measure[],
    days: DayColumns[],
  ) {
    const count = ids.length;
    this.count = count;
    const placeOf = new Map(ids.map((id, place) => [id, place]));
    const placed = days.map((day) => ({
      offset: (day.day + 1) * count,
      places: day.ids.map((id) => placeOf.get(id) ?? -1),
      columns: day.columns,
    }));
    for (const measure of ['rows', ...measures] as const) {
      const totals = new Float64Array((length + 1) * count);
      for (const { offset, places, columns } of placed) {
        const column = measure === 'rows' ? undefined : columns[measure];
        for (let index = 0; index < places.length; index++) {
          const place = places[index] as number;
          if (place >= 0) totals[offset + place] = column ? (column[index] as number) : 1;
        }
      }
      for (let at = count; at < totals.length; at++)
        totals[at] = (totals[at] as number) + (totals[at - count] as number);
      this.totals.set(measure, totals);
    }
  }

  /** From `start` up to, and not including, `end`. */
  sum(measure: Measure | 'rows', place: number, start: number, end: number): number {
    const totals = this.totals.get(measure);
    if (!totals) throw new Error(`${measure} was not loaded`);
    if (end <= start) return 0;
    const total = (totals[end * this.count + place] as number) - (totals[start * this.count + place] as number);
    // Fractions of a conversion would leave a float's noise where the sum is zero.
    return Number.isInteger(total) ? total : Math.round(total * 1e6) / 1e6;
  }
}
