import { addDays } from '../../domain/days.js';
import type { Clock } from '../../domain/time.js';
import type { Journal } from '../journal.js';
import type { LiveSettings } from '../settings.js';
import { Account, latest, type Version } from './account.js';
import { type Change, changeEvent, type Editor, momentIn } from './change-events.js';
import { type Customer, Customers } from './customers.js';
import { seedAccount } from './seed/account.js';
import { View } from './view.js';
import type { ResourceType } from './vocabulary/fields.js';
import type { Data } from './vocabulary/schema.js';

export interface Write extends Editor {
  at: string;
  op: 'create' | 'update' | 'remove';
  type: ResourceType;
  customerId: string;
  resourceName: string;
  /** The last id in the resource name. */
  id: string;
  /** What was sent, as far as it was masked. */
  params: Data;
}

export type Staged = Change &
  Pick<Write, 'op' | 'params'> & {
    /** Google's own doing, such as the ad inside a new `ad_group_ad`: neither a write nor history. */
    isImplied?: boolean;
  };

/** One request's changes are one line, so that a crash keeps all of them or none. */
interface Commit {
  customerId: string;
  versions: [ResourceType, Version][];
  writes: Write[];
}

export type JournalEntry = { seededAt: string } | Commit;

export interface WorldOptions {
  clock: Clock;
  settings: LiveSettings;
  journal: Journal<JournalEntry>;
  size: { accounts: number; campaigns: number; searchTerms?: number; resultDays?: number };
}

/** Everything that the simulated Google Ads knows. */
export class World {
  readonly customers: Customers;
  readonly writes: Write[] = [];
  private readonly accounts = new Map<string, Account>();
  private readonly seededAt: number;

  constructor(private readonly options: WorldOptions) {
    const { clock, journal, size } = options;
    this.customers = new Customers(size.accounts);
    const entries = journal.read();
    const first = entries.find((entry) => 'seededAt' in entry) ?? { seededAt: clock.now().toISOString() };
    if (entries.length === 0) journal.append(first);
    this.seededAt = Date.parse(first.seededAt);
    for (const entry of entries) if ('versions' in entry) this.apply(entry);
  }

  /** Seeded when first asked for, so that a thousand accounts start as fast as one. */
  account(customer: Customer): Account {
    const known = this.accounts.get(customer.id);
    if (known) return known;
    const account = new Account(customer);
    seedAccount(account, this.customers.under(customer.id), this.options.size, this.seededAt);
    this.accounts.set(customer.id, account);
    return account;
  }

  get settings(): LiveSettings {
    return this.options.settings;
  }

  view = (customer: Customer): View => new View(this.account(customer), this.options.clock.now().getTime());

  commit(account: Account, changes: Staged[], editor: Editor): void {
    if (changes.length === 0) return;
    const { clock, settings, journal } = this.options;
    const now = clock.now();
    const customerId = account.customer.id;
    const timing = {
      from: addDays(account.dayAt(+now), 1),
      visibleAt: settings.readLagMs > 0 ? +now + settings.readLagMs : 0,
    };
    const [moment, at] = [momentIn(account, +now), now.toISOString()];
    const staged = new Map(changes.map(({ after }) => [after.resourceName, after]));
    const find = (name: unknown) => staged.get(name) ?? latest(account.get(name));
    const versions = changes.flatMap((change, index) => {
      const event = !change.isImplied && changeEvent(account, change, editor, moment, index, find);
      const placed: Commit['versions'] = [[change.type, { data: change.after, ...timing }]];
      if (event) placed.push(['change_event', { data: event, ...timing }]);
      return placed;
    });
    const sent = changes.filter(({ isImplied }) => !isImplied);
    const writes = sent.map(({ op, type, after, params }): Write => {
      const resourceName = String(after.resourceName);
      return {
        at,
        op,
        type,
        customerId,
        resourceName,
        id: resourceName.replace(/.*[/~]/, ''),
        params,
        ...editor,
      };
    });
    journal.append({ customerId, versions, writes });
    this.apply({ customerId, versions, writes });
  }

  private apply({ customerId, versions, writes }: Commit): void {
    const customer = this.customers.get(customerId);
    if (!customer) return;
    for (const [type, version] of versions) this.account(customer).place(type, version);
    this.writes.push(...writes);
  }
}
