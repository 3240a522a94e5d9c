import type { Editor } from '../change-events.js';
import { AdsFailure, ApiError, at, collecting, failure, type Problem } from '../errors.js';
import { readBody, type Shape, shapeOf } from '../json-body.js';
import type { View } from '../view.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, fieldsOf, listAt, parseFields, snake } from '../vocabulary/schema.js';
import type { Staged, World } from '../world.js';
import { MUTABLE, type Mutable } from './mutable.js';
import { ACTIONS, type Kind } from './operations.js';
import { Transaction } from './transaction.js';

const MOST_OPERATIONS = 10_000;

/** By the key of its operation, such as `campaignOperation`. */
const KINDS = new Map(
  (Object.entries(MUTABLE) as [ResourceType, Mutable][]).map(([type, mutable]): [string, Kind] => [
    `${camel(type)}Operation`,
    { ...mutable, type, fields: fieldsOf(type) },
  ]),
);

function operationShape({ fields, extras = '', writeOnly = '', create, update, remove }: Kind): Shape {
  const resource = shapeOf([...fields, ...parseFields('', writeOnly)]);
  return {
    ...shapeOf(`${extras} ${update === false ? '' : 'update_mask'} ${remove === false ? '' : 'remove'}`),
    ...(create && { create: resource }),
    ...(update !== false && { update: resource }),
  };
}

const REQUEST: Shape = {
  ...shapeOf('customer_id partial_failure:bool validate_only:bool response_content_type:ResponseContentType'),
  mutateOperations: [Object.fromEntries([...KINDS].map(([key, kind]) => [key, operationShape(kind)]))],
};

/** The one field that is set of a `oneof`. */
function chosen(message: Data, names: string[]): string {
  const [name, second] = names.filter((one) => message[one] !== undefined);
  if (second)
    throw new ApiError(400, `Invalid JSON payload received. Oneof field is already set. Cannot set '${second}'`);
  if (!name)
    throw failure(
      'requestError.OPERATION_REQUIRED',
      "Mutate operations must have 'create', 'update', or 'remove' specified.",
    );
  return name;
}

function stage(view: Transaction, wrapped: Data, index: number): Staged {
  const key = at(['mutate_operations', index], () => chosen(wrapped, Object.keys(wrapped)));
  const [operation, kind] = [wrapped[key] as Data, KINDS.get(key) as Kind];
  const path = ['mutate_operations', index, snake(key)];
  const action = at(path, () => chosen(operation, Object.keys(ACTIONS))) as keyof typeof ACTIONS;
  const change = at(path, () => ACTIONS[action](view, kind, operation));
  if (!change.isImplied) view.stage(change);
  for (const [subject, check] of kind.wholes?.(view, change) ?? [])
    view.checks.set(subject, () => at([...path, action], check));
  return change;
}

export function mutate(world: World, { account, now }: View, body: Buffer, editor: Editor): Data {
  const request = readBody(body, REQUEST);
  const { partialFailure, validateOnly, responseContentType } = request;
  const operations = listAt(request, 'mutateOperations');
  if (operations.length === 0)
    throw failure('requestError.REQUIRED_FIELD_MISSING', 'The required field was not present.', 'mutate_operations');
  if (operations.length > MOST_OPERATIONS)
    throw failure('requestError.TOO_MANY_MUTATE_OPERATIONS', 'Received too many operations in the request.');

  const view = new Transaction(account, now, world.settings);
  const problems: Problem[] = [];
  const broken: Problem[] = [];
  const mutateOperationResponses = operations.map((operation, index) => {
    const change = collecting(problems, () => stage(view, operation, index));
    // Google judges an asset group after each run of operations on links, and not only at the end.
    if (
      change &&
      operation.assetGroupAssetOperation &&
      !operations[index + 1]?.assetGroupAssetOperation &&
      problems.length === 0
    )
      for (const check of view.takeChecks(`${account.name}/assetGroups/`)) collecting(broken, check);
    if (!change) return {};
    const { own: _, ...after } = change.after;
    const resource = responseContentType === 'MUTABLE_RESOURCE' && change.op !== 'remove' ? after : undefined;
    return { [`${camel(change.type)}Result`]: { resourceName: after.resourceName, [camel(change.type)]: resource } };
  });
  if (problems.length === 0 || partialFailure) for (const check of view.takeChecks()) collecting(broken, check);
  if (broken.length > 0) throw new AdsFailure([...problems, ...broken]);
  const refusal = problems[0] && new AdsFailure(problems);
  if (refusal && !partialFailure) throw refusal;
  const partialFailureError = refusal && { code: 3, message: problems[0]?.message, details: refusal.details() };
  if (validateOnly) return { partialFailureError };
  world.commit(account, [...view.staged.values()], editor);
  return { partialFailureError, mutateOperationResponses };
}
