import type { Client } from '@temporalio/client';

export type WorkflowName = keyof typeof import('../../workflows/index.js');

/** Where runs are started. */
export interface Queue {
  client: Client;
  taskQueue: string;
  /** Whether the namespace knows our search attributes. */
  searchable: boolean;
}
