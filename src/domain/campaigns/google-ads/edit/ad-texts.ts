import { abridged } from '../../../text.js';
import type { AdText, Values } from '../parts.js';
import { type Edit, type Subject, sameText } from './subject.js';

export const AD_LISTS = ['headlines', 'longHeadlines', 'descriptions'] as const;

const POSITIONS = { headlines: ['headline', 3], descriptions: ['description', 2] } as const;

export const notThere = (item: string, owner: string, there: string[]): string =>
  `${owner} has no "${item}". It has: ${abridged(there, 20) || 'none'}.`;

/**
 * An ad's texts after the item. Google replaces each list whole, so what is not named is sent back as it is, pin and all.
 * `paths` has the path in the input of each text.
 */
export function adTextsOf({ request, part, path, owner }: Subject, { faults, notes }: Edit) {
  const values: Pick<Values, (typeof AD_LISTS)[number]> = {};
  const paths: Record<string, string[]> = {};
  for (const list of AD_LISTS) {
    const [added = [], removed = []] = [request.add?.[list], request.remove?.[list]];
    if (added.length + removed.length === 0) continue;
    const listPath = `${path}.${added.length > 0 ? 'add' : 'remove'}.${list}`;
    const old = part.values[list];
    if (!old) {
      faults.push({
        path: listPath,
        message: `A ${part.values.format} ad has no ${list} that can be edited.`,
      });
      continue;
    }
    for (const [index, text] of removed.entries())
      if (!old.some((one) => sameText(one.text, text)))
        faults.push({
          path: `${path}.remove.${list}[${index}]`,
          message: notThere(
            text,
            owner,
            old.map((one) => `"${one.text}"`),
          ),
        });
    const kept = old.filter((one) => !removed.some((text) => sameText(one.text, text)));
    const fresh = added
      .map((text, index) => ({ text, index }))
      .filter(({ text }) => !kept.some((one) => sameText(one.text, text)));
    if (fresh.length < added.length)
      notes.push(`${owner} already has ${added.length - fresh.length} of the ${list} to add.`);
    // A text whose capitals are corrected stays where it was pinned.
    values[list] = [...kept, ...fresh.map(({ text }) => ({ ...old.find((one) => sameText(one.text, text)), text }))];
    paths[list] = [...kept.map(() => listPath), ...fresh.map(({ index }) => `${path}.add.${list}[${index}]`)];
  }

  for (const [text, position] of Object.entries(request.set?.pins ?? {})) {
    const fault = (message: string) => faults.push({ path: `${path}.set.pins`, message });
    const textsIn = (list: keyof typeof POSITIONS) => values[list] ?? part.values[list] ?? [];
    const list = (['headlines', 'descriptions'] as const).find((name) =>
      textsIn(name).some((one) => sameText(one.text, text)),
    );
    if (part.values.format !== 'responsive_search') fault('Only a responsive search ad has pins.');
    else if (!list) fault(`"${text}" is not among the ad's headlines or descriptions.`);
    else if (position > POSITIONS[list][1]) fault(`"${text}" is a description, which is pinned to 1 or 2.`);
    else {
      const pinned = (one: AdText) => ({
        text: one.text,
        ...(position > 0 && { pin: `${POSITIONS[list][0]}_${position}` }),
      });
      values[list] = textsIn(list).map((one) => (sameText(one.text, text) ? pinned(one) : one));
    }
  }
  return { values, paths };
}
