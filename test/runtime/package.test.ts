import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '../../src/runtime/embedded/programs.js';
import { testCleanup } from '../support/app.js';
import { startRegistry } from '../support/registry.js';
import { machineEnvironment, scratchDirectory } from '../support/servers.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const SOURCES = [
  'package.json',
  'package-lock.json',
  '.npmrc',
  'tsconfig.json',
  'tsconfig.build.json',
  'src',
  'migrations',
];

type Shell = (program: string, ...args: string[]) => Promise<{ stdout: string; stderr: string }>;

const WAYS: Record<string, (source: string, shell: Shell) => Promise<string>> = {
  async 'the archive of `npm pack`'(source, shell) {
    cpSync(join(ROOT, 'dist'), join(source, 'dist'), { recursive: true });
    // Some versions of npm build even when told not to.
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
    return join(source, (await shell('npm', 'pack', '--ignore-scripts')).stdout.trim().replace(/.*\n/s, ''));
  },
  async 'a git URL'(source, shell) {
    await shell('git', 'init');
    await shell('git', 'add', '.');
    await shell('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message=All');
    return `git+${pathToFileURL(source)}`;
  },
};

test.each(Object.entries(WAYS))(
  'installed from %s into an empty folder, it plays the demo',
  { timeout: 900_000 },
  async (_, publish) => {
    const cleanup = testCleanup();
    const [source, folder] = await Promise.all([scratchDirectory(cleanup), scratchDirectory(cleanup)]);
    // A copy, since building in the checkout would rewrite what other tests are running.
    for (const name of SOURCES) cpSync(join(ROOT, name), join(source, name), { recursive: true });
    const cache = (await run('npm', ['config', 'get', 'cache'])).stdout.trim();
    const env = {
      ...machineEnvironment(),
      npm_config_registry: await startRegistry(cache, cleanup),
      npm_config_cache: cache,
      npm_config_noproxy: '127.0.0.1',
      npm_config_audit: 'false',
      npm_config_update_notifier: 'false',
      npm_config_loglevel: 'error',
    };
    const shellIn =
      (cwd: string): Shell =>
      (program, ...args) =>
        run(program, args, { cwd, env });

    await shellIn(folder)('npm', 'install', `--prefix=${folder}`, await publish(source, shellIn(source)));
    const { stdout, stderr } = await shellIn(folder)('npx', '--no', 'countersign', 'demo');
    expect(stdout).toMatch(/blocked.*awaiting_approval.*landed/s);
    expect(stderr).not.toContain('lost a connection');
  },
);
