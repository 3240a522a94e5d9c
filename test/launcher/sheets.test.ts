import { stringify } from 'csv-stringify/sync';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readSheet, type SheetOptions } from '../../src/domain/launcher/sheet.js';
import { readFile } from '../../src/services/launcher/sheets/read-file.js';
import type { Json } from '../support/meta.js';

const [AD_SET, AD] = ['120210000000012345', '120210000000067891'];
const [FIRST, SECOND] = [
  'https://drive.google.com/file/d/first-file-id/view',
  'https://drive.google.com/file/d/second-file-id/view',
];
const HEADER = [
  'drive_link',
  'source_adset_id',
  'source_ad_id',
  'mode',
  'primary_text',
  'headline',
  'headline_2',
  'daily_budget',
];
const ROWS = [
  [FIRST, AD_SET, AD, 'duplicate_adset', 'Warm, light;\n"ready"', '', 'Café season', '1250.50'],
  [SECOND, AD_SET, AD, 'duplicate_adset', '', 'Boots', 'Hats', ''],
];
const source = { adSetId: AD_SET, adId: AD };
const ITEMS = [
  {
    driveLink: FIRST,
    source,
    overrides: { v: 1, primary_texts: ['Warm, light;\n"ready"'], headlines: ['Café season'] },
    dailyBudget: '1250500000',
  },
  { driveLink: SECOND, source, overrides: { v: 1, headlines: ['Boots', 'Hats'] } },
];

const read = async (file: string | Buffer, options: Partial<SheetOptions> = {}) =>
  readSheet((await readFile(Buffer.from(file))).grids, { currency: 'USD', ...options });
const itemsOf = async (...given: Parameters<typeof read>) =>
  (await read(...given)).items.map(({ row: _, ...item }) => item);

const csv = (rows: unknown[][] = [HEADER, ...ROWS], options = {}) => stringify(rows, options);
const withCell = (column: string, value: unknown): Json[][] => [
  HEADER,
  HEADER.map((name, at) => (name === column ? value : ROWS[0]?.[at])),
  ROWS[1] ?? [],
];

const workbook = (sheets: Record<string, Json[][]>): Promise<Buffer> =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

/** For what the fixture library cannot write. */
async function edited(rows: Json[][], edits: Record<string, (xml: string) => string>): Promise<Buffer> {
  const parts = unzipSync(await workbook({ Ads: rows }));
  for (const [path, edit] of Object.entries(edits))
    parts[path] = strToU8(edit(strFromU8(parts[path] ?? new Uint8Array())));
  return Buffer.from(zipSync(parts));
}
const SHEET = 'xl/worksheets/sheet1.xml';
const cellAs = (address: string, xml: string) => ({
  [SHEET]: (sheet: string) => sheet.replace(new RegExp(`<c r="${address}".*?</c>`), `<c r="${address}" ${xml}</c>`),
});
const appended = (xml: string) => (sheet: string) => sheet.replace('</sheetData>', `</sheetData>${xml}`);

describe('gives what a clean sheet gives', () => {
  test.for(
    Object.entries({
      'a clean CSV': csv(),
      'semicolons and a decimal comma': csv(withCell('daily_budget', '1.250,50'), { delimiter: ';' }),
      tabs: csv(undefined, { delimiter: '\t' }),
      'a byte-order mark and CRLF': `\ufeff${csv().replaceAll('\n', '\r\n')}`,
      'a sep= line': `sep=|\r\n${csv(undefined, { delimiter: '|' })}`,
      'a title with other delimiters': `Autumn, winter, spring, and more\n\n${csv(undefined, { delimiter: ';' })}`,
      'empty rows and columns':
        csv([HEADER, [], ...ROWS].map((row) => ['', ...row.slice(0, 2), '', ...row.slice(2), ''])) +
        ',,,\n'.repeat(9000),
      'titles as people write them': csv([
        [
          'Drive Link',
          'SOURCE AD SET ID',
          'Ad ID',
          ' Mode ',
          'Primary text (optional)',
          'Headline 1',
          'Headline #2',
          'Daily budget (USD)',
        ],
        ...ROWS,
      ]),
      'a repeated header': csv([HEADER, ROWS[0] ?? [], HEADER, ROWS[1] ?? []]),
      'an id guarded by a formula': csv(withCell('source_ad_id', `="${AD}"`)),
      'a currency sign': csv(withCell('daily_budget', '$1,250.50')),
      'a mode in words': csv(withCell('mode', 'Duplicate ad set')),
    }),
  )('%s', async ([, file]) => expect(await itemsOf(file)).toEqual(ITEMS));

  test('a workbook with other sheets, a title and a numeric budget', async () => {
    const file = await workbook({
      Notes: [['Read me']],
      Ads: [['Autumn'], [], ...withCell('daily_budget', 1250.5)],
      Template: [HEADER],
    });
    expect(await itemsOf(file)).toEqual(ITEMS);
    expect(await read(file)).toMatchObject({ name: 'Ads', headerRow: 3, items: [{ row: 4 }, { row: 5 }] });
  });

  test('hyperlinks, as a relationship or as a formula', async () => {
    const rows = withCell('drive_link', 'hero.png');
    const linked = await edited(rows, {
      [SHEET]: appended('<hyperlinks><hyperlink ref="A2" r:id="link"/><hyperlink ref="A3" r:id="link"/></hyperlinks>'),
      'xl/worksheets/_rels/sheet1.xml.rels': () =>
        `<Relationships><Relationship Id="link" Target="${FIRST}"/></Relationships>`,
    });
    expect(await itemsOf(linked)).toEqual(ITEMS);
    expect(
      await itemsOf(await edited(rows, cellAs('A2', `t="str"><f>HYPERLINK("${FIRST}","Hero")</f><v>Hero</v>`))),
    ).toEqual(ITEMS);
  });

  test('cells that are merged downwards', async () => {
    const rows = [HEADER, ROWS[0] ?? [], (ROWS[1] ?? []).with(1, '')];
    expect(
      await itemsOf(await edited(rows, { [SHEET]: appended('<mergeCells><mergeCell ref="B2:B3"/></mergeCells>') })),
    ).toEqual(ITEMS);
  });
});

test('the request gives the sources and the mode where the sheet does not, and unknown columns are named', async () => {
  expect(await read(`Drive link,Primay text\n${FIRST},Hello`, { ...source, mode: 'add_to_adset' })).toMatchObject({
    mode: 'add_to_adset',
    ignoredColumns: ['Primay text'],
    items: [{ source, driveLink: FIRST }],
  });
  await expect(read(`drive_link\n${FIRST}`, source)).rejects.toThrow('Row 1: the header lacks mode.');
});

describe('a comma that may lie inside a text', () => {
  const everyRow = (header: string, write: (link: string) => string) =>
    itemsOf([header, write(FIRST), write(SECOND)].join('\n'), { ...source, mode: 'add_to_adset' });

  test.for([
    ['pushes out a filled cell', 'Warm, light,Boots', /Row 2, column D: the row has 4 cells, and the header has 3/],
    ['pushes out an empty cell', 'Only 1,250 left,', /Row 2, column D: the row has 4 cells.*holds "," in quotation/],
    ['fills a cell that was left out', 'Warm, light', /Row 2, column B.*"Warm, light" may be one text or two cells/],
  ] as const)('is refused when in every row it %s', ([, rest, cause]) =>
    expect(everyRow('drive_link,primary_text,headline', (link) => `${link},${rest}`)).rejects.toThrow(cause),
  );

  test.for<[string, string, (link: string) => string]>([
    ['a space after every comma', 'drive_link, primary_text, headline', (link) => `${link}, Warm, Boots`],
    ['a space before quotation marks', 'drive_link,primary_text,headline', (link) => `${link},"Warm", "Boots"`],
    ['a comma after the link that ends each row', 'primary_text,headline,drive_link', (link) => `Warm,Boots,${link},`],
  ])('is not seen in %s', async ([, header, write]) => {
    const overrides = { primary_texts: ['Warm'], headlines: ['Boots'] };
    expect(await everyRow(header, write)).toMatchObject([FIRST, SECOND].map((driveLink) => ({ driveLink, overrides })));
  });
});

describe('refuses, naming the place and the cause', () => {
  test.for<[string, string, RegExp]>([
    ['source_ad_id', '1.2021E+17', /Row 2, column C \(source_ad_id\).*rounds an id/],
    ['source_ad_id', '1,2021E+17', /Row 2, column C.*rounds an id/],
    ['source_ad_id', '120,210,000,000,068,000', /Row 2, column C.*rounds an id/],
    ['source_adset_id', '', /Row 2, column B.*is empty/],
    ['daily_budget', '1.250', /Row 2, column H.*may mean 1.25 or 1250/],
    ['daily_budget', '1,250', /Row 2, column H.*may mean 1250 or 1.25/],
    ['daily_budget', '25 €', /Row 2, column H.*account is in USD/],
    ['daily_budget', '-25', /Row 2, column H.*not an amount/],
    ['daily_budget', '25k', /Row 2, column H.*not an amount/],
    ['daily_budget', '25.5555', /Row 2, column H.*decimals/],
    ['headline', '#NAME?', /Row 2, column F.*error #NAME/],
    ['mode', 'add_to_adset', /Row 3, column D.*each mode as a file/],
  ])('%s as "%s"', ([column, value, cause]) => expect(read(csv(withCell(column, value)))).rejects.toThrow(cause));

  test.for<[string, string | Buffer, RegExp]>([
    ['Windows-1252', Buffer.from(csv(), 'latin1'), /Row 2, column G: the text is not UTF-8/],
    ['UTF-16', Buffer.from(`\ufeff${csv()}`, 'utf16le'), /Row 1, column A: the text is not UTF-8/],
    ['a comma outside quotes', csv().replace('Boots', 'Boots, cheap'), /Row 3, column I: the row has 9 cells/],
    ['an open quote', csv().replace('Boots', '"Boots'), /Row 3, column F: its quotation marks/],
    ['a column twice', csv().replace('headline_2', 'Headline'), /Row 1, column G.*same as "headline" in column F/],
    ['a text under no title', csv().replace('headline_2', ''), /Row 2, column G.*under no title/],
    ['no header', csv(ROWS), /names a drive_link column/],
    ['no rows', csv([HEADER]), /No row follows/],
    ['nothing', '', /is empty/],
    ['an .xls file', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as .xlsx/],
    ['too many rows', csv() + `${FIRST}\n`.repeat(5000), /Row 5001.*may reach to row 5000/],
    ['too many bytes', Buffer.alloc(2 ** 21 + 1, 'a'), /over 2 MB/],
  ])('%s', ([, file, cause]) => expect(read(file)).rejects.toThrow(cause));

  test("a workbook's numeric id past 15 digits, though a shorter one is exact", async () => {
    const withId = (digits: string) => edited([HEADER, ...ROWS], cellAs('C2', `><v>${digits}</v>`));
    for (const digits of [AD, '1.20210000000068E+17'])
      await expect(read(await withId(digits))).rejects.toThrow(/Row 2, column C.*rounds an id/);
    expect((await itemsOf(await withId('602100000678912')))[0]?.source.adId).toBe('602100000678912');
  });

  test("a workbook's error, and a text that it turned into a number", async () => {
    await expect(read(await edited([HEADER, ...ROWS], cellAs('F3', 't="e"><v>#REF!</v>')))).rejects.toThrow(
      /Row 3, column F.*#REF!/,
    );
    await expect(read(await workbook({ Ads: withCell('headline', 0.2) }))).rejects.toThrow(
      /Row 2, column F.*saved as a number/,
    );
  });

  test('a formula without a result, though one that gave no text is an empty cell', async () => {
    const withHeadline = (xml: string) => edited([HEADER, ...ROWS], cellAs('F3', xml));
    for (const value of ['', '<v></v>'])
      await expect(read(await withHeadline(`><f>G2</f>${value}`))).rejects.toThrow(/Row 3, column F.*without a result/);
    const [, second] = await itemsOf(await withHeadline('t="str"><f>F2</f><v></v>'));
    expect(second?.overrides).toMatchObject({ headlines: ['Hats'] });
    expect(await itemsOf(await edited([HEADER, ...ROWS], cellAs('H2', '><f>2501/2</f><v>1250.5</v>')))).toEqual(ITEMS);
  });

  test('an address whose hyperlink leads to another page', async () => {
    const link = 'https://www.example.com/summer/?ref=sheet';
    const shownAs = async (text: string) =>
      itemsOf(
        await edited(
          [
            ['drive_link', 'website_url'],
            [FIRST, text],
          ],
          cellAs('B2', `t="str"><f>HYPERLINK("${link}","${text}")</f><v>${text}</v>`),
        ),
        { ...source, mode: 'add_to_adset' },
      );
    await expect(shownAs('example.com/autumn')).rejects.toThrow(/Row 2, column B.*hyperlink leads to/);
    for (const text of ['example.com/summer', 'Summer page'])
      expect(await shownAs(text)).toMatchObject([{ overrides: { website_url: link } }]);
  });

  test('a budget whose title names another unit or period', async () => {
    for (const remark of ['cents', 'USD per month'])
      await expect(read(csv().replace('daily_budget', `Daily budget (${remark})`))).rejects.toThrow(
        /Row 2, column H.*its title says/,
      );
  });

  test('two sheets of ads, until one is named', async () => {
    const file = await workbook({ Spring: [HEADER, ROWS[1] ?? []], Autumn: [HEADER, ...ROWS] });
    await expect(read(file)).rejects.toThrow('"Spring", "Autumn" each list');
    await expect(read(file, { sheet: 'Winter' })).rejects.toThrow('has no "Winter"');
    expect(await itemsOf(file, { sheet: 'autumn' })).toEqual(ITEMS);
  });

  test('a workbook that is cut short, unpacks too large or has a far cell', async () => {
    const rows = [HEADER, ...ROWS];
    await expect(read((await workbook({ Ads: rows })).subarray(0, 900))).rejects.toThrow('damaged');
    await expect(read(await edited(rows, { [SHEET]: appended(' '.repeat(2 ** 24)) }))).rejects.toThrow(
      'unpacks to over 16 MB',
    );
    const far = (sheet: string) =>
      sheet.replace('</sheetData>', '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>');
    await expect(read(await edited(rows, { [SHEET]: far }))).rejects.toThrow(
      'Row 1048576, column XFD of the sheet "Ads"',
    );
  });
});
