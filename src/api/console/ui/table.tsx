import type { ComponentChildren } from 'preact';

export interface Column<Row> {
  label: string;
  cell(row: Row): ComponentChildren;
  /** `controls` holds buttons, and shows no heading. */
  kind?: 'numeric' | 'controls';
}

interface TableProps<Row> {
  /** For a screen reader. */
  label: string;
  rows: readonly Row[];
  /** The first names the row. False leaves a column out. */
  columns: (Column<Row> | false)[];
  /** Shown in place of a table with no rows. */
  empty?: ComponentChildren;
}

/** On a phone each row becomes a block, with its cells labelled. */
export function Table<Row>({ label, rows, columns: given, empty }: TableProps<Row>) {
  if (rows.length === 0) return <>{empty}</>;
  const columns = given.filter((column) => column !== false);
  return (
    <div class="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ label, kind }) => (
              <th key={label} scope="col" class={kind}>
                {kind === 'controls' ? <span class="unseen">{label}</span> : label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={position}>
              {columns.map(({ label, kind, cell }, index) =>
                index === 0 ? (
                  <th key={label} scope="row">
                    {cell(row)}
                  </th>
                ) : (
                  <td key={label} class={kind} data-label={kind === 'controls' ? undefined : label}>
                    <div>{cell(row)}</div>
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A row's name, with a quieter line under it. */
export const Named = ({
  href,
  note,
  children,
}: {
  href?: string;
  note?: ComponentChildren;
  children: ComponentChildren;
}) => (
  <>
    {href ? <a href={href}>{children}</a> : children}
    {note && <div class="soft">{note}</div>}
  </>
);
