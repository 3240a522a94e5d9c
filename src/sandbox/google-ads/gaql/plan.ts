import { indexBy, unique } from '../../../domain/collections.js';
import { addDays, type Day } from '../../../domain/days.js';
import { failure, queryError } from '../errors.js';
import { METRICS, type Metric } from '../metrics.js';
import { RESOURCES } from '../resources.js';
import { CARRIED_SEGMENTS, DATE_SEGMENTS, SPLITS } from '../segments.js';
import type { View } from '../view.js';
import { RESOURCE_FIELDS, type ResourceType } from '../vocabulary/fields.js';
import { type Field, fieldsOf, isResourceType, isSortable, parseFields } from '../vocabulary/schema.js';
import { boundsOf, compileFilter, type Filter } from './filters.js';
import { parseQuery } from './parse.js';

const typed = (table: Record<string, { type: string }>) =>
  Object.entries(table)
    .map(([name, { type }]) => `${name}:${type}`)
    .join(' ');

/** Everything that a query can name. */
export const FIELDS = indexBy(
  [
    ...Object.keys(RESOURCE_FIELDS).filter(isResourceType).flatMap(fieldsOf),
    ...parseFields('metrics', typed(METRICS)),
    ...parseFields(
      'segments',
      `${Object.keys(DATE_SEGMENTS).join(':date ')}:date ${typed(SPLITS)} ${CARRIED_SEGMENTS}`,
    ),
  ],
  (field) => field.name,
);

/** A query that Google would accept. */
export interface Plan {
  from: ResourceType;
  select: Field[];
  filters: Filter[];
  orderBy: { field: Field; isDescending: boolean }[];
  limit?: number;
  omitsResourceNames: boolean;
  includesDrafts: boolean;
}

export const shortName = (field: Field): string => field.name.slice(field.owner.length + 1);
export const isDateSegment = (field: Field): boolean => field.type === 'date';
export const metricOf = (field: Field) => METRICS[shortName(field)] as Metric;
const quoted = (fields: Field[]) => unique(fields.map(({ name }) => `'${name}'`)).join(', ');

const MONTHS_OF_DAILY_DATA = 37;
const CHANGE_HISTORY = { days: 30, rows: 10_000 };

export function planQuery(text: string, view: View): Plan {
  const { from, select, where, orderBy, limit, parameters } = parseQuery(text);
  if (!isResourceType(from))
    throw queryError('BAD_RESOURCE_TYPE_IN_FROM_CLAUSE', `Error in FROM clause: invalid resource type '${from}'.`);
  const unknown = [...select, ...[...where, ...orderBy].map(({ field }) => field)].filter((name) => !FIELDS.has(name));
  if (unknown.length > 0)
    throw queryError('UNRECOGNIZED_FIELD', `Unrecognized field in the query: '${unique(unknown).join("', '")}'.`);

  const field = (name: string) => FIELDS.get(name) as Field;
  const plan: Plan = {
    from,
    select: unique(select).map(field),
    filters: where.map((condition) => compileFilter(field(condition.field), condition, view.today)),
    orderBy: orderBy.map((order) => ({ ...order, field: field(order.field) })),
    limit,
    omitsResourceNames: parameters.omit_unselected_resource_names === 'true',
    includesDrafts: parameters.include_drafts === 'true',
  };
  checkCompatibility(plan);
  checkReferences(plan);
  checkDates(plan, view.today);
  if (from === 'change_event') checkChangeHistory(plan, view.today);
  if (view.account.customer.isManager && usedBy(plan).some(({ owner }) => owner === 'metrics'))
    throw queryError(
      'REQUESTED_METRICS_FOR_MANAGER',
      'Metrics cannot be requested for a manager account. Issue separate requests against each client account under it.',
    );
  return plan;
}

export const usedBy = (plan: Plan): Field[] => [...plan.select, ...plan.filters.map(({ field }) => field)];

function refuseAny(fields: Field[], code: string, reason: string): void {
  if (fields.length > 0) throw queryError(code, `${reason}: ${quoted(fields)}.`);
}

function checkCompatibility(plan: Plan): void {
  const { attributed = [], segmenting = [], segments: carried = [], report } = RESOURCES[plan.from];
  const owners = [plan.from, ...attributed, ...segmenting, 'metrics', 'segments'];
  const isForeign = ({ owner }: Field) => !owners.includes(owner);
  const reason = `Incompatible with the resource '${plan.from}' in the FROM clause`;
  const used = usedBy(plan);
  refuseAny(plan.select.filter(isForeign), 'PROHIBITED_RESOURCE_TYPE_IN_SELECT_CLAUSE', reason);
  refuseAny(used.filter(isForeign), 'PROHIBITED_RESOURCE_TYPE_IN_WHERE_CLAUSE', reason);

  const metrics = used.filter(({ owner }) => owner === 'metrics');
  const segments = used.filter((field) => field.owner === 'segments' && !carried.includes(shortName(field)));
  const outside = (families: Metric['family'][] = []) =>
    metrics.filter((one) => !families.includes(metricOf(one).family));
  const isLeftOut = (field: Field) => !report || report.without?.includes(shortName(field));
  refuseAny(
    [...outside(report?.families), ...metrics.filter(isLeftOut)],
    'PROHIBITED_METRIC_IN_SELECT_OR_WHERE_CLAUSE',
    reason,
  );
  const isOfOthers = (field: Field) => !isDateSegment(field) && !SPLITS[shortName(field)];
  refuseAny(
    segments.filter((field) => isLeftOut(field) || isOfOthers(field)),
    'PROHIBITED_SEGMENT_IN_SELECT_OR_WHERE_CLAUSE',
    reason,
  );
  for (const segment of segments.filter((one) => !isDateSegment(one)))
    refuseAny(
      outside(SPLITS[shortName(segment)]?.families),
      'PROHIBITED_SEGMENT_WITH_METRIC_IN_SELECT_OR_WHERE_CLAUSE',
      `The segment '${segment.name}' cannot be selected with these metrics`,
    );
}

/** Whatever would divide the rows, or order them by something that they lack, must be selected. */
function checkReferences({ from, select, filters, orderBy }: Plan): void {
  const dividing: string[] = ['segments', ...(RESOURCES[from].segmenting ?? [])];
  const filtered = filters
    .map(({ field }) => field)
    .filter((field) => dividing.includes(field.owner) && !isDateSegment(field));
  const ordered = orderBy.map(({ field }) => field);
  const isAtHand = ({ owner }: Field) =>
    owner === from || (owner !== 'metrics' && !dividing.includes(owner) && select.some((one) => one.owner === owner));
  refuseAny(
    ordered.filter((field) => !isSortable(field)),
    'PROHIBITED_FIELD_IN_ORDER_BY_CLAUSE',
    'The following fields may not be used in ORDER BY clause',
  );
  refuseAny(
    [...filtered, ...ordered.filter((field) => !isAtHand(field))].filter((field) => !select.includes(field)),
    'EXPECTED_REFERENCED_FIELD_IN_SELECT_CLAUSE',
    'The following fields must be present in SELECT clause',
  );
}

function checkDates({ select, filters }: Plan, today: Day): void {
  const selected = select.filter(isDateSegment);
  const { least, most } = boundsOf(filters.filter(({ field }) => isDateSegment(field)));
  if (selected.length > 0 && (!least || !most))
    throw queryError(
      'EXPECTED_FILTERS_ON_DATE_RANGE',
      `Expects filters on ${quoted(selected)} to limit a finite date range.`,
    );
  const oldest = new Date(today);
  oldest.setUTCMonth(oldest.getUTCMonth() - MONTHS_OF_DAILY_DATA);
  if (least && new Date(least) < oldest && selected.some((field) => shortName(field) !== 'month'))
    throw failure(
      'dateRangeError.REQUESTED_DATE_GRANULARITY_NOT_SUPPORTED',
      'Daily and weekly data covers the last 37 months.',
    );
}

function checkChangeHistory({ filters, limit }: Plan, today: Day): void {
  const refuse = (code: string, message: string) => failure(`changeEventError.${code}`, message);
  const { least, most } = boundsOf(filters.filter(({ field }) => field.name === 'change_event.change_date_time'));
  if (!least || !most)
    throw refuse(
      'CHANGE_DATE_RANGE_INFINITE',
      'The change_event request must filter on a finite range of change_date_time.',
    );
  if (least > most)
    throw refuse('CHANGE_DATE_RANGE_NEGATIVE', 'The change_event request has a range that ends before it starts.');
  // Midnight thirty days ago is already more than thirty days old, which is why Google refuses LAST_30_DAYS here.
  if (least < addDays(today, 1 - CHANGE_HISTORY.days))
    throw refuse('START_DATE_TOO_OLD', 'The requested start date is too old. It cannot be older than 30 days.');
  if (limit === undefined)
    throw refuse('LIMIT_NOT_SPECIFIED', 'The change_event request must specify a LIMIT of at most 10k.');
  if (limit > CHANGE_HISTORY.rows)
    throw refuse('INVALID_LIMIT_CLAUSE', 'The LIMIT of a change_event request must be at most 10k.');
}
