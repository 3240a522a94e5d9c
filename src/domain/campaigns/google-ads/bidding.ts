// Google's API calls Maximize clicks `target_spend`, and so do parts, which stored plans hold. People and tools never see that.

/** A part's `bidStrategy` as the tools and the mirror name it. */
export const biddingName = (strategy: string): string => (strategy === 'target_spend' ? 'maximize_clicks' : strategy);

export const strategyNamed = (bidding: string): string => (bidding === 'maximize_clicks' ? 'target_spend' : bidding);

export type TargetName = 'targetCpa' | 'targetRoas' | 'maxCpc';

/** The one target that each strategy takes, if any. */
export const TARGET_OF: Record<string, TargetName> = {
  maximize_conversions: 'targetCpa',
  target_cpa: 'targetCpa',
  maximize_conversion_value: 'targetRoas',
  target_roas: 'targetRoas',
  target_spend: 'maxCpc',
};
