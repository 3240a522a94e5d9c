import { unique, unlessEmpty } from '../collections.js';
import { Refusal } from '../refusal.js';
import { clipped, firstLines, visibleText } from '../text.js';
import { readBudget, readCopy, readId, readLink, readMode, readName } from './cells.js';
import { type Column, type Field, findHeader, type Header, NO_HEADER, squashed } from './columns.js';
import { type Cell, columnLetters, type Grid, invalidSheet, placeOf, quoted } from './grid.js';
import type { LaunchMode, RequestedItem } from './request.js';

const FAULTS_SHOWN = 10;

export interface SheetOptions {
  currency: string;
  sheet?: string;
  /** For the rows that name none. */
  adSetId?: string;
  adId?: string;
  mode?: LaunchMode;
  /** Why an id cannot be trusted, if it cannot. */
  doubtId?(id: string): string | undefined;
}

export interface Sheet {
  name: string | null;
  headerRow: number;
  ignoredColumns: string[];
  mode: LaunchMode;
  items: RequestedItem[];
}

const tidied = (cell: Cell): Cell => ({
  ...cell,
  text: visibleText(cell.text.replace(/\r\n?/g, '\n')).normalize().trim(),
});
const hasContent = ({ text }: Cell) => text !== '';

/** Reads the one sheet that lists ads. Any cell that leaves doubt refuses the whole file. */
export function readSheet(grids: Grid[], options: SheetOptions): Sheet {
  const { name, header, rows } = chooseSheet(grids, options.sheet);
  const titles = rows[header.row] ?? [];
  checkHeader(header, options);

  const reader = new RowReader(header, titles, options);
  const isHeaderAgain = (cells: Cell[]) =>
    header.columns.every(({ index, title }) => squashed(cells[index]?.text ?? '') === squashed(title));
  const items = rows.flatMap((cells, row) =>
    row > header.row && !isHeaderAgain(cells) ? reader.read(cells, row) : [],
  );

  const { faults, mode } = reader;
  if (faults.length > 0) throw invalidSheet(firstLines(faults, FAULTS_SHOWN).join(' '));
  if (items.length === 0)
    throw invalidSheet(`No row follows the header in row ${header.row + 1}. Add one for each Drive link.`);
  if (!mode) throw invalidSheet('No row gives a mode. Fill in the mode column, or pass mode with the file.');
  const ignored = titles.filter((cell, at) => hasContent(cell) && !header.columns.some(({ index }) => index === at));
  return {
    name,
    headerRow: header.row + 1,
    ignoredColumns: ignored.map(({ text }) => clipped(text, 60)),
    mode,
    items,
  };
}

function chooseSheet(grids: Grid[], wanted: string | undefined) {
  const names = (some: Pick<Grid, 'name'>[]) => some.map(({ name }) => quoted(name ?? '')).join(', ');
  const isWanted = ({ name, hidden }: Grid) =>
    name === null || (wanted ? name.trim().toLowerCase() === wanted.trim().toLowerCase() : !hidden);
  if (wanted && !grids.some(isWanted))
    throw invalidSheet(`sheet: the workbook has no ${quoted(wanted)}. It has ${names(grids)}.`);

  const candidates = grids.filter(isWanted).flatMap((grid) => {
    const rows = grid.rows.map((cells) => cells.map(tidied));
    const header = findHeader(rows);
    return header ? [{ name: grid.name, header, rows }] : [];
  });
  const filled = candidates.filter(({ header, rows }) =>
    rows.slice(header.row + 1).some((cells) => cells.some(hasContent)),
  );
  if (filled.length > 1)
    throw invalidSheet(`The sheets ${names(filled)} each list Drive links. Pass sheet to say which one to import.`);
  const chosen = filled[0] ?? candidates[0];
  if (!chosen) throw invalidSheet(NO_HEADER);
  return chosen;
}

function checkHeader({ row, columns }: Header, { adSetId, adId, mode }: SheetOptions): void {
  for (const column of columns) {
    const first = columns.find(({ field, number }) => field === column.field && number === column.number) ?? column;
    if (first !== column)
      throw invalidSheet(
        `${placeOf(row, column.index)}: ${quoted(column.title)} means the same as ${quoted(first.title)} in column ${columnLetters(first.index)}. Remove one, or number it, as in "Headline 2".`,
      );
  }
  const missing = Object.entries({ source_adset_id: adSetId, source_ad_id: adId, mode })
    .filter(([name, given]) => !given && !columns.some(({ field }) => field === name))
    .map(([name]) => name);
  if (missing.length > 0)
    throw invalidSheet(
      `Row ${row + 1}: the header lacks ${missing.join(', ')}. Add each as a column, or pass it with the file.`,
    );
}

class RowReader {
  readonly faults: string[] = [];
  mode: LaunchMode | undefined;
  private readonly columns: Column[];

  constructor(
    header: Header,
    private readonly titles: Cell[],
    private readonly options: SheetOptions,
  ) {
    this.columns = header.columns.toSorted((a, b) => a.number - b.number);
    this.mode = options.mode;
  }

  read(cells: Cell[], row: number): RequestedItem[] {
    // Such a cell is often the rest of a text that a delimiter has cut. Left of the table it can only be a row's label.
    const start = this.titles.findIndex(hasContent);
    const stray = cells.findIndex((cell, at) => at > start && hasContent(cell) && !this.titles[at]?.text);
    if (stray >= 0)
      this.faults.push(
        `${placeOf(row, stray)}: ${quoted(cells[stray]?.text ?? '')} stands under no title. Give the column a title, or clear the cell.`,
      );
    if (!this.columns.some(({ index }) => cells[index]?.text)) return [];

    const all = <T>(field: Field, read: (cell: Cell, column: Column) => T): T[] =>
      this.columnsOf(field).flatMap((column) => {
        const cell = cells[column.index];
        return cell?.text ? this.attempt(row, column, () => read(withoutError(cell), column)) : [];
      });
    const texts = (field: Field) => unlessEmpty(unique(all(field, readCopy)));
    const [driveLink = ''] = all('drive_link', readLink);
    const id = (field: Field, fallback: string | undefined): string => {
      const [column] = this.columnsOf(field);
      if (column && driveLink && !fallback && !cells[column.index]?.text)
        this.fault(row, column, `it is empty. Fill it in, or pass ${field} with the file for the rows that name none.`);
      return all(field, (cell) => this.trusted(readId(cell)))[0] ?? fallback ?? '';
    };
    all('mode', (cell) => this.agreeOn(readMode(cell)));
    return [
      {
        row: row + 1,
        driveLink,
        source: { adSetId: id('source_adset_id', this.options.adSetId), adId: id('source_ad_id', this.options.adId) },
        overrides: {
          v: 1,
          primary_texts: texts('primary_text'),
          headlines: texts('headline'),
          descriptions: texts('description'),
          website_url: all('website_url', readLink)[0],
          display_link: all('display_link', readCopy)[0],
        },
        adName: all('ad_name', readName)[0],
        adSetName: all('adset_name', readName)[0],
        dailyBudget: all('daily_budget', (cell, { remark }) => readBudget(cell, this.options.currency, remark))[0],
      },
    ];
  }

  private columnsOf(field: Field): Column[] {
    return this.columns.filter((column) => column.field === field);
  }

  private trusted(id: string): string {
    const doubt = this.options.doubtId?.(id);
    if (doubt) throw invalidSheet(doubt);
    return id;
  }

  private agreeOn(mode: LaunchMode): void {
    this.mode ??= mode;
    if (mode !== this.mode)
      throw invalidSheet(`it says ${mode}, and the batch is ${this.mode}. Import each mode as a file of its own.`);
  }

  private attempt<T>(row: number, column: Column, read: () => T): T[] {
    try {
      return [read()];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.fault(row, column, error.message);
      return [];
    }
  }

  private fault(row: number, { index, title }: Column, cause: string): void {
    this.faults.push(`${placeOf(row, index)} (${title}): ${cause}`);
  }
}

function withoutError(cell: Cell): Cell {
  if (cell.kind === 'formula')
    throw invalidSheet('its formula was saved without a result. Open the file in a spreadsheet, and save it again.');
  if (cell.kind !== 'error' && !/^#(N\/A|NAME\?|(REF|VALUE|DIV\/0|NUM|NULL|ERROR|SPILL)!)$/.test(cell.text))
    return cell;
  throw invalidSheet(
    `it holds the error ${cell.text}. Repair the formula, or format a text that starts with +, - or = as text.`,
  );
}
