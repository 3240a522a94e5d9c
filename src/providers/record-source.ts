import type { ConnectionTerms } from '../domain/access/connection.js';
import type { Day } from '../domain/days.js';
import type { RecordKind, Records } from '../domain/sources/records.js';
import type { Connector } from './connector.js';
import type { GoogleSettings } from './google-oauth.js';
import type { GuardedFetch } from './guarded-fetch.js';
import type { Access, Discovery } from './platform.js';
import type { Transport } from './send-once.js';

/** A provider whose records are synced. Each has a folder, and a line in `sources.ts`. */
export interface SourceDefinition {
  /** Its name in the tools and in the database. */
  provider: string;
  terms: ConnectionTerms;
  revocation: {
    /** What disconnecting does at the source, if anything. It is shown before a person disconnects. */
    automatic?: string;
    /** What to say once it has. */
    done?: string;
    /** What the person must delete, and where, when that has not happened. */
    byHand: string;
  };
  /** Where its simulator lives, which becomes `access.baseUrl`, and a secret for each account that it offers. */
  sandbox: { path: string; secrets: Access['secret'][] };
  /** Called once in each process. */
  create(settings: SourceSettings): RecordSource;
}

export interface SourceTransport extends Transport {
  /** Takes the place of the source's own address, for every connection that has no `baseUrl`. */
  standIn?: string;
}

export interface SourceSettings extends GoogleSettings, SourceTransport {
  /** For an address that a person gave. */
  fetchPublic: GuardedFetch;
}

/** The seam between Countersign and a store, a billing system or an analytics service. Every method throws `PlatformError`. */
export interface RecordSource extends Pick<Connector, 'parseSecret'>, Partial<Pick<Connector, 'login' | 'revoke'>> {
  /** Whose secret this is. It is asked when connecting, and at the start of each sync, then with the id that it gave. */
  identify(access: Access, knownExternalId?: string): Promise<SourceProfile>;
  /** Its secret is made for Countersign alone, so `revoke` is called although a person pasted it. */
  revokesPasted?: true;
  /** A sync reads them in this order. One that is refused does not stop the others. */
  streams: Stream[];
}

export interface SourceProfile extends Pick<Discovery, 'externalId' | 'name' | 'scopes' | 'expiresAt'> {
  /** Who signed in, where revoking ends that person's other connections too. Needed only when connecting. */
  holderId?: string;
  /** The IANA zone of its days. */
  timeZone: string;
  currency: string | null;
}

export interface Stream {
  name: string;
  /** How often to read it all again, to find what changed or went without a trace. By default, only on connecting. */
  rereadEveryMs?: number;
  /**
   * One page. It may be asked for again after a crash, and is stored together with its `next`.
   * A `throttled` error is waited out, `unsent` and `unknown` are retried, and `unauthorized` ends the sync.
   */
  read(request: StreamRequest): Promise<StreamPage>;
}

export interface StreamRequest {
  access: Access;
  profile: SourceProfile;
  /** When the last finished pass over this stream began. Null asks for everything. A stream adds its own overlap. */
  since: Date | null;
  /** When this pass began. It is the same for all of its pages. */
  startedAt: Date;
  /** The `next` of the page before. */
  cursor: string | null;
}

export interface StreamPage {
  records: Records;
  /** Only null ends the pass: a page may be short, or empty. */
  next: string | null;
  /** How long to leave the source alone, to stay within its limits. */
  waitMs?: number;
  /** On the last page: the first day that this pass could read whole. Earlier days are gaps, unless an earlier pass read them. */
  from?: Day;
  /** On the last page: the kinds of which this pass listed everything, from `from` on. The rest of them is deleted. */
  listedAll?: RecordKind[];
  /** On any page: what a reader of the figures should know. It is shown until the next pass ends. */
  notes?: string[];
}
