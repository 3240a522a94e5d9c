import type { CredentialKind, Principal } from '../../domain/access/principal.js';
import { Catalogue } from '../catalogue.js';
import type { Tool } from '../tool.js';
import { accountsList } from './access/accounts-list.js';
import { accountsUpdate } from './access/accounts-update.js';
import { jobsStatus } from './access/jobs-status.js';
import { accountCatalogue } from './account-catalogue.js';
import { channelsManage } from './automations/channels-manage.js';
import { workflowsList } from './automations/workflows-list.js';
import { workflowsManage } from './automations/workflows-manage.js';
import { workflowsPreview } from './automations/workflows-preview.js';
import { workflowsRun } from './automations/workflows-run.js';
import { audienceEstimate } from './campaigns/audience-estimate.js';
import { campaignDrafts } from './campaigns/campaign-drafts.js';
import { campaignMedia } from './campaigns/campaign-media.js';
import { campaignTemplates } from './campaigns/campaign-templates.js';
import { campaignsCreateDraft } from './campaigns/campaigns-create-draft.js';
import { campaignsDuplicateToDraft } from './campaigns/campaigns-duplicate-to-draft.js';
import { campaignsLaunch } from './campaigns/campaigns-launch.js';
import { campaignsLaunchActivate } from './campaigns/campaigns-launch-activate.js';
import { campaignsPublishDraft } from './campaigns/campaigns-publish-draft.js';
import { campaignsSetup } from './campaigns/campaigns-setup.js';
import { campaignsSplitTest } from './campaigns/campaigns-split-test.js';
import { campaignsStructure } from './campaigns/campaigns-structure.js';
import { driveFolder } from './campaigns/drive-folder.js';
import { findingsApplyToDraft } from './campaigns/findings-apply-to-draft.js';
import { googleAdsBuild } from './campaigns/google-ads-build.js';
import { googleAdsEdit } from './campaigns/google-ads-edit.js';
import { googleAdsLibrary } from './campaigns/google-ads-library.js';
import { googleKeywordPlanner } from './campaigns/google-keyword-planner.js';
import { launchBrief } from './campaigns/launch-brief.js';
import { targetingOptions } from './campaigns/targeting-options.js';
import { accountsFreeze } from './changes/accounts-freeze.js';
import { actionsRecent } from './changes/actions-recent.js';
import { actionsUndo } from './changes/actions-undo.js';
import { campaignsChangeBudget } from './changes/campaigns-change-budget.js';
import { campaignsPause } from './changes/campaigns-pause.js';
import { campaignsSetStatus } from './changes/campaigns-set-status.js';
import { changesHistory } from './changes/changes-history.js';
import { changesPropose } from './changes/changes-propose.js';
import { changesReview } from './changes/changes-review.js';
import { changesWithdraw } from './changes/changes-withdraw.js';
import { creativeInsights } from './creatives/creative-insights.js';
import { creativeMarketEvidence } from './creatives/creative-market-evidence.js';
import { creativeReview } from './creatives/creative-review.js';
import { integrationsCatalog } from './integrations/integrations-catalog.js';
import { integrationsConnect } from './integrations/integrations-connect.js';
import { integrationsDetail } from './integrations/integrations-detail.js';
import { integrationsDisconnect } from './integrations/integrations-disconnect.js';
import { integrationsStatus } from './integrations/integrations-status.js';
import { integrationsSync } from './integrations/integrations-sync.js';
import { integrationsUpdate } from './integrations/integrations-update.js';
import { conversationRecall } from './knowledge/conversation-recall.js';
import { knowledgeManage } from './knowledge/knowledge-manage.js';
import { knowledgeSkills } from './knowledge/knowledge-skills.js';
import { batchTools } from './launcher/index.js';
import { launcherImport } from './launcher/launcher-import.js';
import { WORKSPACE_SIDE } from './launcher/sides.js';
import { accountsTargets } from './reporting/accounts-targets.js';
import { budgetRecommend } from './reporting/budget-recommend.js';
import { businessReview } from './reporting/business-review.js';
import { findingsReview } from './reporting/findings-review.js';
import { metaSync } from './reporting/meta-sync.js';
import { metricCompare } from './reporting/metric-compare.js';
import { metricsDaily } from './reporting/metrics-daily.js';
import { pacingReview } from './reporting/pacing-review.js';
import { performanceDiagnose } from './reporting/performance-diagnose.js';
import { performancePeriod } from './reporting/performance-period.js';
import { planningCalculate } from './reporting/planning-calculate.js';
import { portfolioReview } from './reporting/portfolio-review.js';
import { reportingOverview } from './reporting/reporting-overview.js';
import { saasPerformance } from './reporting/saas-performance.js';
import { searchTermsReview } from './reporting/search-terms-review.js';
import { storeCustomers } from './reporting/store-customers.js';
import { storeOrders } from './reporting/store-orders.js';
import { storeProducts } from './reporting/store-products.js';
import { storeRevenue } from './reporting/store-revenue.js';
import { signalsReview } from './signals/signals-review.js';

export const WORKSPACE_TOOLS: Tool[] = [
  accountsList,
  reportingOverview,
  pacingReview,
  accountsTargets,
  campaignsStructure,
  metaSync,
  findingsReview,
  portfolioReview,
  budgetRecommend,
  performanceDiagnose,
  metricCompare,
  planningCalculate,
  businessReview,
  changesReview,
  creativeInsights,
  creativeMarketEvidence,
  creativeReview,
  performancePeriod,
  searchTermsReview,
  metricsDaily,
  saasPerformance,
  storeRevenue,
  storeOrders,
  storeCustomers,
  storeProducts,
  campaignsSetup,
  targetingOptions,
  googleAdsLibrary,
  googleKeywordPlanner,
  audienceEstimate,
  signalsReview,
  campaignsPause,
  campaignsSetStatus,
  campaignsChangeBudget,
  campaignsCreateDraft,
  driveFolder,
  campaignMedia,
  launchBrief,
  campaignsLaunch,
  campaignsLaunchActivate,
  campaignsPublishDraft,
  campaignDrafts,
  campaignTemplates,
  campaignsDuplicateToDraft,
  googleAdsBuild,
  campaignsSplitTest,
  findingsApplyToDraft,
  googleAdsEdit,
  ...batchTools(WORKSPACE_SIDE),
  launcherImport,
  changesPropose,
  changesWithdraw,
  actionsRecent,
  actionsUndo,
  changesHistory,
  accountsFreeze,
  jobsStatus,
  accountsUpdate,
  integrationsStatus,
  integrationsCatalog,
  integrationsDetail,
  integrationsConnect,
  integrationsUpdate,
  integrationsSync,
  integrationsDisconnect,
  workflowsList,
  workflowsManage,
  workflowsPreview,
  workflowsRun,
  channelsManage,
  knowledgeSkills,
  knowledgeManage,
  conversationRecall,
];

const workspaceCatalogue = new Catalogue(WORKSPACE_TOOLS);

/** The credential picks the catalogue. An account token must never reach the workspace's tools. */
const CATALOGUES: Record<CredentialKind, Catalogue> = {
  workspace_key: workspaceCatalogue,
  oauth: workspaceCatalogue,
  console: workspaceCatalogue,
  account_token: accountCatalogue,
};

export const catalogueOf = (principal: Principal): Catalogue => CATALOGUES[principal.credentialKind];
