import type { Generated } from 'kysely';

export interface InstallationTables {
  installation: {
    onlyRow: Generated<boolean>;
    secretFingerprint: string;
    sealingKeyId: string;
    restoredAt: Date | null;
    askUntil: Date | null;
  };
}
