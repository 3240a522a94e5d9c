import { Refusal } from '../refusal.js';
import { clipped } from '../text.js';

export const SHEET_LIMITS = {
  bytes: 2 * 1024 * 1024,
  unpackedBytes: 16 * 1024 * 1024,
  rows: 5000,
  columns: 100,
  sheets: 20,
};

export interface Cell {
  text: string;
  /** How a workbook stores it, if not as text. The text of a number is then a plain decimal. A `formula` has no result. */
  kind?: 'number' | 'date' | 'error' | 'formula';
  /** Where its hyperlink leads. */
  link?: string;
}

/** One sheet, with rows and columns where a spreadsheet shows them. */
export interface Grid {
  name: string | null;
  hidden?: boolean;
  rows: Cell[][];
}

export const columnLetters = (index: number): string =>
  (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

/** From indexes that start at 0. */
export const placeOf = (row: number, column: number): string => `Row ${row + 1}, column ${columnLetters(column)}`;

export const quoted = (text: string): string => JSON.stringify(text.length > 40 ? `${clipped(text, 40)}…` : text);

export const invalidSheet = (message: string) => new Refusal('invalid_sheet', message);
export const tooLarge = (message: string) => new Refusal('file_too_large', message);

export function checkExtent(row: number, column: number, sheet: string | null = null): void {
  const { rows, columns } = SHEET_LIMITS;
  if (row < rows && column < columns) return;
  const place = `${placeOf(row, column)}${sheet ? ` of the sheet ${quoted(sheet)}` : ''}`;
  throw tooLarge(
    `${place}: a sheet may reach to row ${rows} and column ${columnLetters(columns - 1)}. Delete what lies beyond, or split the file.`,
  );
}
