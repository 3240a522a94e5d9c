import { z } from 'zod';
import type { Clock } from '../../domain/time.js';
import type { Journal } from '../journal.js';
import type { Service, ServiceReply, ServiceRequest } from '../service.js';
import { type RecordEntry, Records, type Seed, type Shapes } from './records.js';

const sourceSettings = z.strictObject({
  /** A source may give fewer rows than a page was asked to hold. */
  mostPerPage: z.int().min(1).max(250_000),
  /** How many of the next pages come back empty though there is more. It counts down. */
  emptyPages: z.int().min(0),
  /** Any key that begins with `sandbox` is good until it is listed here. */
  expiredKeys: z.array(z.string()),
});

/** Thrown by a route. Each source words it in its own form. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Exchange<S extends Shapes> extends ServiceRequest {
  records: Records<S>;
  now: Date;
  /** How many rows this page is to hold, of so many that were asked for. */
  pageSize(asked: number): number;
  /** The body, which must have this shape. */
  read<T>(shape: z.ZodType<T>): T;
}

export interface Simulation<S extends Shapes> {
  shapes: S;
  seed: Seed<S>;
  /** The word before the key in the Authorization header, or another way to tell who may ask. */
  authentication: string | ((request: ServiceRequest) => boolean);
  route(exchange: Exchange<S>): unknown;
  errorBody(rejection: Rejection): unknown;
  /** The code of a request that makes no sense. */
  invalidCode: string;
  failures: Record<Parameters<Service['failure']>[0], Rejection>;
  /** Whether a throttle says how long to wait. */
  sendsRetryAfter: boolean;
  /** Makes a tester's change, for a source where one has consequences. A null input deletes. */
  change?(exchange: Exchange<S>, collection: keyof S & string, id: string, input: { id: string } | null): void;
}

export interface SimulatorOptions {
  clock: Clock;
  journal: Journal<RecordEntry>;
}

function jsonOf({ body }: ServiceRequest): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

/** A source that is only read, with a tester's side under `_sandbox/`. */
export function simulate<S extends Shapes>(source: Simulation<S>, { clock, journal }: SimulatorOptions): Service {
  const records = new Records(source.shapes, source.seed, clock, journal);
  const settings: z.infer<typeof sourceSettings> = { mostPerPage: 250_000, emptyPages: 0, expiredKeys: [] };
  const replyOf = (rejection: Rejection): ServiceReply => ({
    status: rejection.status,
    body: source.errorBody(rejection),
  });

  function isAuthenticated(request: ServiceRequest): boolean {
    if (typeof source.authentication === 'function') return source.authentication(request);
    const [scheme, key = ''] = (request.headers.get('authorization') ?? '').split(' ');
    return scheme === source.authentication && key.startsWith('sandbox') && !settings.expiredKeys.includes(key);
  }

  function control(exchange: Exchange<S>): unknown {
    const [, collection = '', id] = exchange.path.split('/');
    if (collection === 'settings') return Object.assign(settings, exchange.read(sourceSettings.partial()));
    if (!Object.hasOwn(source.shapes, collection))
      throw new Rejection(404, 'not_found', `The collections are ${Object.keys(source.shapes).join(', ')}.`);
    if (exchange.method === 'GET') return records.all(collection);
    const change = (id: string, input: { id: string } | null) => {
      if (source.change) source.change(exchange, collection, id, input);
      else if (input) records.put(collection, input);
      else records.delete(collection, id);
    };
    if (exchange.method === 'DELETE' && id) change(decodeURIComponent(id), null);
    else for (const input of exchange.read(z.array(z.looseObject({ id: z.string() })))) change(input.id, input);
    return {};
  }

  return {
    async handle(request) {
      records.catchUp();
      const exchange: Exchange<S> = {
        ...request,
        records,
        now: clock.now(),
        pageSize: (asked) =>
          settings.emptyPages > 0 && settings.emptyPages-- ? 0 : Math.min(asked, settings.mostPerPage),
        read: (shape) => shape.parse(jsonOf(request)),
      };
      try {
        if (request.path.startsWith('_sandbox/')) return { status: 200, body: control(exchange) };
        if (!isAuthenticated(request)) return replyOf(source.failures.revoked_token);
        return { status: 200, body: source.route(exchange) };
      } catch (error) {
        if (error instanceof z.ZodError) return replyOf(new Rejection(400, source.invalidCode, z.prettifyError(error)));
        if (!(error instanceof Rejection)) throw error;
        return replyOf(error);
      }
    },
    failure(kind, waitMs) {
      const reply = replyOf(source.failures[kind]);
      const saysWhen = kind === 'throttle' && source.sendsRetryAfter;
      return saysWhen ? { ...reply, headers: { 'retry-after': String(Math.ceil(waitMs / 1000)) } } : reply;
    },
    writes: () => [],
  };
}
