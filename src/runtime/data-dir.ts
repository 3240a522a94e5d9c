import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../domain/refusal.js';
import { Keyring } from '../services/access/keyring.js';
import type { Settings } from './settings.js';

export function ensureDirectory(...parts: string[]): string {
  const path = resolve(...parts);
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  } catch (error) {
    throw new Refusal(
      'bad_data_dir',
      `Cannot use ${path} (${(error as NodeJS.ErrnoException).code}). Choose a directory that you can write to with --data-dir.`,
    );
  }
}

/** A random secret, made on first use. Linking it into place lets only one of two first uses win. */
export function secretIn(path: string): string {
  if (!existsSync(path)) {
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, 'utf8').trim();
}

export const secretFile = (settings: Settings): string => resolve(settings.COUNTERSIGN_DATA_DIR, 'secret');

export function keyringOf(settings: Settings): Keyring {
  const { COUNTERSIGN_SECRET: given, COUNTERSIGN_DATA_DIR: dataDir, COUNTERSIGN_ENCRYPTION_KEYS: keys } = settings;
  if (!given) ensureDirectory(dataDir);
  return new Keyring(given ?? secretIn(secretFile(settings)), keys);
}

export const checkpointDirectory = (settings: Settings): string => resolve(settings.COUNTERSIGN_DATA_DIR, 'audit');
