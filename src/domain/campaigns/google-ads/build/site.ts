import { Changes, type Fault, type Origin } from '../../../changes/atomic.js';
import type { Day } from '../../../days.js';
import { fromMajor } from '../../../money.js';
import { type Part, type PartKind, parseKeyword, type ValueName, type Values } from '../parts.js';
import type { CampaignSpec, Channel } from './description.js';

/** What was read from the account for one description. */
export interface BuildFacts {
  today: Day;
  /** Those that it names by id. */
  campaign?: Part;
  adGroups: Map<string, Part>;
  assets: Map<string, Part>;
  /** The id of a place or a language. They keep their own record of what they do not know. */
  constants: Record<'placeId' | 'languageId', (given: string, path: string) => string | undefined>;
}

/** The campaign that is built, or built under. */
export interface Roof {
  id: string;
  channel: Channel;
  values: Values;
  spec: CampaignSpec;
}

export const CHANNEL_NAMES: Record<Channel, string> = {
  search: 'Search',
  display: 'Display',
  demand_gen: 'Demand Gen',
  performance_max: 'Performance Max',
};

const WORLDWIDE = 'worldwide';

export const microsOf = (amount: number | undefined) => (amount === undefined ? undefined : String(fromMajor(amount)));

/** The paths of values whose inputs lie directly under `path`. */
export const pathsUnder = (path: string, inputs: Partial<Record<ValueName, string>>): Origin['paths'] =>
  Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, `${path}.${input}`]));

/** Where the parts of a campaign or of a group go. */
export interface Spot {
  path: string;
  owner: string;
  parent: Values;
  criterion: PartKind;
}

/** One description on its way to changes. It goes on after a fault, so that all are found. */
export class Site {
  readonly changes = new Changes();
  readonly faults: Fault[] = [];
  readonly notes: string[] = [];

  constructor(readonly facts: BuildFacts) {}

  fault(path: string, message: string): void {
    this.faults.push({ path, message });
  }

  require<Spec>(path: string, spec: Spec, ...inputs: (keyof Spec & string)[]): void {
    for (const input of inputs) if (spec[input] === undefined) this.fault(`${path}.${input}`, 'this is required.');
  }

  /** Nothing that is given is dropped silently. */
  refuse<Spec>(path: string, spec: Spec, inputs: string[], why: string): void {
    for (const input of inputs)
      if (spec[input as keyof Spec] !== undefined) this.fault(`${path}.${input}`, `leave it out: ${why}.`);
  }

  /** Creates a part for each item of the list `input`. An item without values is skipped. */
  each<Item>(
    { path, owner, parent }: Omit<Spot, 'criterion'>,
    kind: PartKind,
    input: string,
    items: Item[] = [],
    valuesOf: (item: Item, path: string) => Values | undefined,
  ): void {
    items.forEach((item, index) => {
      const own = `${path}.${input}[${index}]`;
      const values = valuesOf(item, own);
      if (values) this.changes.create(kind, { ...parent, ...values }, { path: own, owner });
    });
  }

  keywords(spot: Spot, input: 'keywords' | 'negativeKeywords', written: string[] | undefined): void {
    this.each(spot, spot.criterion, input, written, (one) => ({
      ...parseKeyword(one),
      negative: input !== 'keywords',
    }));
  }

  /** With no location Google shows ads everywhere, so that has to be asked for. */
  targeting(spot: Spot, spec: Pick<CampaignSpec, 'locations' | 'excludedLocations' | 'languages'>): void {
    const { locations = [], excludedLocations, languages } = spec;
    const isWorldwide = locations.length === 1 && locations[0]?.toLowerCase() === WORLDWIDE;
    if (locations.length === 0)
      this.fault(`${spot.path}.locations`, `give country codes such as US, place ids, or ["${WORLDWIDE}"].`);
    if (isWorldwide) this.notes.push(`${spot.owner} is shown worldwide.`);
    const { placeId, languageId } = this.facts.constants;
    const targeted = new Set<string>();
    this.each(spot, spot.criterion, 'locations', isWorldwide ? [] : locations, (given, path) => {
      const id = placeId(given, path);
      if (id) targeted.add(id);
      return id ? { placeId: id, negative: false } : undefined;
    });
    this.each(spot, spot.criterion, 'excludedLocations', excludedLocations, (given, path) => {
      const id = placeId(given, path);
      if (id && targeted.has(id)) this.fault(path, `"${given}" is in locations too.`);
      return id ? { placeId: id, negative: true } : undefined;
    });
    this.each(spot, spot.criterion, 'languages', languages, (given, path) => {
      const id = languageId(given, path);
      return id ? { languageId: id } : undefined;
    });
  }
}
