import { isNewId } from '../../../changes/atomic.js';
import { pickValues, unlikeValues, valueNames } from '../parts.js';
import { AD_LISTS, adTextsOf } from './ad-texts.js';
import { ListEdit } from './items.js';
import { listsIn, onlyOn } from './request.js';
import { settingsOf } from './settings.js';
import type { Edit, Subject } from './subject.js';

/** Adds one item's changes, faults and notes to the edit. Nothing that the item does not name is written. */
export function planItem(subject: Subject, edit: Edit): void {
  const { request, part, path, owner, kind } = subject;
  const settings = settingsOf(subject, edit);
  const texts = kind === 'ad' ? adTextsOf(subject, edit) : undefined;
  if (request.set?.pins && !texts) edit.faults.push({ path: `${path}.set.pins`, message: onlyOn(['ad']) });

  const wanted = { ...settings.values, ...texts?.values };
  const changed = unlikeValues(wanted, part.values);
  const same = valueNames(wanted).filter((name) => !changed.includes(name));
  if (same.length > 0) edit.notes.push(`Left out, since ${owner} is so already: ${same.join(', ')}.`);
  if (changed.length > 0 && isNewId(part.id))
    edit.faults.push({ path: `${path}.set`, message: 'The account has no such list to change.' });
  else if (changed.length > 0) {
    const paths = { ...settings.paths, ...texts?.paths };
    edit.changes.update(part, pickValues(wanted, changed), { path, paths, owner });
  }
  const [mobileUrl] = (changed.includes('finalUrls') && part.values.mobileUrls) || [];
  if (mobileUrl)
    edit.notes.push(`${owner} still sends phones to its mobile URL, ${mobileUrl}. Change that in Google Ads.`);
  for (const name of listsIn(request))
    if (!texts || !AD_LISTS.some((list) => list === name)) new ListEdit(name, subject, edit).plan();
}
