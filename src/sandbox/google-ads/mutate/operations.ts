import { at, failure, notFound } from '../errors.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, type Field, idsIn, isResourceType, setValue, snake, valueAt } from '../vocabulary/schema.js';
import type { Staged } from '../world.js';
import type { Mutable } from './mutable.js';
import { required } from './rules.js';
import type { Transaction } from './transaction.js';

export interface Kind extends Mutable {
  type: ResourceType;
  fields: Field[];
}

const pathOf = ({ name, owner }: Field) => name.slice(owner.length + 1);

function find(view: Transaction, { type, collection, under }: Kind, name: unknown): Data {
  if (!name) throw failure('requestError.RESOURCE_NAME_MISSING', 'Resource name is missing.');
  const ids = under ? '\\d+(?:~\\w+)+' : '\\d+';
  const owner = new RegExp(`^(customers/\\d+)/${collection}/${ids}$`).exec(String(name))?.[1];
  if (!owner) throw failure('requestError.RESOURCE_NAME_MALFORMED', `Resource name '${name}' is malformed.`);
  if (owner !== view.account.name)
    throw failure('requestError.INVALID_CUSTOMER_ID', `'${name}' belongs to another customer.`);
  view.refuseSecondChange(name);
  const data = view.get(name);
  if (!data) throw notFound();
  view.refuseRemoved(type, data);
  return data;
}

function maskedFields({ type, fields }: Kind, mask: unknown): Field[] {
  if (!mask)
    throw failure('fieldMaskError.FIELD_MASK_MISSING', 'The field mask must be provided for update operations.');
  return String(mask)
    .split(',')
    .map(snake)
    .filter((path) => path !== 'resource_name')
    .map((path) => {
      const field = fields.find(({ name }) => name === `${type}.${path}`);
      if (field && (field.type !== 'message' || field.isList)) return field;
      // A text that is selected whole is masked by its leaf.
      const whole = fields.find(
        ({ name, type: of, isList }) => of === 'message' && !isList && `${name}.text` === `${type}.${path}`,
      );
      if (whole) return { ...whole, keys: [...whole.keys, 'text'] };
      throw field || fields.some(({ name }) => name.startsWith(`${type}.${path}.`))
        ? failure('fieldMaskError.FIELD_HAS_SUBFIELDS', `The field mask updated a field with subfields: '${path}'.`)
        : failure('fieldMaskError.FIELD_NOT_FOUND', `The field mask contained an invalid field: '${path}'.`);
    });
}

function update(view: Transaction, kind: Kind, operation: Data): Staged {
  const sent = view.resolve(operation.update) as Data;
  const before = at(['update', 'resource_name'], () => find(view, kind, sent.resourceName));
  const fields = at(['update_mask'], () => maskedFields(kind, operation.updateMask));
  const [after, params] = [structuredClone(before), {}];
  for (const { keys, isFixed } of fields) {
    if (isFixed)
      throw failure(
        'fieldError.IMMUTABLE_FIELD',
        'Field cannot be modified by an update.',
        'update',
        ...keys.map(snake),
      );
    for (const data of [after, params]) setValue(data, keys, valueAt(sent, keys));
  }
  const mask = fields.map(pathOf);
  for (const rule of [...(kind.update || []), ...kind.rules]) at(['update'], () => rule({ view, before, after, mask }));
  return { op: 'update', type: kind.type, before, after, params };
}

function remove(view: Transaction, kind: Kind, operation: Data): Staged {
  return at(['remove'], () => {
    const before = find(view, kind, view.resolve(operation.remove));
    const after = { ...before, ...(before.status ? { status: 'REMOVED' } : { isGone: true }) };
    for (const rule of kind.remove || []) rule({ view, before, after, mask: [] });
    return { op: 'remove', type: kind.type, before, after, params: {} };
  });
}

/** A temporary id is negative, and unique in its request across all types. */
function temporaryIdIn(view: Transaction, { collection }: Kind, name: string): string {
  const id = new RegExp(`^${view.account.name}/${collection}/(?:-?\\d+~)?(-\\d+)$`).exec(name)?.[1];
  if (!id)
    throw failure(
      'newResourceCreationError.CANNOT_SET_ID_FOR_CREATE',
      'Do not set the id when creating.',
      'resource_name',
    );
  if (view.temporary.has(id))
    throw failure(
      'newResourceCreationError.DUPLICATE_TEMP_IDS',
      'Two resources have the same temporary id.',
      'resource_name',
    );
  return id;
}

function create(view: Transaction, kind: Kind, operation: Data): Staged {
  const { type, collection, fields, under = [], create: making } = kind;
  const { resourceName, ...sent } = operation.create as Data;
  return at(['create'], () => {
    if (view.account.customer.isManager)
      throw failure('requestError.CANNOT_BE_EXECUTED_BY_MANAGER_ACCOUNT', 'A manager account has no campaigns.');
    const { defaults, rules = [], idOf, again, identify } = making || {};
    const temporaryId = resourceName && idOf !== null ? temporaryIdIn(view, kind, String(resourceName)) : undefined;
    const params = view.resolve(sent) as Data;
    const after = { ...defaults, ...(view.resolve(sent) as Data) };
    const mask = fields.filter(({ keys }) => valueAt(after, keys) !== undefined).map(pathOf);
    const edit = { view, before: {}, after, mask };
    for (const field of under) {
      if (after[camel(field)] === undefined) throw required(field);
      if (isResourceType(field)) view.refuseRemoved(field, view.linked(after, field), field);
    }
    for (const rule of [...rules, ...kind.rules]) rule(edit);

    const id = idOf === null ? undefined : (idOf?.(edit) ?? view.account.newId());
    const ids = [...under.map((field) => idsIn(after[camel(field)])), id ?? []].flat();
    after.resourceName = `${view.account.name}/${collection}/${ids.join('~')}`;
    const before = view.get(after.resourceName);
    if (temporaryId && id) view.temporary.set(temporaryId, id);
    if (before && again === 'reuse') return { op: 'create', type, before, after: before, params, isImplied: true };
    if (before && before.status !== 'REMOVED' && again && again !== 'reuse')
      throw failure(again, 'The resource already exists.');
    view.refuseSecondChange(after.resourceName);
    if (id) (identify ?? (() => Object.assign(after, { id })))(edit, id);
    // An image's bytes are not kept, even in the list of writes.
    setValue(params, ['imageAsset', 'data'], undefined);
    return { op: 'create', type, before: {}, after, params };
  });
}

export const ACTIONS = { create, update, remove };
