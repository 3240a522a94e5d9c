import { ENTITY_LEVELS } from '../campaigns/entity.js';
import { groupBy, indexBy, present, unique } from '../collections.js';
import { type CreateStep, type Plan, type PlanRow, referencesOf } from './plan.js';

/** A campaign or an ad set of a launch, with what is built under it. It has a row unless it exists already. */
export interface Branch<Child> {
  id: string;
  name: string;
  row: PlanRow | null;
  children: Child[];
}
export type AdSetBranch = Branch<PlanRow>;
export type CampaignBranch = Branch<AdSetBranch>;

export const createStepOf = (row: PlanRow): CreateStep =>
  present(
    row.steps.find((step) => step.op === 'create'),
    `create step of row ${row.id}`,
  );

/** False for whatever else a plan holds beside its launch. */
export const isLaunchRow = ({ steps: [step, ...others] }: PlanRow): boolean =>
  others.length === 0 &&
  (step?.op === 'upload' || (step?.op === 'create' && ENTITY_LEVELS.some((level) => level === step.type)));

function parentOf(row: PlanRow, field: 'campaignId' | 'adGroupId'): string {
  const { from, set } = createStepOf(row);
  return from[field] ?? set[field] ?? '';
}

export function treeOf({ rows, launch }: Plan): CampaignBranch[] {
  const creating = (type: string) => rows.filter((row) => isLaunchRow(row) && row.entity.type === type);
  function branches<Child>(type: string, children: Map<string, Child[]>): Branch<Child>[] {
    const made = indexBy(creating(type), ({ id }) => id);
    return unique([...made.keys(), ...children.keys()]).map((id) => ({
      id,
      name: made.get(id)?.entity.name ?? launch?.existing[id]?.name ?? id,
      row: made.get(id) ?? null,
      children: children.get(id) ?? [],
    }));
  }
  const adSets = branches(
    'ad_group',
    groupBy(creating('ad'), (row) => parentOf(row, 'adGroupId')),
  );
  const campaignOf = ({ row, children }: AdSetBranch) =>
    row ? parentOf(row, 'campaignId') : (children[0]?.entity.parentIds[0] ?? '');
  return branches('campaign', groupBy(adSets, campaignOf));
}

/** A file is sent only for an ad that is to be made. */
export function withoutSpareUploads(rows: PlanRow[]): PlanRow[] {
  const used = new Set(rows.flatMap((row) => row.steps.flatMap(referencesOf)));
  return rows.filter((row) => row.steps.some(({ op, id }) => op !== 'upload' || used.has(id)));
}

/** What remains of a launch when only `ticked` are kept: nothing under what was dropped, and the files that the rest show. */
export function rowsKeptWith({ rows }: Plan, ticked: Set<string>): PlanRow[] {
  const kept = new Set(rows.flatMap((row) => row.steps.filter(({ op }) => op === 'upload').map(({ id }) => id)));
  // A row comes after its parent's.
  for (const row of rows.filter(({ id }) => ticked.has(id))) {
    const own = row.steps.map(({ id }) => id);
    if (row.steps.flatMap(referencesOf).every((id) => kept.has(id) || own.includes(id)))
      for (const id of own) kept.add(id);
  }
  return withoutSpareUploads(rows.filter((row) => row.steps.every(({ id }) => kept.has(id))));
}
