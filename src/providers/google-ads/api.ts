import { z } from 'zod';
import type { AccountProfile } from '../../domain/access/account.js';
import type { OAuth } from '../google-oauth.js';
import type { Access, Meter, Page, SendPermit } from '../platform.js';
import { attempt, PlatformError } from '../platform-error.js';
import { sendOnce } from '../send-once.js';
import { type Complaint, classifyFailure, Rejection, requestIdOf } from './errors.js';
import { idOf, type Query, toGaql } from './gaql.js';
import type { GoogleAdsSettings } from './settings.js';

export interface Session {
  settings: GoogleAdsSettings;
  oauth: OAuth;
  access: Access;
  meter?: Meter;
}

export interface GoogleAccount {
  api: Api;
  profile: AccountProfile;
}

interface Call<T> {
  path: string;
  /** Without one, it is a GET. */
  body?: object;
  shape: z.ZodType<T>;
  /** In operations. */
  cost?: number;
  /** Marks a write. */
  permit?: SendPermit;
}

/** Its one key names the kind of resource, such as `campaignResult`. */
const result = z.record(z.string(), z.object({ resourceName: z.string() }));

/** One customer's way to the Google Ads API. It sends each write once. */
export class Api {
  constructor(
    private readonly session: Session,
    readonly customerId = '',
    private readonly loginCustomerId?: string | null,
    private readonly parameters = '',
  ) {}

  /** Google leaves an experiment's draft out of a query that does not ask for it. */
  withDrafts = (): Api =>
    new Api(this.session, this.customerId, this.loginCustomerId, ' PARAMETERS include_drafts=true');

  /** Google fixes a page at 10,000 rows, and charges only for the first. */
  async *pages<T>(query: Query<T>): AsyncGenerator<{ rows: T[]; isLast: boolean }> {
    const shape = z.object({ results: z.array(query.row).default([]), nextPageToken: z.string().optional() });
    const [path, gaql] = [`customers/${this.customerId}/googleAds:search`, toGaql(query) + this.parameters];
    let pageToken: string | undefined;
    do {
      const { data } = await this.call({ path, body: { query: gaql, pageToken }, shape, cost: pageToken ? 0 : 1 });
      pageToken = data.nextPageToken;
      yield { rows: data.results, isLast: !pageToken };
    } while (pageToken);
  }

  async all<T>(query: Query<T>, mostPages = Number.POSITIVE_INFINITY): Promise<T[]> {
    const pages: T[][] = [];
    for await (const { rows, isLast } of this.pages(query)) {
      pages.push(rows);
      if (!isLast && pages.length >= mostPages)
        throw new PlatformError('too_much_data', 'Google Ads has too many rows for one answer.');
    }
    return pages.flat();
  }

  /**
   * About a page of an ordered query, never parting rows that share a key. `next` is the key to start from
   * next time, which unlike a page token does not expire while a sync waits.
   */
  async wholeKeys<T>(query: Query<T>, keyOf: (row: T) => string): Promise<Page<T>> {
    let items: T[] = [];
    for await (const { rows, isLast } of this.pages(query)) {
      items = items.concat(rows);
      const last = items.at(-1);
      if (isLast || !last) continue;
      const next = keyOf(last);
      const whole = items.filter((row) => keyOf(row) !== next);
      if (whole.length > 0) return { items: whole, next };
    }
    return { items, next: null };
  }

  /** All of the operations take effect, or none. `ids` has the id that each one wrote to, in their order. */
  async mutate(mutateOperations: object[], permit: SendPermit) {
    const cost = mutateOperations.length;
    const shape = z.object({ mutateOperationResponses: z.array(result).length(cost) });
    const { data, traceId } = await this.call({
      path: this.mutatePath,
      body: { mutateOperations },
      shape,
      cost,
      permit,
    });
    return { ids: data.mutateOperationResponses.map((one) => idOf(Object.values(one)[0]?.resourceName)), traceId };
  }

  /** Fails as `mutate` would, and changes nothing. */
  async validate(mutateOperations: object[]): Promise<void> {
    await this.call({ path: this.mutatePath, body: { mutateOperations, validateOnly: true }, shape: z.object({}) });
  }

  /** All that Google finds wrong with what the operations hold. Any other failure is thrown. */
  async complaintsAbout(mutateOperations: object[]): Promise<Complaint[]> {
    const answer = await attempt(this.validate(mutateOperations));
    if (answer instanceof Rejection) return answer.complaints;
    if (answer instanceof PlatformError) throw answer;
    return [];
  }

  private get mutatePath(): string {
    return `customers/${this.customerId}/googleAds:mutate`;
  }

  async call<T>(call: Call<T>, mayUseCache = true): Promise<{ data: T; traceId: string | null }> {
    const { settings, oauth, access, meter } = this.session;
    const { path, body, shape, cost = 1, permit } = call;
    const cached = mayUseCache ? oauth.cached(access) : undefined;
    const { accessToken } = cached ?? (await oauth.refresh(access));
    const tier = access.baseUrl ? 'simulated' : 'configured';
    if (cost > 0) await meter?.draw(cost);

    permit?.();
    const reply = await sendOnce('Google Ads', settings, {
      url: `${access.baseUrl ?? `${settings.baseUrl}/${settings.version}`}/${path}`,
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Bearer ${accessToken}`,
        'content-type': body && 'application/json',
        'login-customer-id': this.loginCustomerId ?? undefined,
        'developer-token': access.baseUrl ? undefined : settings.developerToken,
      },
      body: body && JSON.stringify(body),
    });
    const parsed = reply.status === 200 ? shape.safeParse(reply.body) : undefined;
    if (parsed?.success) {
      await meter?.report({ tier });
      return { data: parsed.data, traceId: requestIdOf(reply) ?? null };
    }
    if (reply.status === 401) oauth.forget(access);
    // An access token can end early. Only a new one shows whether the grant behind it has ended too.
    if (reply.status === 401 && cached) {
      if (permit)
        throw new PlatformError('unsent', 'Google Ads refused an old access token, so it will be checked afresh.');
      return this.call(call, false);
    }
    const { error, blockedForMs } = classifyFailure(reply, [accessToken, ...Object.values(access.secret)]);
    await meter?.report({ tier, blockedForMs });
    throw error;
  }
}
