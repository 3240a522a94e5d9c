import type { LiveSettings } from '../../settings.js';
import { type Account, latest, listsOf } from '../account.js';
import { failure, notFound } from '../errors.js';
import { type Lineage, unlessGone, View } from '../view.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, isData } from '../vocabulary/schema.js';
import type { Staged } from '../world.js';

const WITH_TEMPORARY_ID = /^customers\/\d+\/\w+\/[\w~]*-\d[\w~-]*$/;

/** The account as the next operation finds it: never lagging, and with the request's changes so far. */
export class Transaction extends View {
  readonly staged = new Map<unknown, Staged>();
  /** Real ids, by the temporary ones that creates gave. */
  readonly temporary = new Map<string, string>();
  /** What can only be judged once several operations are in, by the name of the resource that is judged. */
  readonly checks = new Map<string, () => void>();
  private readonly added = new Map<string, string[]>();

  constructor(
    account: Account,
    now: number,
    readonly settings: LiveSettings,
  ) {
    super(account, now);
  }

  override get(name: unknown): Data | undefined {
    return unlessGone(this.staged.get(name)?.after ?? latest(this.account.get(name)));
  }

  protected override namesOf(type: ResourceType, parentName = ''): string[] {
    return [...new Set([...super.namesOf(type, parentName), ...(this.added.get(`${type} ${parentName}`) ?? [])])];
  }

  protected override lineageOf(type: ResourceType, name: string): Lineage | undefined {
    return this.freshLineageOf(type, name);
  }

  stage(change: Staged): void {
    const name = String(change.after.resourceName);
    this.staged.set(name, change);
    for (const key of listsOf(change.type, change.after)) {
      if (!this.added.has(key)) this.added.set(key, []);
      this.added.get(key)?.push(name);
    }
  }

  /** A change that Google makes by itself, beside the one that was asked for. */
  imply(type: ResourceType, after: Data): void {
    const asked = this.staged.get(after.resourceName);
    this.stage(asked ? { ...asked, after } : { op: 'create', type, before: {}, after, params: {}, isImplied: true });
  }

  takeChecks(prefix = ''): (() => void)[] {
    const due = [...this.checks].filter(([subject]) => subject.startsWith(prefix));
    for (const [subject] of due) this.checks.delete(subject);
    return due.map(([, check]) => check);
  }

  /** The resource with this name, which must be of this type. */
  named(type: ResourceType, name: unknown, ...path: string[]): Data {
    const data = this.get(name);
    if (data && (this.staged.get(name) ?? this.account.get(name))?.type === type) return data;
    throw notFound(...path);
  }

  /** The resource that `data` names in the field that is called after its type. */
  linked = (data: Data, type: ResourceType): Data => this.named(type, data[camel(type)], type);

  refuseRemoved(type: ResourceType, data: Data, ...path: string[]): void {
    const { campaign, ad_group, asset_group } = this.lineage(type, data);
    if ([data, campaign, ad_group, asset_group].some((one) => one?.status === 'REMOVED'))
      throw failure(
        'contextError.OPERATION_NOT_PERMITTED_FOR_REMOVED_RESOURCE',
        'The operation is not allowed for removed resources.',
        ...path,
      );
  }

  refuseSecondChange(name: unknown): void {
    if (this.staged.has(name) && !this.staged.get(name)?.isImplied)
      throw failure(
        'mutateError.ID_EXISTS_IN_MULTIPLE_MUTATES',
        'Cannot mutate the same resource twice in one request.',
      );
  }

  /** With the real id in place of each temporary one that has been defined. */
  resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    if (isData(value))
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.resolve(inner)]));
    if (typeof value !== 'string' || !WITH_TEMPORARY_ID.test(value)) return value;
    return value.replace(/-\d+/g, (id) => this.temporary.get(id) ?? id);
  }
}
