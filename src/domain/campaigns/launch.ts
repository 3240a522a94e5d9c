import type { Plan } from '../changes/plan.js';
import { groupBy } from '../collections.js';
import { Refusal } from '../refusal.js';
import { plural } from '../text.js';
import type { EntityLevel } from './entity.js';

/** A reason why a description cannot be built. */
export interface Fault {
  /** Such as `campaigns[0].adSets[1].ads[2].headlines[0]`. */
  path: string;
  /** The `key` of the campaign, ad set or ad at fault. */
  key?: string;
  code: string;
  message: string;
}

/** What became of one campaign, ad set or ad of a description. It has a row, or it exists. */
export interface Placed {
  type: EntityLevel;
  path: string;
  key?: string;
  name: string;
  /** Also the id of the row's one step, whose result is the new entity's id. */
  rowId: string | null;
  existingId: string | null;
}

export interface Launch {
  /** Without rows if everything exists already, or if there are faults. */
  plan: Plan;
  placed: Placed[];
  faults: Fault[];
}

const MOST_FAULTS_SHOWN = 30;

/** Faults that say the same of many ads are said once. */
function describeFaults(faults: Fault[]): string {
  const alike = [...groupBy(faults, ({ path, message }) => `${path.replace(/\[\d+\]/g, '')} ${message}`).values()];
  const lines = alike.slice(0, MOST_FAULTS_SHOWN).map(([first, ...others]) => {
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    return `${first?.path}${more}: ${first?.message}`;
  });
  const left = alike.length - lines.length;
  return [...lines, ...(left > 0 ? [`And ${plural(left, 'other fault')}.`] : [])].join(' ');
}

/** Its code is that of its faults, if they all have the same. */
export class LaunchRefusal extends Refusal {
  constructor(readonly faults: Fault[]) {
    const [code, ...otherCodes] = new Set(faults.map((fault) => fault.code));
    super(code && otherCodes.length === 0 ? code : 'invalid_campaign', describeFaults(faults));
  }
}

/** The name of the field at the end of a fault's path, such as `headlines`. */
export const fieldOf = ({ path }: Fault): string => /(\w+)(\[\d+\])*$/.exec(path)?.[1] ?? path;

/** For `catch`. A caller who never saw the description must be told of each fault in its own terms. */
export const rewordFaults =
  (reword: (fault: Fault) => Fault) =>
  (error: unknown): never => {
    throw error instanceof LaunchRefusal ? new LaunchRefusal(error.faults.map(reword)) : error;
  };
