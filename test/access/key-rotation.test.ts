import { expect, test } from 'vitest';
import { Keyring } from '../../src/services/access/keyring.js';
import { resealSecrets } from '../../src/store/access/sealed-secrets.js';
import { startApp } from '../support/app.js';

const SECRET = 's'.repeat(32);
const OLD = 'o'.repeat(32);
const NEW = 'n'.repeat(32);

test('a sealed value opens only with its key, in its own row, unaltered', () => {
  const keyring = new Keyring(SECRET, [OLD]);
  const sealed = keyring.seal('token', 'row');
  expect(keyring.seal('token', 'row')).not.toBe(sealed);
  expect(new Keyring(SECRET, [NEW, OLD]).open(sealed, 'row')).toBe('token');
  expect(keyring.open(new Keyring(SECRET).seal('token', 'row'), 'row')).toBe('token');
  expect(() => new Keyring(SECRET, [NEW]).open(sealed, 'row')).toThrow('COUNTERSIGN_ENCRYPTION_KEYS');
  expect(() => keyring.open(sealed, 'other')).toThrow('secret of other has been altered');
  expect(() => keyring.open(sealed.slice(0, 24), 'row')).toThrow('has been altered');
});

test('after `secrets rotate`, the new key alone opens tokens and hooks, and the old one nothing', async () => {
  const app = await startApp({ env: { COUNTERSIGN_SECRET: SECRET, COUNTERSIGN_ENCRYPTION_KEYS: OLD } });
  const { db } = app.deps;
  const rotate = (...keys: string[]) => app.cli(['secrets', 'rotate'], { COUNTERSIGN_ENCRYPTION_KEYS: keys.join() });
  const lacksKey = { code: 1, stderr: expect.stringContaining('Add that key to COUNTERSIGN_ENCRYPTION_KEYS') };
  await app.clock.idle();

  // A rotation that fails at its last secret leaves the first as it was.
  const sealedToken = () => db.selectFrom('connections').select('sealedSecret').execute();
  const before = await sealedToken();
  const failing = resealSecrets(db, 'other', (_sealed, rowId) => {
    if (rowId === app.account.connectionId) return 'rewritten';
    throw new Error('damaged');
  });
  await expect(failing).rejects.toThrow('damaged');
  expect(await sealedToken()).toEqual(before);

  expect(await rotate(NEW)).toMatchObject(lacksKey);
  const rotated = await rotate(NEW, OLD);
  expect(rotated).toMatchObject({ code: 0, stdout: expect.stringContaining('3 secrets sealed') });
  expect(rotated.stdout + rotated.stderr).not.toContain(NEW);
  expect(await rotate(OLD)).toMatchObject(lacksKey);

  const input = { ...(await app.campaign('Guides')), reason: 'A test' };
  const pause = () => app.agent.raw('campaigns_pause', { input, idempotencyKey: 'across-a-restart' });
  expect(await pause()).toMatchObject({ error: { code: 'missing_key' } });
  // As after a restart with the new key alone.
  app.deps.keyring = new Keyring(SECRET, [NEW]);
  expect(await app.approve((await pause()).result)).toMatchObject({ status: 'landed' });
});
