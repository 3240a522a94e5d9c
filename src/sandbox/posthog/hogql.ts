import { groupBy } from '../../domain/collections.js';
import { dayIn, startOfDay } from '../../domain/days.js';
import { Rejection } from '../sources/simulator.js';

/** `count` identical events, by one person. */
export interface EventRow {
  event: string;
  timestamp: string;
  person_id: string;
  count: number;
}

type Value = string | number;

const STATEMENT =
  /^SELECT (?<select>.+?) FROM events(?: WHERE (?<where>.+?))?(?: GROUP BY (?<group>.+?))?(?: ORDER BY (?<order>.+?))?(?: LIMIT (?<limit>\d+))?(?<offset> OFFSET \d+)?$/i;
const CONDITION = /^(timestamp|event) (>=|<=|>|<|=) (?:toDateTime\((.+)\)|(.+))$/;
const LIMITS = { unasked: 100, most: 50_000 };

const people = (rows: EventRow[]) => new Set(rows.map((row) => row.person_id)).size;
const AGGREGATES = new Map<string, (rows: EventRow[]) => number>([
  ['count()', (rows) => rows.reduce((total, { count }) => total + count, 0)],
  ['count(DISTINCT person_id)', people],
  ['uniq(person_id)', people],
]);

const unsupported = (part: string) => new Rejection(400, 'hogql_syntax_error', `Unable to resolve: ${part}`);
const compare = (a: Value, b: Value) => Number(a > b) - Number(a < b);
const listOf = (text: string | undefined, separator: RegExp = /, ?/) => text?.split(separator) ?? [];

function conditionOf(text: string, values: Record<string, unknown>, timeZone: string): (row: EventRow) => boolean {
  const [, field, operator = '', time, plain] = CONDITION.exec(text) ?? [];
  const [, placeholder, literal] = /^(?:\{(\w+)\}|'([^']*)')$/.exec(time ?? plain ?? '') ?? [];
  const given = placeholder ? values[placeholder] : literal;
  if (typeof given !== 'string') throw unsupported(text);
  const holds = (order: number) => operator.includes(['<', '=', '>'][order + 1] ?? '');
  if (field === 'event') return (row) => holds(compare(row.event, given));
  // A time without an offset is in the project's zone.
  const [, day] = /^(\d{4}-\d\d-\d\d)(?: 00:00:00)?$/.exec(given) ?? [];
  if (!day) throw unsupported(text);
  const bound = startOfDay(timeZone, day).getTime();
  return (row) => holds(compare(Date.parse(row.timestamp), bound));
}

/** Counts of events and of people, by day and by event: the part of HogQL that is simulated. */
export function runHogQl(text: string, values: Record<string, unknown>, events: EventRow[], timeZone: string) {
  const parts = STATEMENT.exec(text.trim().replace(/\s+/g, ' '))?.groups;
  if (!parts) throw unsupported(text);
  if (parts.offset)
    throw new Rejection(400, 'invalid_input', 'OFFSET is not supported with a personal API key. Page by timestamp.');
  const keys = new Map<string, (row: EventRow) => string>([
    ['event', (row) => row.event],
    ['toDate(timestamp)', (row) => dayIn(timeZone, new Date(row.timestamp))],
  ]);
  const columns = listOf(parts.select).map((item) => {
    const [expression = '', name = expression] = item.split(/ AS /i);
    const column = { name, expression, key: keys.get(expression), aggregate: AGGREGATES.get(expression) };
    const isGrouped = listOf(parts.group).some((one) => one === name || one === expression);
    if (!column.aggregate && !(column.key && isGrouped)) throw unsupported(item);
    return column;
  });
  const conditions = listOf(parts.where, / AND /i).map((one) => conditionOf(one, values, timeZone));
  const groups = groupBy(
    events.filter((row) => conditions.every((holds) => holds(row))),
    (row) => JSON.stringify(columns.map(({ key }) => key?.(row))),
  );
  const rows = (parts.group ? [...groups.values()] : [[...groups.values()].flat()]).map((group) =>
    columns.map(({ key, aggregate }): Value => aggregate?.(group) ?? key?.(group[0] as EventRow) ?? ''),
  );
  for (const item of listOf(parts.order).reverse()) {
    const index = columns.findIndex(({ name }) => name === item.replace(/ (ASC|DESC)$/i, ''));
    if (index < 0) throw unsupported(item);
    rows.sort((a, b) => compare(a[index] ?? '', b[index] ?? '') * (/ DESC$/i.test(item) ? -1 : 1));
  }
  const limit = Math.min(Number(parts.limit ?? LIMITS.unasked), LIMITS.most);
  return { columns: columns.map(({ name }) => name), rows, limit };
}
