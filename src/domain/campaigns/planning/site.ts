import type { AdAccount } from '../../access/account.js';
import { newRow } from '../../changes/new-row.js';
import type { BudgetFact, CreateStep, PlanRow } from '../../changes/plan.js';
import { defined } from '../../collections.js';
import type { MediaSource } from '../../creatives/media.js';
import type { Day } from '../../days.js';
import { digestOf } from '../../digest.js';
import type { EntityLevel, LiveEntity } from '../entity.js';
import { type Fields, isClosed } from '../fields.js';
import type { Fault, Placed } from '../launch.js';
import type { Source, SourceAd } from '../source.js';

type Named = { id: string; name: string };

/** All that a description refers to, as the account has it now. What is absent, the account does not have. */
export interface AccountFacts {
  account: AdAccount;
  now: Date;
  /** For `{date}`. A resumed launch keeps that of its first attempt, and so its names. */
  day: Day;
  /** By `type:id`, as are `sources`. */
  existing: Map<string, LiveEntity>;
  sources: Map<string, Source & Partial<Pick<SourceAd, 'creative'>>>;
  /** How many more ads each existing ad set takes. */
  room: Map<string, number>;
  media: Map<string, MediaSource>;
  pages: Named[];
  pixels: Named[];
  audiences: Named[];
  languages: Named[];
  /** The rows whose entities an earlier attempt has made. They need no room, and have no faults. */
  built?: Set<string>;
  settingsLost(fields: Fields, carried: Record<string, unknown>): string[];
}

/** A campaign or ad set that others are built under. */
export interface Parent {
  rowId: string | null;
  existingId: string | null;
  /** The existing entities down to and including it. */
  lineage: string[];
  fields: Fields;
  variables: Record<string, string>;
}

const PLACES = { campaign: ['c', 'campaigns'], ad_group: ['s', 'adSets'], ad: ['a', 'ads'] };
const KEYED = 'k';

export const isKeyedRow = (rowId: string): boolean => rowId.startsWith(KEYED);

/** What planning has gathered so far. */
export class Site {
  readonly rows: PlanRow[] = [];
  /** By content hash. */
  readonly uploads = new Map<string, PlanRow>();
  readonly placed: Placed[] = [];
  readonly faults: Fault[] = [];
  readonly roots: unknown[] = [];
  /** The names of what each note is about. */
  readonly notes = new Map<string, string[]>();
  private readonly children = new Map<string, { n: number; added: number }>();

  private readonly keyed = new Set<string>();

  constructor(readonly facts: AccountFacts) {}

  /** The row of a node with a key has the same id in every attempt, wherever the node has moved among its siblings. */
  spot(type: EntityLevel, above: Spot | null, index: number, { key, id }: { key?: string; id?: string }): Spot {
    const [letter, list] = PLACES[type];
    const byKey = key && `${KEYED}${digestOf([above?.identity, type, key]).slice(0, 12)}`;
    const position = `${above?.position ?? ''}${letter}${index + 1}`;
    const rowId = byKey && !this.keyed.has(byKey) ? byKey : position;
    this.keyed.add(rowId);
    return new Spot(this, type, rowId, `${above ? `${above.path}.` : ''}${list}[${index}]`, key, position, id ?? rowId);
  }

  note(about: string, sentence: string): void {
    this.notes.set(sentence, [...(this.notes.get(sentence) ?? []), about]);
  }

  /** Its number among its parent's children, from 1, and among those that need room. A description may name a parent twice. */
  countChild({ rowId, existingId }: Parent, childRowId: string): { n: number; added: number } {
    const id = existingId ?? String(rowId);
    const { n, added } = this.children.get(id) ?? { n: 0, added: 0 };
    const count = { n: n + 1, added: added + Number(!existingId || !this.facts.built?.has(childRowId)) };
    this.children.set(id, count);
    return count;
  }
}

/** One campaign, ad set or ad of the description. */
export class Spot {
  constructor(
    readonly site: Site,
    readonly type: EntityLevel,
    readonly rowId: string,
    readonly path: string,
    readonly key: string | undefined,
    readonly position: string,
    readonly identity: string,
  ) {}

  fault(field: string, message: string, code = 'invalid_campaign'): undefined {
    if (this.site.facts.built?.has(this.rowId)) return;
    this.site.faults.push({ path: field ? `${this.path}.${field}` : this.path, key: this.key, code, message });
  }

  /** A fault unless `id` is one of `choices`. */
  requireAmong(field: string, id: string | undefined, choices: Named[]): void {
    if (id && !choices.some((choice) => choice.id === id))
      this.fault(field, `the account cannot use ${id}. ${offer(choices)}`, 'asset_not_found');
  }

  exists(existingId: string, name: string): void {
    const { type, path, key } = this;
    this.site.placed.push({ type, path, key, name, rowId: null, existingId });
  }

  /** `identity` tells it from a sibling of the same name. */
  create(
    parent: Parent | null,
    step: Pick<CreateStep, 'set' | 'carried' | 'uploads'>,
    { budgets = [], identity }: { budgets?: BudgetFact[]; identity?: unknown } = {},
  ): void {
    const { site, type, rowId, path, key } = this;
    const name = step.set.name ?? '';
    const above = type === 'ad' ? 'adGroupId' : 'campaignId';
    const set: Fields = { ...step.set, status: 'paused', ...(parent?.existingId && { [above]: parent.existingId }) };
    const entity = { type, id: null, name, parentIds: parent?.lineage ?? [] };
    const from = parent?.rowId ? { [above]: parent.rowId } : {};
    const row = newRow(rowId, site.facts.account, entity, [{ ...step, id: rowId, op: 'create', type, set, from }]);
    site.rows.push({ ...row, budgets });
    site.placed.push({ type, path, key, name, rowId, existingId: null });
    if (!parent?.rowId) site.roots.push([type, name, parent?.existingId, identity]);
  }
}

export const offer = (choices: Named[]): string =>
  `It can use: ${
    choices
      .slice(0, 10)
      .map(({ id, name }) => `${id} ("${name}")`)
      .join(', ') || 'none'
  }.`;

/** The source of a copy, if it is one. */
export function sourceOf<T>(spot: Spot, spec: { copyOf?: string; source?: T }) {
  const { site, type } = spot;
  if (spec.source || !spec.copyOf) return spec.source;
  const source = site.facts.sources.get(`${type}:${spec.copyOf}`);
  if (!source)
    return spot.fault('copyOf', `the account has nothing of this kind with the id ${spec.copyOf}.`, 'entity_not_found');
  const obstacle = source.status === 'deleted' ? 'it is deleted' : source.obstacle;
  if (obstacle) spot.fault('copyOf', `"${source.name}" cannot be copied: ${obstacle}.`, 'source_not_copyable');
  for (const note of [...source.notes, ...(source.creative?.notes ?? [])])
    site.note(`Copies of "${source.name}"`, note);
  return { ...source, set: { ...source.set, name: `${source.name} - Copy` } };
}

/** The campaign or ad set that `spec.id` names, which a launch builds under and never changes. */
export function existingOf(spot: Spot, spec: { id?: string }): LiveEntity | undefined {
  const live = spot.site.facts.existing.get(`${spot.type}:${spec.id}`);
  if (!live)
    return spot.fault('id', `the account has nothing of this kind with the id ${spec.id}.`, 'entity_not_found');
  const { name, status } = live.fields;
  if (isClosed(live.fields)) spot.fault('id', `"${name}" is ${status}, and takes nothing new.`, 'entity_closed');
  for (const field of Object.keys(defined(spec)))
    if (!['id', 'key', 'variables', 'adSets', 'ads'].includes(field))
      spot.fault(
        field,
        `"${name}" exists, and a launch does not change it. Leave this out, or use copyOf in place of id.`,
      );
  spot.exists(live.id, name ?? live.id);
  return live;
}
