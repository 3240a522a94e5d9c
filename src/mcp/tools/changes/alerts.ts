import { z } from 'zod';
import { revertAlerts } from '../../../services/changes/revert-alerts.js';
import type { Call } from '../../tool.js';

export const alerts = z
  .array(z.object({ code: z.string(), message: z.string(), actionId: z.string(), url: z.string() }))
  .optional();

export async function alertsFor({ deps, principal }: Call): Promise<z.infer<typeof alerts>> {
  const found = await revertAlerts(deps, principal.workspace.id, principal);
  return found.length > 0 ? found : undefined;
}
