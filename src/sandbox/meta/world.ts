import { dayIn } from '../../domain/days.js';
import type { Clock } from '../../domain/time.js';
import type { Journal } from '../journal.js';
import type { LiveSettings } from '../settings.js';
import { type Actor, SYSTEM_USER } from './actors.js';
import type { READ_FIELDS } from './vocabulary.js';

export type NodeType = keyof typeof READ_FIELDS;
export type Data = Record<string, unknown>;

/** How an ad performs: its share of the budget above it, and its rates. */
export interface Performance {
  /** Without one, it shares evenly with the other ads that run under that budget. */
  share?: number;
  cpm: number;
  clickRate: number;
  conversionRate: number;
  orderValue: number;
  /** Spends all of its share every day, where other ads stray around theirs. */
  isHeldByBudget?: boolean;
  /** Before this day, it has no results. */
  deliversFrom?: string;
  /** From this day on, the same people see it more and click it less. */
  tiresFrom?: string;
  /** From this day on, its conversions go unrecorded. */
  untrackedFrom?: string;
}

export interface Node {
  id: string;
  type: NodeType;
  /** `act_` and the number. */
  accountId: string;
  /** Stored fields, as the API writes them. */
  data: Data;
  /** What it was set to spend, from each day on. */
  timeline?: { from: string; active: boolean; dailyBudget: number }[];
  performance?: Performance;
  processingUntil?: number;
  idempotency?: { key: string; params: string };
}

export interface Write {
  at: string;
  op: 'create' | 'update';
  type: NodeType;
  id: string;
  accountId: string;
  params: Data;
}

export interface Edit {
  at: number;
  actor: Actor;
  before: Node | undefined;
  after: Node;
}

export type JournalEntry = { seededAt: string } | { node: Node; write: Write; actor: Actor };

const PARENT_FIELDS = ['campaign_id', 'adset_id', 'source_ad_id', 'page_id', 'business_id', 'study_id'];

const isActiveAd = (node: Node | undefined) => node?.type === 'ad' && node.data.status === 'ACTIVE';

/** Everything that the simulated Meta knows. */
export class World {
  readonly writes: Write[] = [];
  private readonly nodes = new Map<string, Node>();
  private readonly children = new Map<string, string[]>();
  /** Versions that lagging reads still show, oldest first. Undefined is "not yet created". */
  private readonly superseded = new Map<string, { until: number; node: Node | undefined }[]>();
  private readonly edits = new Map<string, Edit[]>();
  private readonly activeAds = new Map<string, number>();
  /** Whose request is being served. Requests are served one at a time, without a pause. */
  actor = SYSTEM_USER;
  private lastId = 120_330_000_000_000_000n;

  constructor(
    readonly clock: Clock,
    readonly settings: LiveSettings,
    private readonly journal: Journal<JournalEntry>,
  ) {}

  now(): number {
    return this.clock.now().getTime();
  }

  /** Long enough that a client which reads ids as numbers will corrupt them, as it would on Meta. */
  newId(): string {
    return String(++this.lastId);
  }

  get(id: unknown): Node | undefined {
    return this.nodes.get(String(id));
  }

  /** As a read sees it. */
  visible(id: unknown): Node | undefined {
    const older = this.superseded.get(String(id))?.find(({ until }) => until > this.now());
    return older ? older.node : this.get(id);
  }

  accountOf(node: Node): Node {
    return this.get(node.accountId) as Node;
  }

  today(account: Node): string {
    return dayIn(String(account.data.timezone_name), this.clock.now());
  }

  /** In order of creation. Accounts are the children of `me`. */
  childrenOf(parentId: string, type: NodeType, view: 'get' | 'visible' = 'get'): Node[] {
    return (this.children.get(`${parentId}/${type}`) ?? []).flatMap((id) => this[view](id) ?? []);
  }

  /** Stores a node without counting it as a write. */
  place(node: Node): Node {
    if (!this.nodes.has(node.id)) {
      const parents =
        node.type === 'account'
          ? ['me']
          : [node.accountId, ...PARENT_FIELDS.flatMap((field) => node.data[field] ?? [])];
      for (const key of parents.map((parent) => `${parent}/${node.type}`)) {
        if (!this.children.get(key)?.push(node.id)) this.children.set(key, [node.id]);
      }
      if (/^\d+$/.test(node.id) && BigInt(node.id) > this.lastId) this.lastId = BigInt(node.id);
    }
    const gained = Number(isActiveAd(node)) - Number(isActiveAd(this.get(node.id)));
    if (gained) this.activeAds.set(node.accountId, this.activeAdsOf(node.accountId) + gained);
    this.nodes.set(node.id, node);
    return node;
  }

  activeAdsOf(accountId: string): number {
    return this.activeAds.get(accountId) ?? 0;
  }

  /** Oldest first. */
  editsOf(accountId: string): Edit[] {
    const edits = this.edits.get(accountId) ?? [];
    this.edits.set(accountId, edits);
    return edits;
  }

  /** Takes in a write, new or read from the journal. */
  apply({ node, write, actor }: Exclude<JournalEntry, { seededAt: string }>): Node {
    this.writes.push(write);
    this.editsOf(node.accountId).push({ at: Date.parse(write.at), actor, before: this.get(node.id), after: node });
    return this.place(node);
  }

  commit(node: Node, params: Data): Node {
    const { id, type, accountId } = node;
    const before = this.get(id);
    const write: Write = {
      at: this.clock.now().toISOString(),
      op: before ? 'update' : 'create',
      type,
      id,
      accountId,
      params,
    };
    if (this.settings.readLagMs > 0) {
      const lagging = (this.superseded.get(id) ?? []).filter(({ until }) => until > this.now());
      this.superseded.set(id, [...lagging, { until: this.now() + this.settings.readLagMs, node: before }]);
    }
    const entry = { node, write, actor: this.actor };
    this.journal.append(entry);
    return this.apply(entry);
  }
}
