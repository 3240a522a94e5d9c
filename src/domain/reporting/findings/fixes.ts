import type { EntityLevel } from '../../campaigns/entity.js';
import type { Fields } from '../../campaigns/fields.js';

/** For each entity, the values that its findings saw and those that fix them. */
export type Fixes = Map<string, { type: EntityLevel; name: string; seen: Fields; set: Fields }>;
