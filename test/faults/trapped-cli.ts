import { subscribe } from 'node:diagnostics_channel';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { type Point, SIGNALS } from './points.js';
import { SharedClock } from './shared-clock.js';

// The built command, with the rig's clock and with traps. The product has no test hooks, so these watch its SQL and its HTTP.

const { FAULT_CLI: CLI = '', FAULT_TRAPS: TRAPS = '' } = process.env;

const { systemClock } = await import(join(CLI, '../domain/time.js'));
systemClock.now = new SharedClock(TRAPS).now;

/** The suite sets a trap by making a file. Renaming it lets exactly one worker spring it. */
function reach(point: Point): void {
  for (const signal of SIGNALS) {
    const trap = join(TRAPS, `${point}.${signal}`);
    if (!existsSync(trap)) continue;
    try {
      renameSync(trap, `${trap}.sprung`);
    } catch {
      return;
    }
    process.kill(process.pid, signal);
  }
}

interface Request {
  method: string;
  path: string;
  body: unknown;
}

/** Google's reads and validations are POSTs too. */
const isWrite = ({ method, path, body }: Request) =>
  path.startsWith('/meta/') ? method === 'POST' : path.endsWith(':mutate') && !String(body).includes('"validateOnly"');

const HTTP_POINTS: Record<string, Point> = { create: 'at the send', bodySent: 'in flight', headers: 'at the reply' };
for (const [event, point] of Object.entries(HTTP_POINTS)) {
  subscribe(`undici:request:${event}`, (message) => {
    if (isWrite((message as { request: Request }).request)) reach(point);
  });
}

type Query = (this: pg.Client, text: unknown, ...rest: unknown[]) => Promise<unknown>;
const prototype = pg.Client.prototype as unknown as { query: Query };
const { query } = prototype;
const touched = new WeakMap<pg.Client, string>();

prototype.query = async function (text, ...rest) {
  const sql = typeof text === 'string' ? text : (text as { text: string }).text;
  const verb = /^(insert into|update) "intents"/.exec(sql)?.[1];
  if (verb) touched.set(this, verb);
  const committing = sql === 'commit' ? touched.get(this) : undefined;
  if (sql === 'commit' || sql === 'rollback') touched.delete(this);

  if (committing === 'update') reach('before the receipt commits');
  const result = await query.call(this, text, ...rest);
  if (committing === 'insert into') reach('after the intent');
  return result;
};

await import(CLI);
