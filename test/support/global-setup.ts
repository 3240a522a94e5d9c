import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { pino } from 'pino';
import type { TestProject } from 'vitest/node';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { registerSearchAttributes } from '../../src/runtime/temporal/search-attributes.js';
import { createMigratedTemplate, runSql, type Servers, startServers } from './servers.js';

declare module 'vitest' {
  interface ProvidedContext {
    servers: Servers;
    /** The workflows, with the interceptor that skips timers. */
    skippingBundle: string;
  }
}

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Each test has a database of its own, so the product's lock would not keep two of them from doing this at once. */
async function addSearchAttributes(address: string) {
  const connection = await Connection.connect({ address });
  await registerSearchAttributes(new Client({ connection }), pino()).finally(() => connection.close());
}

export default async function setup(project: TestProject) {
  const cleanup = new Cleanup();
  try {
    const servers = await startServers(cleanup);
    await addSearchAttributes(servers.temporalAddress);
    // Only a loss of power could tell, and the tests that kill Postgres have a cluster of their own.
    await runSql(servers.databaseUrl, 'alter system set fsync = off', 'select pg_reload_conf()');
    await createMigratedTemplate(servers.databaseUrl);
    const { code } = await bundleWorkflowCode({
      workflowsPath: pathOf('../../src/workflows/index.ts'),
      workflowInterceptorModules: [pathOf('timer-interceptor.ts')],
      logger: new DefaultLogger('WARN'),
    });
    const skippingBundle = join(servers.dataDir, 'skipping-bundle.js');
    await writeFile(skippingBundle, code);
    project.provide('servers', servers);
    project.provide('skippingBundle', skippingBundle);
  } catch (error) {
    await cleanup.run();
    throw error;
  }
  return () => cleanup.run();
}
