import type { Field, Header } from '../../../domain/launcher/columns.js';
import { type Cell, invalidSheet, placeOf, quoted } from '../../../domain/launcher/grid.js';

interface Table {
  delimiter: string;
  header: Header;
  rows: Cell[][];
  /** Each row as it was written. */
  lines: string[];
}

const PROSE: Field[] = ['primary_text', 'headline', 'description', 'ad_name', 'adset_name'];
/** No other column's value would pass in one of these. */
const UNMISTAKABLE: Field[] = ['drive_link', 'source_adset_id', 'source_ad_id', 'mode'];

/** A delimiter inside a text that has no quotation marks cuts it in two, and moves every cell after it. */
export function checkUncut(table: Table): void {
  for (const [row, cells] of table.rows.entries()) {
    if (row <= table.header.row || !cells.some(({ text }) => text)) continue;
    checkWidth(table, row, cells);
    checkProse(table, row, cells);
  }
}

/** An empty cell too many may be a delimiter that ends the line, or an empty last column that a cut has pushed out. */
function checkWidth({ delimiter, header, rows }: Table, row: number, cells: Cell[]): void {
  const width = rows[header.row]?.length ?? 0;
  if (cells.length <= width) return;
  const isSpare = cells.slice(width).every(({ text }) => !text);
  const last = header.columns.find(({ index }) => index === width - 1);
  if (isSpare && last && UNMISTAKABLE.includes(last.field)) return;
  const mark = JSON.stringify(delimiter);
  const remedy = `Put any text that holds ${mark} in quotation marks${isSpare ? `, or remove the ${mark} that ends the row` : ''}.`;
  throw invalidSheet(
    `${placeOf(row, width)}: the row has ${cells.length} cells, and the header has ${width}. ${remedy}`,
  );
}

/** A row that leaves out its empty last cells has room for a cut. Only the space that prose puts after a comma shows it. */
function checkProse({ delimiter, header, lines }: Table, row: number, cells: Cell[]): void {
  if (!',;'.includes(delimiter)) return;
  for (const { index, title } of header.columns.filter(({ field }) => PROSE.includes(field))) {
    const [text, next] = [cells[index]?.text, cells[index + 1]?.text];
    const whole = `${text}${delimiter} ${next}`;
    if (text && next && lines[row]?.includes(delimiter + whole))
      throw invalidSheet(
        `${placeOf(row, index)} (${title}): ${quoted(whole)} may be one text or two cells. Put one text in quotation marks, or remove the space between two cells.`,
      );
  }
}
