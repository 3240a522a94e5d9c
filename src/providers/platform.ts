import type { AccountProfile } from '../domain/access/account.js';
import type { Entity, EntityLevel, EntityRef, LiveEntity } from '../domain/campaigns/entity.js';
import type { Fields } from '../domain/campaigns/fields.js';
import type { Made } from '../domain/changes/atomic.js';
import type { CreateStep } from '../domain/changes/plan.js';
import type { PlatformEdit } from '../domain/changes/platform-edit.js';
import type { Period } from '../domain/days.js';
import type { DailyMetrics, MetricLevel } from '../domain/reporting/figures.js';
import type { TermDay } from '../domain/reporting/search-terms/days.js';
import type { Atomic } from './atomic.js';
import type { Copying } from './copying.js';
import type { CreativeLibrary } from './creative-library.js';
import type { Experiments } from './experiments.js';
import type { GoogleLibrary, KeywordPlanner } from './google-library.js';
import type { Launching } from './launching.js';
import type { Research } from './research.js';
import type { Uploads } from './uploads.js';

/** The seam between Countersign and an ad platform. Units, names and wire formats stay on the platform's side. */
export interface AdPlatform {
  limits: PlatformLimits;
  reporting: ReportingFacts;
  /** Who a secret belongs to, and the accounts that it reaches. */
  discover(access: Access): Promise<Discovery>;
  /** Reads a secret as a person pasted it. */
  parseSecret(text: string): Access['secret'];
  /** Null unless the operator has set up an app for people to sign in through. */
  login(baseUrl: string | null): Login | null;
  revoke(access: Access): Promise<void>;
  open(access: Access, account: AccountProfile, meter: Meter): AccountClient;
}

export interface Access {
  secret: Record<string, string>;
  /** Null for the platform's own address. Another one includes its version. */
  baseUrl: string | null;
}

export interface Login {
  url(redirectUri: string, state: string): string;
  finish(redirectUri: string, code: string): Promise<Access['secret']>;
}

export interface Discovery {
  externalId: string;
  name: string;
  /** Null where the platform does not say, or for no expiry. */
  scopes: string[] | null;
  expiresAt: Date | null;
  accounts: AccountProfile[];
  unsupported: { externalId: string; reason: string }[];
  /** What the platform said on the way that an operator should act on. */
  warnings?: string[];
}

export interface PageRequest {
  cursor: string | null;
  /** A wish: some platforms fix the size of a page. */
  pageSize: number;
  /** Asks for a report to be prepared in the background, where the platform can. */
  heavy?: boolean;
}

export interface Page<T> {
  items: T[];
  next: string | null;
  /** The platform is still preparing the list, and `next` asks again. */
  preparing?: true;
}

export interface Reach {
  entityId: string;
  reach: number;
  frequency: number;
}

/** Every method throws `PlatformError`, and none repeats a write. */
export interface AccountClient extends Research {
  /** Only where the platform keeps images and videos for the account. */
  library?: CreativeLibrary;
  /** Only where Countersign can copy entities. */
  copying?: Copying;
  /** Only where Countersign can launch campaigns. */
  launching?: Launching;
  /** Only where the platform takes many changes as one transaction. */
  atomic?: Atomic;
  /** Only on Google Ads. */
  googleLibrary?: GoogleLibrary;
  keywordPlanner?: KeywordPlanner;
  experiments?: Experiments;
  readProfile(): Promise<AccountProfile>;
  /** Why the token's user could not change this account, or null if they could. It changes nothing. */
  whyReadOnly(): Promise<string | null>;
  listEntities(level: EntityLevel, page: PageRequest): Promise<Page<Entity>>;
  listDailyMetrics(level: MetricLevel, period: Period, page: PageRequest): Promise<Page<DailyMetrics>>;
  /** Only where the platform counts people. */
  listReach?(level: EntityLevel, period: Period, page: PageRequest): Promise<Page<Reach>>;
  /** Only where people search. Every day from the first on, for about a page. `next` is the first day left. */
  listSearchTerms?(days: Period): Promise<Page<TermDay>>;
  /** The platform's log of changes between two instants, which lie less than 30 days back. */
  listEdits(since: Date, until: Date, page: PageRequest): Promise<Page<PlatformEdit>>;
  /** Null unless this account holds such an entity. A video is read through `uploads`. It may leave out lists that cost requests of their own, such as keywords. */
  read(ref: EntityRef): Promise<LiveEntity | null>;
  /** As `read`, in the order given. Only where the platform can be asked for many ids at once. */
  readMany?(refs: EntityRef[]): Promise<(LiveEntity | null)[]>;
  /** The ids of the pages and pixels that new ads may use. */
  listAssets(kind: 'page' | 'pixel'): Promise<{ id: string; name: string }[]>;
  /** Given the entity as it was just read, it is a single request. */
  update(target: EntityRef | LiveEntity, set: Fields, permit: SendPermit): Promise<Receipt>;
  /** Only where entities have no `updatedAt` to show that nobody has written to them. */
  editLog?: EditLog;
  create(creation: Creation, permit: SendPermit): Promise<Receipt>;
  /** Only where Countersign can upload images and videos. */
  uploads?: Uploads;
  /** The ids of what carries the creation's marker. Reads can lag, so none is not proof of none. */
  findCreated(creation: Creation): Promise<string[]>;
}

export interface EditLog {
  /** How long a change may take to show in it. */
  lagMs: number;
  /** True only if it proves that nobody wrote any value of `set` to the entity between the two instants. */
  rulesOut(target: LiveEntity, set: Fields, since: Date, until: Date): Promise<boolean>;
}

export interface Creation {
  type: CreateStep['type'];
  fields: Fields;
  /** Unique to one step, and left on what it creates. */
  marker: string;
  carried?: CreateStep['carried'];
  /** The address of a frame of each video that it shows, by the video's id. */
  thumbnails?: Record<string, string>;
}

/** Called last before a write leaves. It throws once the intent's deadline has passed. */
export type SendPermit = () => void;

export interface Receipt {
  id: string;
  traceId: string | null;
  /** Of an atomic request. */
  made?: Made;
}

/** The account's shared quota, as one client sees it. */
export interface Meter {
  /** Throws a `throttled` error instead of letting the call overdraw. */
  draw(points: number): Promise<void>;
  report(usage: Usage): Promise<void>;
}

export interface Usage {
  tier?: string;
  /** Of the allowance that reads and writes share. */
  percentUsed?: number;
  reportingSpent?: boolean;
  blockedForMs?: number;
}

export interface PlatformLimits {
  /** Points for each window, by tier. */
  points: Record<string, number>;
  lowestTier: string;
  windowMs: number;
  /** Names the quota that a secret draws on, where it is not each account's own. */
  poolOf?(access: Access): string;
  /** What to add when that quota is spent. */
  remedy?: string;
  /** Only where an account takes many writes together: how many steps may be under way, by tier, and how fast. */
  burst?: { atOnce: Record<string, number>; writesASecond: number };
  /** How far back `nextEditAt` needs to see. */
  editMemoryMs: number;
  nextEditAt(edit: PlannedEdit): { at: Date; rule: string } | null;
}

export interface PlannedEdit {
  target: EntityRef;
  changesBudget: boolean;
  tier: string;
  earlier: { at: number; changesBudget: boolean }[];
}

export interface ReportingFacts {
  restatementDays: number;
  /** For how many days after a click its conversions mostly go on arriving. */
  conversionLagDays: number;
  attribution: string;
  /** For each named event, the action types that report it, widest first. */
  events: Record<string, string[]>;
}
