import { stringify } from 'csv-stringify/sync';
import type { HistoryLine } from './history.js';

const COLUMNS = [
  'at',
  'account',
  'accountId',
  'source',
  'person',
  'via',
  'approvedBy',
  'entityType',
  'entityId',
  'entityName',
  'change',
  'state',
  'actionId',
  'reason',
];

/** Where lists are written with semicolons, Excel ignores our quotes, and begins a cell after each of these. */
const FORMULA_WITHIN = /(?<=[;\t\r\n])(?="*[=+\-@])/g;

/** A cell that a spreadsheet would run as a formula gets an apostrophe in front. */
export const historyCsv = (lines: HistoryLine[], header = true): string =>
  stringify(lines, {
    header,
    columns: COLUMNS,
    escape_formulas: true,
    cast: { string: (text) => text.replace(FORMULA_WITHIN, "'") },
    record_delimiter: 'windows',
    quoted_match: /[\n\r;\t]/,
  });
