import type { z } from 'zod';
import { describeFaults } from '../../../changes/atomic.js';
import { Refusal } from '../../../refusal.js';
import { shapeFaults, type TEMPLATE_VIEWS } from '../../documents.js';
import { adGroupSpec, adSpec, assetGroupSpec, type BuildDescription, buildDescription } from './description.js';

interface Template {
  name: string;
  view: (typeof TEMPLATE_VIEWS)[number];
  payload: object;
}

function read<Shape extends z.ZodType>(shape: Shape, { name, payload }: Template, what: string): z.output<Shape> {
  const { data, error } = shape.safeParse(payload);
  if (!error) return data;
  const opening = `templateId: the payload of "${name}" must hold ${what}, as google_ads_build takes it.`;
  throw new Refusal('invalid_template', `${opening}\n${describeFaults(shapeFaults(error, 'payload'), 5)}`);
}

/** A template supplies whatever the description leaves out, of the campaign, of each new group or of each ad. */
export function overTemplate(given: BuildDescription, template: Template): BuildDescription {
  const { campaign, adGroups, assetGroups } = given;
  if (template.view === 'campaigns') {
    const held = read(buildDescription.partial(), template, 'campaign, adGroups or assetGroups');
    const { businessName, logos } = held.campaign ?? {};
    const brand = campaign.id && (businessName || logos) && held.campaign?.type !== 'performance_max';
    return {
      campaign: { ...(campaign.id ? brand && { businessName, logos } : held.campaign), ...campaign },
      adGroups: adGroups ?? held.adGroups,
      assetGroups: assetGroups ?? held.assetGroups,
    };
  }
  if (template.view === 'ads') {
    const held = read(adSpec, template, 'one ad');
    const filled = adGroups?.map((group) => ({ ...group, ads: (group.ads ?? [{}]).map((ad) => ({ ...held, ...ad })) }));
    return { ...given, adGroups: filled };
  }
  if (assetGroups) {
    const held = read(assetGroupSpec, template, 'one asset group');
    return { ...given, assetGroups: assetGroups.map((group) => ({ ...held, ...group })) };
  }
  const held = read(adGroupSpec, template, 'one ad group');
  return {
    ...given,
    adGroups: (adGroups ?? [{}]).map((group) => ({ ...(group.id ? { ads: held.ads } : held), ...group })),
  };
}
