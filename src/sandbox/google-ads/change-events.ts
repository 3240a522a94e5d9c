import { isDeepStrictEqual } from 'node:util';
import { type Account, latest } from './account.js';
import { dateTimeIn } from './gaql/dates.js';
import type { ResourceType } from './vocabulary/fields.js';
import { camel, type Data, enumValues, fieldsOf, setValue, valueAt } from './vocabulary/schema.js';

export interface Editor {
  userEmail: string;
  clientType: 'GOOGLE_ADS_API' | 'GOOGLE_ADS_WEB_CLIENT';
}

export interface Change {
  type: ResourceType;
  /** Empty for a create. */
  before: Data;
  after: Data;
}

export const momentIn = ({ customer }: Account, ms: number) => ({ ms, local: dateTimeIn(customer.timeZone, ms) });

/** Google records nothing for an update that changes no value, nor for some resources, asset groups among them. */
export function changeEvent(
  account: Account,
  { type, before, after }: Change,
  editor: Editor,
  at: { ms: number; local: string },
  index: number,
  find = (name: unknown) => latest(account.get(name)),
): Data | undefined {
  const changeResourceType = type.toUpperCase();
  if (!enumValues('ChangeEventResourceType')?.includes(changeResourceType)) return undefined;
  const changed = fieldsOf(type).filter(({ keys }) => {
    const [old, now] = [valueAt(before, keys), valueAt(after, keys)];
    return old !== now && !isDeepStrictEqual(old, now);
  });
  if (changed.length === 0) return undefined;
  const changedIn = (data: Data) => {
    const values: Data = {};
    for (const { keys } of changed) setValue(values, keys, valueAt(data, keys));
    return { [camel(type)]: values };
  };
  const adGroup = type === 'ad_group' ? after.resourceName : (after.adGroup ?? valueAt(after, ['own', 'adGroup']));
  const spender = after.explicitlyShared ? undefined : account.list('campaign', String(after.resourceName))[0]?.name;
  // The history tells the removal of a campaign or an ad group as an update of its status.
  const isRemoval = after.status === 'REMOVED' && !['campaign', 'ad_group'].includes(type);
  return {
    resourceName: `${account.name}/changeEvents/${Math.floor(at.ms) * 1000}~${account.count('change_event')}~${index}`,
    changeDateTime: at.local,
    changeResourceType,
    changeResourceName: after.resourceName,
    ...editor,
    resourceChangeOperation: isRemoval ? 'REMOVE' : before.resourceName ? 'UPDATE' : 'CREATE',
    oldResource: changedIn(before),
    newResource: changedIn(after),
    changedFields: changed.map(({ keys }) => keys.join('.')).join(),
    campaign: type === 'campaign' ? after.resourceName : (after.campaign ?? find(adGroup)?.campaign ?? spender),
    adGroup,
  };
}
