import { validEdit } from '../../domain/layered-settings.js';
import { Refusal } from '../../domain/refusal.js';
import { RULES } from '../../domain/reporting/findings/review.js';
import { type Standard, standardSettings } from '../../domain/reporting/findings/standard.js';
import { currentStandard, insertStandard } from '../../store/reporting/standards.js';
import { Reach } from '../access/accounts.js';
import { type SettingsEdit, storeEdit } from '../changes/edit-settings.js';
import type { Deps } from '../deps.js';
import { refreshReviews } from './reviews.js';

const STANDARDS = { kind: 'standard.changed', current: currentStandard, insert: insertStandard } as const;

/** Stores a new version, and evaluates the accounts against it so that the next reader need not. */
export async function editStandard(deps: Deps, request: SettingsEdit): Promise<Standard> {
  const edit = validEdit(standardSettings, request.values, 'invalid_standard');
  const unknown = edit.disabledRules?.find((id) => !RULES.has(id));
  if (unknown)
    throw new Refusal(
      'invalid_standard',
      `disabledRules: there is no rule ${unknown}. The rules are ${[...RULES.keys()].join(', ')}.`,
    );
  const standard = await storeEdit(deps, STANDARDS, request, edit);
  await refreshReviews(deps, (await Reach.of(deps.db, request.workspaceId)).ids);
  return standard;
}
