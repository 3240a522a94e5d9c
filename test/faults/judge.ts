import { isDeepStrictEqual } from 'node:util';
import { present } from '../../src/domain/collections.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import type { Write as GoogleWrite } from '../../src/sandbox/google-ads/world.js';
import type { Write as MetaWrite } from '../../src/sandbox/meta/world.js';
import type { Case, Params, Schedule } from './cases.js';
import type { Rig } from './rig.js';

export type Write = MetaWrite | GoogleWrite;

/** How a case ended. */
export interface Ending {
  outcome: ProposalSummary;
  /** What the sandbox took in its account during the round. */
  writes: Write[];
  wasRefused: boolean;
}

/** Sentences about what is wrong. One that does not apply is false. */
type Findings = (string | false)[];

const META_BUILD = ['campaign', 'adset', 'creative', 'ad'];
const GOOGLE_ENTITIES = ['campaign', 'ad_group', 'ad_group_ad'];
/** Its location and its language are a criterion each. */
const GOOGLE_BUILD = [
  ...GOOGLE_ENTITIES,
  ...['campaign_budget', 'campaign_criterion', 'campaign_criterion', 'ad_group_criterion', 'label'],
].sort();

const typesOf = (writes: Write[]): string[] => writes.map(({ type }) => type);

/** What was made must be paused, and be just what the proposal knows of. */
function madeEntities({ status, preview }: ProposalSummary, entities: Write[]): Findings {
  const known = preview.rows.flatMap(({ created = [] }) => created.map(({ id }) => id));
  const made = entities.map(({ id }) => id);
  return [
    entities.some(({ params }) => params.status !== 'PAUSED') && 'something was created unpaused',
    !isDeepStrictEqual(known, made) && `it is ${status} and knows of [${known}], but [${made}] exist`,
  ];
}

function metaBuild({ outcome, writes }: Ending): Findings {
  const types = typesOf(writes);
  // An ad's creative is made by the ad's own request.
  const entities = writes.filter(({ type }) => type !== 'creative');
  return [
    !isDeepStrictEqual(types, META_BUILD.slice(0, types.length)) && `a duplicate or a stray write: ${types}`,
    (outcome.status === 'landed') !== (types.length === META_BUILD.length) && `it is ${outcome.status} with ${types}`,
    ...madeEntities(outcome, entities),
  ];
}

function googleBuild({ outcome, writes }: Ending): Findings {
  const types = typesOf(writes).sort();
  const entities = writes.filter(({ type }) => GOOGLE_ENTITIES.includes(type));
  return [
    !isDeepStrictEqual(types, outcome.status === 'landed' ? GOOGLE_BUILD : []) &&
      `it is ${outcome.status} with ${types}`,
    ...madeEntities(outcome, entities),
  ];
}

async function shows({ meta }: Rig, entityId: string, params: Params): Promise<boolean> {
  const [name, value] = present(Object.entries(params)[0], 'parameter');
  return (await meta.field(entityId, name)) === value;
}

async function updated(rig: Rig, updates: Map<string, Params>, { outcome, writes }: Ending): Promise<Findings> {
  const stray = writes.filter(({ id, params }) => !isDeepStrictEqual(updates.get(id), params));
  const rows = [...updates].map(async ([id, params]) => {
    const state = outcome.preview.rows.find(({ entityId }) => entityId === id)?.state;
    const isThere = await shows(rig, id, params);
    return isThere !== (state === 'verified') && `${id} is called ${state}, and is ${isThere ? '' : 'not '}there`;
  });
  return [stray.length > 0 && `writes that nobody approved: ${JSON.stringify(stray)}`, ...(await Promise.all(rows))];
}

/** Taken once the time of the revert has passed too. A change may stay only if its revert was refused, and says so. */
async function putBack(
  rig: Rig,
  schedule: Schedule,
  writes: Write[],
  refused: Case['kind'] | false,
): Promise<Findings> {
  const { entityId, before, during, startAt = '', revertAt } = schedule;
  const nameOf = ({ id, params, at }: Write) => {
    if (id === entityId && isDeepStrictEqual(params, during) && at >= startAt) return 'change';
    return id === entityId && isDeepStrictEqual(params, before) && at >= revertAt ? 'revert' : 'early or stray';
  };
  const { status, alert } = await rig.agent.status(schedule.change);
  const found = {
    // An update may be taken twice in a row.
    writes: writes.map(nameOf).filter((name, index, all) => name !== all[index - 1]),
    isBack: await shows(rig, entityId, before),
    status,
    alerts: Boolean(alert),
  };
  const wanted = !refused
    ? { writes: ['change', 'revert'], isBack: true, status: 'reverted', alerts: false }
    : refused === 'scheduled change'
      ? { writes: [], isBack: true, status: 'failed', alerts: false }
      : { writes: ['change'], isBack: false, status: 'landed', alerts: true };
  return [!isDeepStrictEqual(found, wanted) && `it came to ${JSON.stringify(found)}`];
}

function findingsOn(rig: Rig, one: Case, ending: Ending): Findings | Promise<Findings> {
  if ('schedule' in one) return putBack(rig, one.schedule, ending.writes, ending.wasRefused && one.kind);
  if ('updates' in one) return updated(rig, one.updates, ending);
  return one.kind === 'build' ? metaBuild(ending) : googleBuild(ending);
}

/** What is wrong with how a case ended. It trusts only the sandbox. */
export async function violationsIn(rig: Rig, one: Case, ending: Ending): Promise<string[]> {
  const { status, reasons } = ending.outcome;
  // A build on Meta may be uncertain only about a create that never arrived, which `madeEntities` makes sure of.
  const allowed = ending.wasRefused
    ? ['failed', 'partial']
    : ['landed', ...(one.kind === 'build' ? ['uncertain'] : [])];
  const findings = [
    ...(await findingsOn(rig, one, ending)),
    !allowed.includes(status) && `it ended ${status}: ${JSON.stringify(reasons)}`,
  ];
  return findings.flatMap((text) => (text ? `${one.kind}: ${text}` : []));
}
