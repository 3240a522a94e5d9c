const cellOf = (value: unknown) => (value instanceof Date ? value.toISOString() : String(value ?? '-'));

export function printTable(rows: Record<string, unknown>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const lines = [columns, ...rows.map((row) => columns.map((name) => cellOf(row[name])))];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index]?.length ?? 0)));
  const padded = lines.map((line) => line.map((text, index) => text.padEnd(widths[index] ?? 0)).join('  '));
  console.log(rows.length > 0 ? padded.map((line) => line.trimEnd()).join('\n') : 'None.');
}
