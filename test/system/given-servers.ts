import { inject } from 'vitest';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { createDatabase } from '../support/servers.js';

/** The settings of an installation on the tests' shared servers, with an empty database and a task queue of its own. */
export async function onGivenServers(dataDir: string, cleanup: Cleanup) {
  const { databaseUrl, temporalAddress } = inject('servers');
  return {
    DATABASE_URL: await createDatabase(databaseUrl, cleanup),
    TEMPORAL_ADDRESS: temporalAddress,
    TEMPORAL_TASK_QUEUE: dataDir,
    COUNTERSIGN_DATA_DIR: dataDir,
    COUNTERSIGN_SECRET: 's'.repeat(32),
  };
}
