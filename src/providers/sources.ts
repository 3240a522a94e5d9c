import type { SourceDefinition } from './record-source.js';

/** The sources whose records are synced. */
export const RECORD_SOURCES: SourceDefinition[] = [
  // One line for each.
];
