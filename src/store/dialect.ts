import { PostgresDialect, type PostgresPool, type PostgresPoolClient, PostgresQueryCompiler } from 'kysely';
import type pg from 'pg';

/** Bounds what each connection keeps prepared. Statements past it still run, planned each time. */
const MOST_PREPARED = 500;

function memoised(convert: (name: string) => string): (name: string) => string {
  const known = new Map<string, string>();
  return (name) => known.get(name) ?? (known.set(name, convert(name)).get(name) as string);
}

const toSnakeCase = memoised((name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
const toCamelCase = memoised((name) => name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()));

class SnakeCaseCompiler extends PostgresQueryCompiler {
  protected override sanitizeIdentifier(identifier: string): string {
    return super.sanitizeIdentifier(toSnakeCase(identifier));
  }
}

function preparing(pool: pg.Pool, onQuery?: () => void): PostgresPool {
  const names = new Map<string, string>();
  function nameOf(text: string, values: unknown[]): string | undefined {
    // A migration has no values and many statements, and a bulk insert is never seen twice.
    const isWorthIt = values.length > 0 && values.length < 50 && names.size < MOST_PREPARED;
    if (isWorthIt && !names.has(text)) names.set(text, `s${names.size}`);
    return names.get(text);
  }

  async function query(client: pg.PoolClient, text: string, values: unknown[]) {
    onQuery?.();
    const {
      command,
      rowCount,
      fields = [],
      rows = [],
    } = await client.query({ name: nameOf(text, values), text, values, rowMode: 'array' });
    const keys = fields.map((field) => toCamelCase(field.name));
    const toObject = (row: unknown[]) => {
      const object: Record<string, unknown> = {};
      for (const [index, key] of keys.entries()) object[key] = row[index];
      return object;
    };
    return { command, rowCount, rows: rows.map(toObject) };
  }

  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect();
      return {
        query: (text: string, values: unknown[]) => query(client, text, values),
        release: () => client.release(),
      } as PostgresPoolClient;
    },
  };
}

/**
 * Postgres with prepared statements, and camel case on our side. Planning, and Kysely's own plugin for the names,
 * which copies each query's tree, each cost more than most of our queries take to run.
 */
export class PreparingDialect extends PostgresDialect {
  constructor(pool: pg.Pool, onQuery?: () => void) {
    super({ pool: preparing(pool, onQuery) });
  }

  override createQueryCompiler(): PostgresQueryCompiler {
    return new SnakeCaseCompiler();
  }
}
