import { unique } from '../domain/collections.js';

type Data = Record<string, unknown>;

const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null && !Array.isArray(value);
const isTable = (value: unknown): value is Data[] => Array.isArray(value) && value.length > 0 && value.every(isData);
const isEmpty = (value: unknown) =>
  value === undefined || value === null || (Array.isArray(value) && value.length === 0);

/** Names and ad copy come from strangers: they must not become a link, an image, a tag, a cell or a line. */
export const escapeMarkdown = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>|~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w+;)/gu, '\\$&');

/** Most keys are our own, but those of a stored document are whatever its author wrote. */
const label = (key: string) => (/^[a-z\d]+$/i.test(key) ? key : escapeMarkdown(key));

const entriesOf = (data: Data) => Object.entries(data).filter(([, value]) => !isEmpty(value));

function inline(value: unknown): string {
  if (isEmpty(value)) return '';
  if (Array.isArray(value)) return value.map(inline).join(value.some(isData) ? '; ' : ', ');
  if (!isData(value)) return escapeMarkdown(String(value));
  return entriesOf(value)
    .map(([key, item]) => `${label(key)}: ${typeof item === 'object' ? `(${inline(item)})` : inline(item)}`)
    .join(', ');
}

/** Fewer rows than this read best as they are. */
const LONG_TABLE = 12;

function table(rows: Data[]): string {
  const keys = unique(rows.flatMap((row) => entriesOf(row).map(([key]) => key)));
  const columns = keys.map(label);
  const cells = rows.map((row) => keys.map((key) => inline(row[key])));
  return rows.length < LONG_TABLE ? grid(columns, cells) : shortGrid(columns, cells);
}

const line = (cells: string[]) => `|${cells.join('|')}|`;
const grid = (columns: string[], cells: string[][]) => [columns, columns.map(() => '-'), ...cells].map(line).join('\n');

/** Says once what a long table would repeat: a column with one value, and an account that heads a run of rows. */
function shortGrid(columns: string[], cells: string[][]): string {
  const [first = []] = cells;
  const isConstant = columns.map((_, column) => cells.every((row) => row[column] === first[column]));
  if (isConstant.every(Boolean)) return grid(columns, cells);
  const varying = (row: string[]) => row.filter((_, column) => !isConstant[column]);
  const shared = columns.flatMap((key, column) => (isConstant[column] ? `${key}: ${first[column]}` : []));
  const repeats = (index: number) => columns[0] === 'accountId' && cells[index - 1]?.[0] === cells[index]?.[0];
  const rows = cells.map((row, index) => varying(repeats(index) ? row.with(0, 'same') : row));
  return (shared.length > 0 ? `In every row: ${shared.join(', ')}\n\n` : '') + grid(varying(columns), rows);
}

/** An indented block has no end mark for its content to forge. */
const verbatim = (text: string) =>
  `    ${text
    .trimEnd()
    .split(/\r\n?|\n/)
    .join('\n    ')}`;

/** The same data as the result, for a reader: plain values as a list, lists of objects as tables. */
export function toMarkdown(data: Data, depth = 2): string {
  const facts: string[] = [];
  const sections: string[] = [];
  for (const [key, value] of entriesOf(data)) {
    const heading = `${'#'.repeat(depth)} ${label(key)}\n\n`;
    if (isTable(value)) sections.push(heading + table(value));
    else if (key === 'csv') sections.push(heading + verbatim(String(value)));
    else if (isData(value) && Object.values(value).some(isTable)) sections.push(heading + toMarkdown(value, depth + 1));
    else facts.push(`- ${label(key)}: ${inline(value)}`);
  }
  return [facts.join('\n'), ...sections].filter(Boolean).join('\n\n') || 'Nothing to show.';
}
