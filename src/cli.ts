#!/usr/bin/env node
import { Command } from 'commander';
import { Refusal } from './domain/refusal.js';
import { VERSION } from './domain/version.js';
import { PlatformError } from './providers/platform-error.js';
import { addRunCommands } from './runtime/commands/run-commands.js';

const program = new Command('countersign')
  .description('AI agents propose changes to ad accounts. People approve them.')
  .version(VERSION);
addRunCommands(program);

// The operator's commands load most of the product, which `start` would rather do while its servers boot.
if (!program.commands.some((command) => command.name() === process.argv[2])) {
  (await import('./runtime/commands/people-commands.js')).addPeopleCommands(program);
  (await import('./runtime/commands/credential-commands.js')).addCredentialCommands(program);
  (await import('./runtime/commands/connect-command.js')).addConnectCommand(program);
  (await import('./runtime/commands/policy-commands.js')).addPolicyCommands(program);
  (await import('./runtime/commands/signal-commands.js')).addSignalCommands(program);
  (await import('./runtime/commands/backup-commands.js')).addBackupCommands(program);
  (await import('./runtime/commands/doctor-command.js')).addDoctorCommand(program);
  (await import('./runtime/commands/standard-commands.js')).addStandardCommands(program);
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Refusal || error instanceof PlatformError ? error.message : error);
  process.exitCode = 1;
}
// A worker that had to be abandoned would keep the process alive.
process.stdout.write('', () => process.exit());
