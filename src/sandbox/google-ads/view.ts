import type { Day } from '../../domain/days.js';
import { type Account, LINKS } from './account.js';
import { CONSTANTS } from './constants.js';
import type { ResourceType } from './vocabulary/fields.js';
import { type Data, isData } from './vocabulary/schema.js';

/** A resource and all those above it, by type. */
export type Lineage = Partial<Record<ResourceType, Data>>;

const LINKED = Object.entries(LINKS);

/** What has no status, such as a label's link, leaves no row when it is removed. */
export const unlessGone = (data: Data | undefined): Data | undefined => (data?.isGone ? undefined : data);

/** An account as a read sees it at one instant. */
export class View {
  readonly today: Day;
  private readonly known = new Map<string, unknown>();

  constructor(
    readonly account: Account,
    readonly now: number,
  ) {
    this.today = account.dayAt(now);
  }

  get(name: unknown): Data | undefined {
    return unlessGone(this.account.get(name)?.versions.findLast(({ visibleAt }) => visibleAt <= this.now)?.data);
  }

  /** Works something out once for a request. */
  once<T>(key: string, work: () => T): T {
    if (!this.known.has(key)) this.known.set(key, work());
    return this.known.get(key) as T;
  }

  /** Those that are not removed. */
  live = (type: ResourceType, parent?: Data): Data[] =>
    this.list(type, parent).filter(({ status }) => status !== 'REMOVED');

  list(type: ResourceType, parent?: Data): Data[] {
    const name = parent && String(parent.resourceName);
    const all =
      CONSTANTS[type] ??
      this.namesOf(type, name)
        .map((one) => this.get(one))
        .filter(isData);
    return name ? all.filter((data) => Object.values(data).includes(name)) : all;
  }

  protected namesOf(type: ResourceType, parentName?: string): string[] {
    return this.account.list(type, parentName).map(({ name }) => name);
  }

  lineage(type: ResourceType, data: Data): Lineage {
    const lineage: Lineage = { customer: this.get(this.account.name), [type]: data };
    for (const [key, linkedType] of LINKED)
      if (data[key] !== undefined) Object.assign(lineage, this.lineageOf(linkedType, String(data[key])));
    return lineage;
  }

  protected lineageOf(type: ResourceType, name: string): Lineage | undefined {
    return this.once(name, () => this.freshLineageOf(type, name));
  }

  protected freshLineageOf(type: ResourceType, name: string): Lineage | undefined {
    const data = this.get(name);
    return data && this.lineage(type, data);
  }
}
