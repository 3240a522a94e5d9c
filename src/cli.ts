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

// Only as many are loaded as it takes to find the command. From the second on they load most of the product.
const MORE_COMMANDS = [
  async () => (await import('./runtime/commands/backup-commands.js')).addBackupCommands,
  async () => (await import('./runtime/commands/people-commands.js')).addPeopleCommands,
  async () => (await import('./runtime/commands/credential-commands.js')).addCredentialCommands,
  async () => (await import('./runtime/commands/connect-command.js')).addConnectCommand,
  async () => (await import('./runtime/commands/policy-commands.js')).addPolicyCommands,
  async () => (await import('./runtime/commands/signal-commands.js')).addSignalCommands,
  async () => (await import('./runtime/commands/doctor-command.js')).addDoctorCommand,
  async () => (await import('./runtime/commands/standard-commands.js')).addStandardCommands,
];
for (const load of MORE_COMMANDS) {
  if (program.commands.some((command) => command.name() === process.argv[2])) break;
  (await load())(program);
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Refusal || error instanceof PlatformError ? error.message : error);
  process.exitCode = 1;
}
// A worker that had to be abandoned would keep the process alive.
process.stdout.write('', () => process.exit());
