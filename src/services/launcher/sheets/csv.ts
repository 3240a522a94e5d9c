import { CsvError, parse } from 'csv-parse/sync';
import { findHeader, NO_HEADER } from '../../../domain/launcher/columns.js';
import {
  type Cell,
  checkExtent,
  type Grid,
  invalidSheet,
  placeOf,
  SHEET_LIMITS,
} from '../../../domain/launcher/grid.js';
import { checkUncut } from './cut-texts.js';

const DELIMITERS = [',', ';', '\t', '|'];
const NOT_UTF8 = /[\ufffd\0]/;

/** The rows up to any fault, since a wrong delimiter is found out by the header that it yields. */
function split(text: string, delimiter: string) {
  const rows: Cell[][] = [];
  const lines: string[] = [];
  // The package's types do not know that `raw` wraps each record.
  const keep = (given: unknown) => {
    const { record, raw } = given as { record: string[]; raw: string };
    checkExtent(rows.length, record.findLastIndex(Boolean));
    rows.push(record.slice(0, SHEET_LIMITS.columns).map((cell) => ({ text: cell })));
    lines.push(raw);
    return null;
  };
  let fault: unknown;
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      raw: true,
      on_record: keep,
    });
  } catch (error) {
    fault = error;
  }
  return { delimiter, rows, lines, fault, header: findHeader(rows) };
}

export function readCsv(bytes: Uint8Array): Grid {
  const whole = new TextDecoder().decode(bytes);
  // Excel hides this line, so it is no row.
  const [hint = '', named] = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i.exec(whole) ?? [];
  // Spreadsheets save rows that were once used as bare delimiters, sometimes a million of them.
  const all = whole.slice(hint.length).split('\n');
  const text = `${all.slice(0, all.findLastIndex((line) => /[^,;\s]/.test(line)) + 1).join('\n')}\n`;
  const tries = (named ? [named] : DELIMITERS).map((delimiter) => split(text, delimiter));
  const score = ({ header }: (typeof tries)[number]) => (header ? header.columns.length : 0);
  const { delimiter, rows, lines, fault, header } = tries.reduce((best, next) =>
    score(next) > score(best) ? next : best,
  );

  if (NOT_UTF8.test(text)) {
    const row = rows.findIndex((cells) => cells.some((cell) => NOT_UTF8.test(cell.text)));
    const place =
      row < 0 ? `Row ${rows.length + 1}` : placeOf(row, rows[row]?.findIndex((cell) => NOT_UTF8.test(cell.text)) ?? 0);
    throw invalidSheet(`${place}: the text is not UTF-8. Save the file as "CSV UTF-8" or as .xlsx.`);
  }
  if (fault instanceof CsvError)
    throw invalidSheet(
      `${placeOf(rows.length, Number(fault.index ?? 0))}: its quotation marks do not pair up. Put the whole text in quotation marks, and double those inside it.`,
    );
  if (fault) throw fault;
  if (!header) throw invalidSheet(NO_HEADER);
  checkUncut({ delimiter, rows, lines, header });
  return { name: null, rows };
}
