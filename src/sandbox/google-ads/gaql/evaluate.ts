import { groupBy } from '../../../domain/collections.js';
import { addDays, type Day } from '../../../domain/days.js';
import { latest } from '../account.js';
import { billableUnit } from '../constants.js';
import { addTo, type Delivery, deliveryOn, noDelivery, partOf } from '../delivery.js';
import type { Metric, Totals } from '../metrics.js';
import { RESOURCES } from '../resources.js';
import { DATE_SEGMENTS, SPLITS, type Split } from '../segments.js';
import type { Source } from '../sources.js';
import type { Lineage, View } from '../view.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, type Field, isResourceType, setValue, valueAt } from '../vocabulary/schema.js';
import { comparing, type Filter } from './filters.js';
import { isDateSegment, metricOf, type Plan, shortName, usedBy } from './plan.js';

export interface Row {
  resources: Lineage;
  segments?: Data;
  totals?: Totals;
}

/** One combination of the selected segments that divide a day. */
interface Slice {
  segments: Data;
  part(whole: Delivery): Delivery;
}

function read(row: Row, field: Field): unknown {
  if (field.owner === 'segments') return valueAt(row.segments, field.keys);
  if (field.owner !== 'metrics') return valueAt(row.resources[field.owner as ResourceType], field.keys);
  const value = row.totals && metricOf(field).of(row.totals);
  return value !== undefined && field.type === 'int64' ? String(value) : value;
}

const passing = (filters: Filter[]) => (row: Row) => filters.every(({ field, test }) => test(read(row, field)));

class Evaluation {
  private readonly derived = new Map<Data, Data>();
  private readonly owners: Set<string>;
  private readonly segments: Field[];
  private readonly segmenting: ResourceType[];
  private readonly unit: number;
  private readonly metrics: Metric[];
  private readonly splits: [string, Split][];
  private readonly days: { day: Day; key: string; segments: Data }[];

  constructor(
    private readonly plan: Plan,
    private readonly view: View,
  ) {
    this.owners = new Set([plan.from, ...usedBy(plan).map(({ owner }) => owner)]);
    this.segments = plan.select.filter(({ owner }) => owner === 'segments');
    this.unit = billableUnit(view.account.customer.currency);
    this.metrics = plan.select.filter(({ owner }) => owner === 'metrics').map(metricOf);
    // Always in the table's order, so that the order of a SELECT clause cannot move a rounding.
    this.splits = Object.entries(SPLITS).filter(([name]) => this.segments.some((field) => shortName(field) === name));
    this.segmenting = RESOURCES[plan.from].segmenting?.filter((type) => this.owners.has(type)) ?? [];
    const isReport = this.owners.has('metrics') || this.segments.length > 0 || RESOURCES[plan.from].isSparse;
    this.days = isReport ? this.daysAsked() : [];
  }

  rows(): Row[] {
    const { from, filters, includesDrafts } = this.plan;
    const isEarly = ({ field }: Filter) => isResourceType(field.owner) && !this.segmenting.includes(field.owner);
    return (RESOURCES[from].rows?.(this.view) ?? this.view.list(from))
      .map((data) => this.view.lineage(from, data))
      .filter(({ campaign }) => includesDrafts || campaign?.experimentType !== 'DRAFT')
      .map((lineage) => ({ resources: this.complete(lineage) }))
      .filter(passing(filters.filter(isEarly)))
      .flatMap(({ resources }) => this.report(resources))
      .filter(passing(filters.filter((filter) => !isEarly(filter) && !isDateSegment(filter.field))));
  }

  /** Only the resources that the query names, with their derived fields. */
  private complete(lineage: Lineage): Lineage {
    const resources: Lineage = {};
    for (const type of this.owners as Set<ResourceType>) {
      const data = lineage[type];
      if (!data) continue;
      const { derive } = RESOURCES[type];
      if (derive && !this.derived.has(data)) this.derived.set(data, { ...data, ...derive(this.view, data) });
      resources[type] = derive ? this.derived.get(data) : data;
    }
    return resources;
  }

  private daysAsked() {
    const { account, today } = this.view;
    const isAsked = passing(this.plan.filters.filter(({ field }) => isDateSegment(field)));
    const selected = this.segments.filter(isDateSegment).map(shortName);
    const days = [];
    for (let day = account.firstDay ?? today; day <= today; day = addDays(day, 1)) {
      const segments = Object.fromEntries(Object.entries(DATE_SEGMENTS).map(([name, of]) => [name, of(day)]));
      if (isAsked({ resources: {}, segments }))
        days.push({ day, segments, key: selected.map((name) => segments[name]).join() });
    }
    return days;
  }

  private lineageOf = ({ entity }: Source): Lineage => this.view.lineage(entity.type, latest(entity) ?? {});

  private report(resources: Lineage): Row[] {
    const { report, isSparse } = RESOURCES[this.plan.from];
    if (!report || (!isSparse && !this.owners.has('metrics') && this.segments.length + this.segmenting.length === 0))
      return [{ resources }];
    const sources = report.sources(this.view, resources[this.plan.from] ?? {});
    if (this.segmenting.length === 0) return this.measure(resources, sources);
    const groups = groupBy(sources, (source) =>
      this.segmenting.map((type) => this.lineageOf(source)[type]?.resourceName).join(),
    );
    return [...groups.values()].flatMap((group) => {
      const above = this.complete(this.lineageOf(group[0] as Source));
      return this.segmenting.every((type) => above[type]) ? this.measure({ ...above, ...resources }, group) : [];
    });
  }

  private slicesOf(source: Source): Slice[] {
    let slices: Slice[] = [{ segments: {}, part: source.part ?? ((whole) => whole) }];
    for (const [name, split] of this.splits) {
      const weights = split.weights(source.entity, this.lineageOf(source).campaign ?? {});
      slices = slices.flatMap((slice) =>
        Object.keys(weights).map((value, index) => {
          const part = partOf(Object.values(weights), index);
          return { segments: { ...slice.segments, [camel(name)]: value }, part: (whole) => part(slice.part(whole)) };
        }),
      );
    }
    return slices;
  }

  private measure(resources: Lineage, sources: Source[]): Row[] {
    const { account, today } = this.view;
    const { from } = this.plan;
    const { unit, metrics } = this;
    const carried = valueAt(resources[from], ['own', 'segments']) as Data | undefined;
    const channel = this.view.lineage(from, resources[from] ?? {}).campaign?.advertisingChannelType;
    const cells = new Map<string, Required<Row> & { lastDay?: Day }>();
    const cell = (key: string, segments: () => Data) =>
      cells.get(key) ??
      cells.set(key, { resources, segments: segments(), totals: { ...noDelivery(), unit, channel, days: 0 } }).get(key);
    // Unsegmented, a resource has its row even with nothing to report.
    if (this.segments.length === 0 && !RESOURCES[from].isSparse) cell('', () => ({}));

    const sliced = sources.map((source) => ({ source, slices: this.slicesOf(source) }));
    for (const { day, key, segments } of this.days) {
      for (const { source, slices } of sliced) {
        const delivery = source.on ? source.on(day) : deliveryOn(account, source.entity, day, today);
        if (!delivery) continue;
        for (const slice of slices) {
          const row = cell(key + Object.values(slice.segments).join(), () => ({
            ...segments,
            ...slice.segments,
            ...carried,
          }));
          if (!row) continue;
          addTo(row.totals, slice.part(delivery));
          if (row.lastDay !== day) row.totals.days++;
          row.lastDay = day;
        }
      }
    }
    const isShown = ({ totals }: Required<Row>) => metrics.length === 0 || metrics.some((metric) => metric.of(totals));
    return [...cells.values()].filter((row) => this.segments.length === 0 || isShown(row));
  }
}

function ordered(rows: Row[], orderBy: Plan['orderBy']): Row[] {
  const readers = orderBy.map(({ field }) => ({ field, comparable: comparing(field) }));
  const keyed = rows.map((row) => ({
    row,
    keys: readers.map(({ field, comparable }) => comparable(read(row, field))),
  }));
  keyed.sort((a, b) => {
    const at = a.keys.findIndex((key, index) => key !== b.keys[index]);
    if (at < 0) return 0;
    return (a.keys[at] ?? 0) < (b.keys[at] ?? 0) === orderBy[at]?.isDescending ? 1 : -1;
  });
  return keyed.map(({ row }) => row);
}

/** Every row, in order, before the limit. */
export function evaluate(plan: Plan, view: View): Row[] {
  const rows = new Evaluation(plan, view).rows();
  return plan.orderBy.length > 0 ? ordered(rows, plan.orderBy) : rows;
}

/** Writes rows as GoogleAdsRow. */
export function renderer({ from, select, omitsResourceNames }: Plan): (row: Row) => Data {
  const named = [from, ...select.map(({ owner }) => owner)]
    .filter(isResourceType)
    .map((type) => [type, 'resourceName']);
  if (select.some(({ name }) => name.startsWith('ad_group_ad.ad.'))) named.push(['ad_group_ad', 'ad', 'resourceName']);
  const names = [...new Map(named.map((path) => [path.join(), path])).values()].map(
    ([owner = '', ...keys]): Field => ({ name: owner, owner, keys, type: 'string', isList: false, isFixed: true }),
  );
  const columns = [...(omitsResourceNames ? [] : names), ...select].map((field) => ({
    field,
    keys: [camel(field.owner), ...field.keys],
  }));
  return (row) => {
    const result: Data = {};
    for (const { field, keys } of columns) setValue(result, keys, read(row, field));
    return result;
  };
}
