import type { AccessTables } from './access/schema.js';
import type { AutomationTables } from './automations/schema.js';
import type { CampaignTables } from './campaigns/schema.js';
import type { ChangeTables } from './changes/schema.js';
import type { ChannelTables } from './channels/schema.js';
import type { DriveTables } from './drive/schema.js';
import type { InstallationTables } from './installation/schema.js';
import type { IntegrationTables } from './integrations/schema.js';
import type { KnowledgeTables } from './knowledge/schema.js';
import type { LauncherTables } from './launcher/schema.js';
import type { ReportingTables } from './reporting/schema.js';
import type { SignalTables } from './signals/schema.js';

/** The tables of `migrations/`, apart from those that only the auth library or plain SQL reads. */
export interface Tables
  extends AccessTables,
    AutomationTables,
    CampaignTables,
    ChangeTables,
    ChannelTables,
    DriveTables,
    InstallationTables,
    IntegrationTables,
    KnowledgeTables,
    LauncherTables,
    ReportingTables,
    SignalTables {}
