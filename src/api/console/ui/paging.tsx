import { useFrame, withQuery } from '../frame.js';
import { LinkButton } from './forms.js';

const MOST_PAGES = 10_000;

export interface Paged<Row> {
  rows: Row[];
  page: number;
  hasMore: boolean;
}

/** Reads the page that the query names, and one row more to learn whether another follows. */
export async function readPage<Row>(
  query: URLSearchParams,
  size: number,
  read: (range: { limit: number; offset: number }) => Promise<Row[]> | Row[],
): Promise<Paged<Row>> {
  const page = Math.min(MOST_PAGES, Math.max(1, Number.parseInt(query.get('page') ?? '', 10) || 1));
  const rows = await read({ limit: size + 1, offset: (page - 1) * size });
  return { rows: rows.slice(0, size), page, hasMore: rows.length > size };
}

export function Pager({ page, hasMore }: Omit<Paged<unknown>, 'rows'>) {
  const frame = useFrame();
  if (page === 1 && !hasMore) return null;
  const to = (number: number) => withQuery(frame, { page: number === 1 ? undefined : String(number) });
  return (
    <nav class="split" aria-label="Paging">
      <span class="soft">Page {page}</span>
      <div class="row">
        {page > 1 && <LinkButton href={to(page - 1)}>Previous</LinkButton>}
        {hasMore && <LinkButton href={to(page + 1)}>Next</LinkButton>}
      </div>
    </nav>
  );
}
