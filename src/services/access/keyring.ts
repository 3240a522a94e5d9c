import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { Refusal } from '../../domain/refusal.js';

const deriveFrom = (secret: string, purpose: string) =>
  Buffer.from(hkdfSync('sha256', secret, 'countersign', purpose, 32));

/** Names a secret without revealing it. */
const fingerprintOf = (secret: string) => deriveFrom(secret, 'fingerprint').toString('hex', 0, 8);

/** Each purpose has its own key, derived from the installation's secret. The key that seals can be replaced. */
export class Keyring {
  private readonly derived = new Map<string, Buffer>();
  private readonly sealingKeys: Map<string, Buffer>;
  readonly fingerprint: string;
  readonly sealingKeyId: string;

  /** The first of `encryptionKeys` seals. All of them open, and so does the secret, which seals when there are none. */
  constructor(
    private readonly secret: string,
    encryptionKeys: string[] = [],
  ) {
    this.fingerprint = fingerprintOf(secret);
    this.sealingKeyId = fingerprintOf(encryptionKeys[0] ?? secret);
    this.sealingKeys = new Map([...encryptionKeys, secret].map((key) => [fingerprintOf(key), deriveFrom(key, 'seal')]));
  }

  get sealingKeyIds(): string[] {
    return [...this.sealingKeys.keys()];
  }

  derive(purpose: string): Buffer {
    const key = this.derived.get(purpose) ?? deriveFrom(this.secret, purpose);
    this.derived.set(purpose, key);
    return key;
  }

  sign(purpose: string, text: string): string {
    return createHmac('sha256', this.derive(purpose)).update(text).digest('hex');
  }

  requireKey(keyId: string): Buffer {
    const key = this.sealingKeys.get(keyId);
    if (key) return key;
    throw new Refusal(
      'missing_key',
      `Stored secrets are sealed with the key ${keyId}. Add that key to COUNTERSIGN_ENCRYPTION_KEYS.`,
      true,
    );
  }

  /** AES-256-GCM, bound to the row that holds it, so that a sealed value cannot be moved to another. */
  seal(text: string, rowId: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv('aes-256-gcm', this.requireKey(this.sealingKeyId), nonce).setAAD(Buffer.from(rowId));
    const sealed = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return `${this.sealingKeyId}.${sealed.toString('base64url')}`;
  }

  open(stored: string, rowId: string): string {
    const [keyId = '', encoded = ''] = stored.split('.');
    const sealed = Buffer.from(encoded, 'base64url');
    const key = this.requireKey(keyId);
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, 12), { authTagLength: 16 })
        .setAAD(Buffer.from(rowId))
        .setAuthTag(sealed.subarray(-16));
      return Buffer.concat([decipher.update(sealed.subarray(12, -16)), decipher.final()]).toString();
    } catch {
      throw new Refusal(
        'damaged_secret',
        `The stored secret of ${rowId} has been altered. Restore it from a backup, or replace that connection or hook.`,
      );
    }
  }
}
