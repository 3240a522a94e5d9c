import { addDays, type Day } from '../../../domain/days.js';
import { type Account, latest } from '../account.js';
import { billableUnit } from '../constants.js';
import type { ResourceType } from '../vocabulary/fields.js';
import type { Data } from '../vocabulary/schema.js';

const DAYS_OF_HISTORY = 90;

/** When something stopped, in days before the first start. */
export interface Stop {
  status: 'PAUSED' | 'REMOVED';
  daysAgo: number;
}

export type Seeded = Data & { resourceName: string };

/** Places resources in an account as if they had been there since its first day. */
export class Seeder {
  readonly firstDay: Day;
  readonly adsByHeadline = new Map<string, Data>();

  constructor(
    readonly account: Account,
    readonly seededAt: number,
    readonly resultDays = DAYS_OF_HISTORY,
  ) {
    this.firstDay = this.daysAgo(DAYS_OF_HISTORY);
  }

  daysAgo(count: number): Day {
    return addDays(this.account.dayAt(this.seededAt), -count);
  }

  micros = (units: number): string => String(units * billableUnit(this.account.customer.currency));

  /** `path` follows the customer's resource name. */
  put(type: ResourceType, path: string, fields: Data, stop?: Stop): Seeded {
    const data = { resourceName: `${this.account.name}${path && `/${path}`}`, ...fields };
    this.revise(type, data, this.firstDay);
    if (stop) this.revise(type, { ...data, status: stop.status }, this.daysAgo(stop.daysAgo));
    return data;
  }

  /** A resource with an id of its own. */
  add(type: ResourceType, collection: string, fields: Data, stop?: Stop): Seeded {
    const id = this.account.newId();
    return this.put(type, `${collection}/${id}`, { id, ...fields }, stop);
  }

  all = (type: ResourceType, parent?: Data): Seeded[] =>
    this.account.list(type, parent && String(parent.resourceName)).map((entity) => latest(entity) as Seeded);

  revise(type: ResourceType, data: Data, from: Day): void {
    this.account.place(type, { data, from, visibleAt: 0 });
  }
}
