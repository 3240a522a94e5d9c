import { z } from 'zod';
import type { Params } from './graph.js';
import { isSet } from './nodes.js';

/** Older ad sets still list these, and Meta takes them on no new one. */
const RETIRED = { facebook_positions: 'video_feeds', instagram_positions: 'explore', messenger_positions: 'story' };
const DEVICE_LIMITS = ['device_platforms', 'user_os', 'user_device', 'excluded_user_device'];

const positions = z.array(z.string()).optional();
const wholeTargeting = z.looseObject({
  targeting_automation: z.looseObject({ individual_setting: z.looseObject({}).optional() }).optional(),
  facebook_positions: positions,
  instagram_positions: positions,
  messenger_positions: positions,
});

/** An ad set's targeting, as a new ad set must be given it to run in the same way. */
export function writableTargeting(given: unknown, isForSales: boolean): { params: Params; notes: string[] } {
  const targeting = wholeTargeting.parse(given ?? {});
  const notes: string[] = [];
  for (const key of ['facebook_positions', 'instagram_positions', 'messenger_positions'] as const) {
    const others = targeting[key]?.filter((position) => position !== RETIRED[key]);
    // An empty list would mean every position.
    if (!others?.length || others.length === targeting[key]?.length) continue;
    targeting[key] = others;
    notes.push(
      `Removed: the placement ${RETIRED[key]} of ${key.replace('_positions', '')}, which Meta no longer accepts.`,
    );
  }
  // Left out, Meta would switch it on for the copy.
  targeting.targeting_automation = { advantage_audience: 0, ...targeting.targeting_automation };
  const settings = targeting.targeting_automation.individual_setting;
  // A new Sales ad set takes its devices as a hint unless told otherwise.
  if (isForSales && DEVICE_LIMITS.some((name) => isSet(targeting[name])))
    targeting.targeting_automation.individual_setting = { device: 0, ...settings };
  return { params: { targeting }, notes };
}
