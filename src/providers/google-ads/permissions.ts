import { randomUUID } from 'node:crypto';
import { attempt, PlatformError } from '../platform-error.js';
import type { Api } from './api.js';

/** Only an admin may read a user's role, so Google is asked to check a change without making it. */
export async function whyReadOnly(api: Api): Promise<string | null> {
  const mutateOperations = [{ labelOperation: { create: { name: `countersign_${randomUUID()}` } } }];
  const answer = await attempt(api.validate(mutateOperations));
  if (!(answer instanceof PlatformError)) return null;
  if (!answer.permanent && answer.kind !== 'unauthorized') throw answer;
  return `Google Ads would refuse a change. The token's user needs Standard or Admin access. ${answer.message}`;
}
