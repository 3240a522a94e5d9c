import { type Policy, policySettings } from '../../domain/changes/policy/settings.js';
import { validEdit } from '../../domain/layered-settings.js';
import { currentPolicy, insertPolicy } from '../../store/changes/policies.js';
import type { Deps } from '../deps.js';
import { type SettingsEdit, storeEdit } from './edit-settings.js';

const POLICIES = { kind: 'policy.changed', current: currentPolicy, insert: insertPolicy } as const;

export const editPolicy = (deps: Deps, request: SettingsEdit): Promise<Policy> =>
  storeEdit(deps, POLICIES, request, validEdit(policySettings, request.values, 'invalid_policy'));
