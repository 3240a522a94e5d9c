import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Ready } from '../../src/runtime/banner.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { machineEnvironment } from './servers.js';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export interface CliOptions extends Pick<SpawnOptions, 'uid' | 'gid' | 'cwd'> {
  env?: Record<string, string | undefined>;
  node?: string;
  /** Flags for Node, and the script to run. */
  program?: string[];
}

const spawnCli = (args: string[], { env, node = process.execPath, program = [CLI], ...options }: CliOptions) =>
  spawn(node, [...program, ...args], { ...options, env: { ...machineEnvironment(), ...env } });

/** Runs the built command to its end. */
export async function runCli(args: string[], options: CliOptions & { stdin?: string } = {}) {
  const child = spawnCli(args, options);
  child.stdin.end(options.stdin);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: code as number, stdout, stderr };
}

/** Starts a command that keeps running, and returns once it has printed its first line. */
export async function launchCli(args: string[], cleanup: Cleanup, options: CliOptions = {}) {
  const child = spawnCli(args, options);
  const exited = once(child, 'exit');
  const output = { lines: [] as string[], stderr: '' };
  child.stderr.on('data', (chunk) => {
    output.stderr += chunk;
  });
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return (await exited)[0] as number | null;
  };
  cleanup.add(stop);
  const lines = createInterface(child.stdout).on('line', (line) => output.lines.push(line));
  await Promise.race([once(lines, 'line'), exited]);
  if (output.lines.length === 0) throw new Error(`countersign ${args[0]} ended early: ${output.stderr}`);
  return { child, output, stop, exited };
}

export async function launchServer(args: string[], cleanup: Cleanup, options: CliOptions = {}) {
  const env = { COUNTERSIGN_RATE_LIMIT_SCALE: '1000', ...options.env };
  const launched = await launchCli([...args, '--json'], cleanup, { ...options, env });
  return { ...launched, ready: JSON.parse(launched.output.lines[0] as string) as Required<Ready> };
}
