import { z } from 'zod';
import { checkPeriod, type Period } from '../../../domain/days.js';
import type { SyncedSource } from '../../../domain/sources/source.js';
import { readableSources } from '../../../services/sources/readable.js';
import { day } from '../../inputs.js';
import { period } from '../../outputs.js';
import type { Call } from '../../tool.js';

export const askedPeriod = {
  from: day.optional().describe("In each source's time zone. By default, the 30 days that end yesterday"),
  to: day.optional(),
};

export const describedSource = z.object({
  connectionId: z.string(),
  provider: z.string(),
  name: z.string(),
  timeZone: z.string(),
  ...period.shape,
  syncedAt: z.string().nullable(),
  notes: z.array(z.string()),
});

/** A row names its source by these two, which are shorter than its id. */
export const sourceTag = { source: z.string(), provider: z.string() };

/** The sources that a call may read, no two of one provider with the same name. */
export async function sourcesFor(call: Call, { from, to }: Partial<Period>): Promise<SyncedSource[]> {
  if (from && to) checkPeriod({ from, to });
  const sources = await readableSources(call.deps, call.principal.workspace.id, call.principal, await call.reach());
  return sources.map((source) => {
    const hasTwin = sources.some(
      (other) => other !== source && other.provider === source.provider && other.name === source.name,
    );
    return hasTwin ? { ...source, name: `${source.name} (${source.connectionId.slice(0, 8)})` } : source;
  });
}
