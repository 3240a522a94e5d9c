import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { multipartOf } from '../multipart.js';
import type { Access, Meter, Page, PageRequest, SendPermit } from '../platform.js';
import { attempt, PlatformError } from '../platform-error.js';
import { type Reply, sendOnce, type Transport } from '../send-once.js';
import type { FileBody } from '../uploads.js';
import { classifyFailure, upgradeWarning } from './errors.js';
import { POINTS, readUsage } from './limits.js';
import { succeeded } from './nodes.js';

export interface MetaSettings extends Transport {
  baseUrl: string;
  version: string;
  /** For Facebook Login. */
  app?: { id: string; secret: string; configId?: string; loginUrl: string };
  /** Hears of each call that Meta served at another version than was asked for. */
  onUpgrade?(warning: string): void;
}

export type Params = Record<string, unknown>;

interface Call<T> {
  method: keyof typeof POINTS;
  path: string;
  params: Params;
  shape: z.ZodType<T>;
  /** An error that is as good as an answer. */
  errorShape?: z.ZodType<T>;
  headers?: Record<string, string>;
  file?: { field: string; body: FileBody };
  permit?: SendPermit;
}

const PAGE_SIZES: [number, ...number[]] = [500, 100, 20];

const pageOf = <T>(item: z.ZodType<T>) =>
  z.object({
    data: z.array(item),
    paging: z
      .object({ cursors: z.object({ after: z.string().optional() }).optional(), next: z.string().optional() })
      .optional(),
  });

/** One connection's way to the Graph API. It sends each request once. */
export class Graph {
  constructor(
    private readonly settings: MetaSettings,
    private readonly access: Access,
    private readonly meter?: Meter,
  ) {}

  /** Calls with a Page's token count against the Page, and not against the account's quota. */
  asPage(accessToken: string): Graph {
    return new Graph(this.settings, { ...this.access, secret: { ...this.access.secret, accessToken } });
  }

  async get<T>(path: string, params: Params, shape: z.ZodType<T>): Promise<T> {
    return (await this.call({ method: 'GET', path, params, shape })).data;
  }

  post<T>(call: Omit<Call<T>, 'method'> & { permit: SendPermit }) {
    return this.call({ ...call, method: 'POST' });
  }

  async delete(path: string): Promise<void> {
    await this.call({ method: 'DELETE', path, params: {}, shape: succeeded });
  }

  /** Only a missing `next` ends a list. That link can hold the token, so only its cursor is kept. */
  async page<T>(path: string, params: Params, item: z.ZodType<T>, { cursor, pageSize }: PageRequest): Promise<Page<T>> {
    const { data, paging } = await this.get(path, { ...params, limit: pageSize, after: cursor }, pageOf(item));
    if (!paging?.next) return { items: data, next: null };
    const next = paging.cursors?.after ?? URL.parse(paging.next)?.searchParams.get('after');
    if (!next || next === cursor)
      throw new PlatformError('unknown', 'Meta promised another page, but gave no way to it.');
    return { items: data, next };
  }

  /** The whole list, or as much of it as it takes for `isEnough` to hold. Pages shrink until Meta will serve them. */
  async all<T>(path: string, params: Params, item: z.ZodType<T>, isEnough = (_: T[]) => false): Promise<T[]> {
    const items: T[] = [];
    let [pageSize, ...smaller] = PAGE_SIZES;
    let cursor: string | null = null;
    while (true) {
      const page: Page<T> | PlatformError = await attempt(this.page(path, params, item, { cursor, pageSize }));
      if (page instanceof PlatformError) {
        const next = smaller.shift();
        if (page.kind !== 'too_much_data' || !next) throw page;
        pageSize = next;
        continue;
      }
      items.push(...page.items);
      cursor = page.next;
      if (!cursor || isEnough(items)) return items;
    }
  }

  private async call<T>(call: Call<T>): Promise<{ data: T; traceId: string | null }> {
    if (Object.keys(this.access.secret).length === 0)
      throw new PlatformError('unauthorized', 'This account has been disconnected.');
    await this.meter?.draw(POINTS[call.method]);
    const { status, headers, body } = await this.exchange(call);
    const upgrade = upgradeWarning(headers);
    if (upgrade) this.settings.onUpgrade?.(upgrade);
    const usage = readUsage(headers);
    const parsed = (status === 200 ? call.shape : call.errorShape)?.safeParse(body);
    if (parsed?.success) {
      await this.meter?.report(usage);
      return { data: parsed.data, traceId: headers['x-fb-trace-id']?.toString() ?? null };
    }
    const { appId: _, ...hidden } = this.access.secret;
    const secrets = Object.values(hidden);
    const { error, blockedForMs } = classifyFailure(
      { status, body, isWrite: call.method !== 'GET' && !call.path.endsWith('/insights') },
      usage,
      secrets,
    );
    await this.meter?.report({ ...usage, blockedForMs });
    throw error;
  }

  private exchange(call: Call<unknown>): Promise<Reply> {
    const { accessToken = '', appSecret } = this.access.secret;
    const proof = appSecret && createHmac('sha256', appSecret).update(accessToken).digest('hex');
    const form = new URLSearchParams();
    for (const [name, value] of Object.entries({ ...call.params, appsecret_proof: proof })) {
      if (value !== undefined && value !== null)
        form.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    }
    const { baseUrl, version } = this.settings;
    const url = `${this.access.baseUrl ?? `${baseUrl}/${version}`}/${call.path}`;
    const isWrite = call.method === 'POST';
    const content = call.file
      ? multipartOf(form, call.file.field, call.file.body)
      : { headers: { 'content-type': 'application/x-www-form-urlencoded' }, body: form.toString() };

    call.permit?.();
    return sendOnce('Meta', this.settings, {
      url: isWrite ? url : `${url}?${form}`,
      method: call.method,
      headers: {
        ...(accessToken && { authorization: `Bearer ${accessToken}` }),
        ...(isWrite && content.headers),
        ...call.headers,
      },
      body: isWrite ? content.body : undefined,
    });
  }
}
