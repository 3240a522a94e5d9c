import { hasOwnId, isLinkKind, type Values, valueNames } from '../../../domain/campaigns/google-ads/parts.js';
import { type Change, type CreateChange, goesRoundPolicy, type UpdateChange } from '../../../domain/changes/atomic.js';
import { canonicalJson } from '../../../domain/digest.js';
import { PlatformError } from '../../platform-error.js';
import { camelCase, resourceNameOf } from '../gaql.js';
import type { WireField } from './fields.js';
import { type Message, put } from './message.js';
import { RESOURCES } from './resources.js';

export interface Operation {
  /** Where its resource lies in a row, such as `campaignBudget` or `adGroupAd.ad`. */
  root: string;
  body: object;
  /** The label has none. */
  change?: Change;
  /** Its result is the id of its change's part. */
  isMain?: boolean;
}

const operation = (root: string, content: object) => ({ [`${root.replace(/.*\./, '')}Operation`]: content });

/** The fields that can be written on a part with these values, or only those that `set` has a value for. */
export const fieldsOn = ({ kind }: Change, values: Values, set?: Values): WireField[] =>
  RESOURCES[kind].fields.filter(
    ({ name, when, readOnly }) => !readOnly && !(set && isUnset(set[name])) && (!when || when(values)),
  );

const isUnset = (value: unknown) => value === null || value === undefined || (Array.isArray(value) && !value.length);

/** The operations of one request. The label goes first, so that a second copy is refused before anything else. */
export function operationsOf(customerId: string, changes: Change[], marker: string): Operation[] {
  const request = new Request(customerId, changes.length);
  for (const change of changes) {
    const objection = goesRoundPolicy(change);
    if (objection) throw new PlatformError('refused', objection);
    request.add(change);
  }
  // Google judges an asset group by links that are next to each other, so no asset may come between them.
  return [
    { root: 'label', body: operation('label', { create: { name: marker } }) },
    ...request.assets,
    ...request.rest,
  ];
}

class Request {
  readonly assets: Operation[] = [];
  readonly rest: Operation[] = [];
  private readonly assetNames = new Map<string, string>();

  constructor(
    private readonly customerId: string,
    /** Temporary ids are unique across all kinds of resource. */
    private idsTaken: number,
  ) {}

  add(change: Change): void {
    if (change.action === 'create') this.create(change);
    if (change.action === 'update') this.update(change);
    if (change.action !== 'remove') return;
    const { key, collection } = RESOURCES[change.kind];
    const id = change.kind === 'ad' ? `${change.expect.adGroupId}~${change.id}` : change.id;
    this.rest.push({ root: key, change, body: operation(key, { remove: this.nameOf(collection, id) }) });
  }

  private create(change: CreateChange): void {
    const { kind, id, set } = change;
    const { key, collection } = RESOURCES[kind];
    const row: Record<string, Message> = { [key]: {} };
    for (const { name, path, codec } of fieldsOn(change, set, set))
      put(row, path, codec.write(set[name], this.customerId));
    const create: Message = {
      ...(hasOwnId(kind) && kind !== 'ad' && { resourceName: this.nameOf(collection, id) }),
      ...row[key],
    };

    if (kind === 'negative_list') create.type = 'NEGATIVE_KEYWORDS';
    if (isLinkKind(kind) && !set.assetId) create.asset = this.assetFor(change, row.asset ?? {});
    if (kind === 'campaign') {
      const resourceName = this.nameOf('campaignBudgets', this.nextId());
      // A budget is shared unless it says otherwise, and cannot be unshared. Google names this one after its campaign.
      const budget = { resourceName, ...row.campaignBudget, explicitlyShared: false, deliveryMethod: 'STANDARD' };
      const period = set.lifetimeBudget ? 'CUSTOM_PERIOD' : 'DAILY';
      const body = operation('campaignBudget', { create: { ...budget, period } });
      this.rest.push({ root: 'campaignBudget', change, body });
      create.campaignBudget = resourceName;
      if (!set.portfolioId) create[camelCase(String(set.bidStrategy))] ??= {};
    }
    this.rest.push({ root: key, change, isMain: true, body: operation(key, { create }) });
  }

  /** Google keeps one asset for the same content, and refuses a request that makes it twice. */
  private assetFor(change: Change, content: Message): string {
    const key = canonicalJson(content);
    const known = this.assetNames.get(key);
    if (known) return known;
    const resourceName = this.nameOf('assets', this.nextId());
    this.assetNames.set(key, resourceName);
    this.assets.push({ root: 'asset', change, body: operation('asset', { create: { resourceName, ...content } }) });
    return resourceName;
  }

  /** Google silently ignores what the mask leaves out, so a value without a place in it is refused here. */
  private update(change: UpdateChange): void {
    const { kind, id, set, expect } = change;
    const [root, collection] =
      kind === 'ad' ? ['adGroupAd.ad', 'ads'] : [RESOURCES[kind].key, RESOURCES[kind].collection];
    const fields = fieldsOn(change, expect).filter(({ path }) => path.startsWith(`${root}.`));
    const update: Message = { resourceName: this.nameOf(collection, id) };
    const mask = valueNames(set).map((name) => {
      const field = fields.find((one) => one.name === name);
      if (!field) throw new PlatformError('refused', `${change.path}: Google Ads cannot change its ${name}.`);
      const path = field.path.slice(root.length + 1);
      put(update, path, isUnset(set[name]) ? undefined : field.codec.write(set[name], this.customerId));
      return field.codec.leaf ? `${path}.${field.codec.leaf}` : path;
    });
    this.rest.push({ root, change, body: operation(root, { update, updateMask: mask.join() }) });
  }

  private nextId(): string {
    return String(-++this.idsTaken);
  }

  private nameOf(collection: string, id: string): string {
    return resourceNameOf(this.customerId, collection, id);
  }
}
