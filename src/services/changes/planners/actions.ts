import { type EntityLevel, nounOn } from '../../../domain/campaigns/entity.js';
import { differences, type Fields, pickFields } from '../../../domain/campaigns/fields.js';
import { ACTION_RULES, type Action, type ActionRecord } from '../../../domain/changes/actions.js';
import type { PlanRow } from '../../../domain/changes/plan.js';
import type { Capture } from '../../../domain/changes/provenance.js';
import { groupBy } from '../../../domain/collections.js';
import { fromMinor } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import type { Deps } from '../../deps.js';
import { planCopy } from './copies/ad-with-asset.js';
import { planUpdateRows, setting } from './updates.js';
import { planUpload } from './uploads.js';

export type NumberedAction = Action & { index: number; misnamed?: boolean };
type UpdateAction = Extract<NumberedAction, { type: 'adjust_budget' | 'set_status' }>;

export interface PlannedActions {
  rows: PlanRow[];
  notes: string[];
  records: ActionRecord[];
  /** By the index of each creative action. */
  captures: Map<number, Capture>;
  faults: { index: number; refusal: Refusal }[];
}

export interface CreativeRow {
  row: PlanRow;
  /** The action's target and parameters, as the platform and the staged bytes have them. */
  target: { id: string; name: string };
  params?: object;
  notes: string[];
  /** All that may be cited, or kept, about its asset. */
  capture: Capture;
}

const isUpdate = (action: NumberedAction): action is UpdateAction =>
  action.type === 'adjust_budget' || action.type === 'set_status';

const levelOf = ({ target_entity: { type } }: UpdateAction) => (type === 'ad_set' ? 'ad_group' : (type as EntityLevel));

const comparable = (name: string) => name.trim().replace(/\s+/g, ' ').toLowerCase();

function recordOf(
  action: NumberedAction,
  rowId: string | null,
  target: { id: string; name?: string },
  params?: object,
): ActionRecord {
  const given = action.target_entity.name;
  return {
    ...action,
    target_entity: { type: action.target_entity.type, ...target },
    params: { ...action.params, ...params },
    rowId,
    misnamed: Boolean(action.misnamed || (given && target.name && comparable(given) !== comparable(target.name))),
  } as ActionRecord;
}

/** Plans each typed action from live state. What cannot be done is listed in `faults`, for the caller to refuse or leave out. */
export async function planActions(
  deps: Deps,
  account: ConnectedAccount,
  actions: NumberedAction[],
): Promise<PlannedActions> {
  const planned: PlannedActions = { rows: [], notes: [], records: [], captures: new Map(), faults: [] };
  await addUpdates(deps, account, actions.filter(isUpdate), planned);
  const creations: PlanRow[] = [];
  for (const action of actions) {
    if (isUpdate(action)) continue;
    const { index } = action;
    try {
      const rowId = `c${index + 1}`;
      const { row, target, params, notes, capture } =
        action.type === 'upload_asset'
          ? await planUpload(deps, account, rowId, action)
          : await planCopy(deps, account, rowId, action, creations);
      creations.push(row);
      planned.notes.push(...notes);
      planned.records.push(recordOf(action, rowId, target, params));
      planned.captures.set(index, capture);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      planned.faults.push({ index, refusal: error });
    }
  }
  planned.rows.push(...creations);
  planned.records.sort((a, b) => a.index - b.index);
  planned.faults.sort((a, b) => a.index - b.index);
  return planned;
}

/** The checks that need no platform. */
export function checkTargets(actions: Action[]): void {
  const seen = new Map<string, number>();
  actions.forEach(({ type, target_entity: target }, index) => {
    const { targets } = ACTION_RULES[type];
    if (!targets.includes(target.type))
      throw new Refusal(
        'invalid_target',
        `actions[${index}].target_entity.type: ${type} takes ${targets.join(' or ')}.`,
      );
    if (type !== 'adjust_budget' && type !== 'set_status') return;
    const key = `${type}:${target.type}:${target.id}`;
    if (seen.has(key))
      throw new Refusal(
        'duplicate_action',
        `actions[${index}]: actions[${seen.get(key)}] is already a ${type} of that target. Keep one.`,
      );
    seen.set(key, index);
  });
}

/** A budget and a status for one target make one row, since each would otherwise find the other's write and stop. */
async function addUpdates(deps: Deps, account: ConnectedAccount, actions: UpdateAction[], planned: PlannedActions) {
  const fieldsOf = (action: UpdateAction): Fields =>
    action.type === 'set_status'
      ? { status: action.params.status }
      : { dailyBudget: String(fromMinor(action.params.new_daily_budget_minor, account.currency)) };
  const names = new Map<number, string | undefined>();
  const groups = [...groupBy(actions, ({ target_entity: { type, id } }) => `${type}:${id}`).values()] as [
    UpdateAction,
    ...UpdateAction[],
  ][];
  const requests = groups.map((group, position) => {
    const wanted: Fields = Object.assign({}, ...group.map(fieldsOf));
    const request = setting(account, { type: levelOf(group[0]), id: group[0].target_entity.id }, wanted);
    return {
      ...request,
      set({ fields }: { fields: Fields }) {
        names.set(position, fields.name ?? undefined);
        return pickFields(wanted, differences(wanted, fields));
      },
    };
  });

  const results = await planUpdateRows(deps, requests);
  groups.forEach((group, position) => {
    const result = results[position] as PlanRow | Refusal;
    const { index, target_entity: target } = group[0];
    const [name, noun] = [names.get(position), nounOn(account.platform, levelOf(group[0]))];
    if (result instanceof Refusal && result.code !== 'no_change') {
      // The usual remedies are tools of the other catalogue.
      const message = {
        entity_not_found: `"${account.name}" has no ${noun} ${target.id}. Ask the person for its id and type.`,
        other_budget_kind: `The ${noun} "${name}" has a lifetime budget, and adjust_budget sets only a daily one.`,
      }[result.code];
      planned.faults.push({ index, refusal: new Refusal(result.code, message ?? result.message) });
      return;
    }
    if (result instanceof Refusal)
      planned.notes.push(`Left out: the ${noun} "${name}" (${target.id}) is already as asked.`);
    else planned.rows.push(result);
    const rowId = result instanceof Refusal ? null : result.id;
    planned.records.push(...group.map((action) => recordOf(action, rowId, { id: target.id, name })));
  });
}
