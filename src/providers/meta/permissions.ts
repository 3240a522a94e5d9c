import { z } from 'zod';
import type { MetaAccount } from './read-entity.js';

const access = z.object({ user_tasks: z.array(z.string()).default([]) });

export async function whyReadOnly({ graph, id }: MetaAccount): Promise<string | null> {
  const { user_tasks: tasks } = await graph.get(id, { fields: 'user_tasks' }, access);
  if (tasks.includes('ADVERTISE') || tasks.includes('MANAGE')) return null;
  return "The token's user may only view it. In Business settings, let them manage its campaigns.";
}
