import type { Command } from 'commander';
import { about, type Diagnosis } from '../../domain/diagnosis.js';
import { Refusal } from '../../domain/refusal.js';
import { checkConnections } from '../../services/installation/check-connections.js';
import { Cleanup } from '../cleanup.js';
import { connectDatabase } from '../database.js';
import { checkAddress, checkPostgres, checkSettings, checkTemporal, checkWork } from '../doctor/installation.js';
import { createLog } from '../log.js';
import { openDeps } from '../wiring.js';
import { command, jsonOption } from './options.js';
import { findServers } from './servers.js';

export function addDoctorCommand(program: Command): void {
  command(program, 'doctor', 'check the settings, the servers and what each connection may do, without writing')
    .addOption(jsonOption())
    .action(async (options) => {
      const found: Diagnosis[] = [];
      const cleanup = new Cleanup();
      const note = (one: Diagnosis) => {
        found.push(one);
        // Names come from the platforms, and must not steer a terminal.
        if (!options.json) console.log(`${one.level.padEnd(8)}${one.subject}: ${one.message}`.replace(/\p{Cc}/gu, ' '));
      };
      const hasFault = () => found.some(({ level }) => level === 'fault');
      try {
        for await (const one of examine(options, hasFault, cleanup)) note(one);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        note(about('Setup').fault(error.message));
      } finally {
        await cleanup.run();
      }
      if (options.json) console.log(JSON.stringify(found));
      if (hasFault()) process.exitCode = 1;
    });
}

async function* examine(
  options: { dataDir?: string },
  hasFault: () => boolean,
  cleanup: Cleanup,
): AsyncGenerator<Diagnosis> {
  const wiring = await findServers(options);
  const { settings } = wiring;
  yield* checkSettings(settings);
  yield* checkPostgres(await connectDatabase(wiring.databaseUrl, createLog(settings), cleanup));
  yield* checkTemporal(wiring.temporal, settings.TEMPORAL_TASK_QUEUE);
  yield* checkAddress(wiring.publicUrl);
  // Going on would migrate the database, or wait for a server that is not there.
  if (hasFault()) return yield about('Connections').warning('They are checked once the faults above are mended.');
  const deps = await openDeps(wiring, cleanup);
  yield* checkWork(deps, settings);
  yield* checkConnections(deps);
}
