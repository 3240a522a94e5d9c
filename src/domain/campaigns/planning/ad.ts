import { getDomain } from 'tldts';
import { defined, omit, unique } from '../../collections.js';
import { inSlot, mediaIn, RATIOS } from '../../creatives/media.js';
import { byCard } from '../cards.js';
import { conversionDomainOf } from '../conversion-domain.js';
import { type AdSpec, MOST_ADS_IN_A_SET } from '../description.js';
import type { FieldName, Fields } from '../fields.js';
import { pageOfPost } from '../post.js';
import { mediaOf, type Slotted, slotsOf } from './ad-media.js';
import { offer, type Parent, type Spot, sourceOf } from './site.js';
import { composeName, urlTagsOf } from './templates.js';

const TEXTS = [
  { several: 'primaryTexts', one: 'primaryText', most: 2200, mostInFeed: 1024 },
  { several: 'headlines', one: 'headline', most: 255, mostInFeed: 255 },
  { several: 'descriptions', one: 'description', most: 255, mostInFeed: 255 },
] as const;
const MOST_CARD_TEXT = 255;

const FORMS = ['media', 'cards', 'postId'] as const;
const OF_A_STORY = ['primaryTexts', 'headlines', 'descriptions', 'displayLink', 'callToAction'] as const;
const OF_THE_MEDIA: FieldName[] = [
  'format',
  'imageHash',
  'videoId',
  'media',
  'postId',
  'cardHeadlines',
  'cardDescriptions',
  'cardLinks',
];

/** An ad's own media, cards or post take the place of any that the defaults give. */
export function overDefaults(own: AdSpec, defaults: AdSpec = {}): AdSpec {
  const { media: _m, cards: _c, postId: _p, ...formless } = defaults;
  const variables = { ...defaults.variables, ...own.variables };
  return { ...(FORMS.some((form) => own[form]) ? formless : defaults), ...defined(own), variables };
}

function checkLength(spot: Spot, field: string, text: string | undefined, most: number, when = ''): void {
  const { length } = [...(text ?? '')];
  if (length > most) spot.fault(field, `it has ${length} characters, and Meta allows ${most}${when}.`, 'text_too_long');
}

function withTexts(spot: Spot, spec: AdSpec, source: Fields, slots: string[]): Fields {
  let fields = source;
  for (const { several, one } of TEXTS) {
    const texts = spec[several] && unique(spec[several]);
    if (texts)
      fields = { ...omit(fields, [one, several]), ...defined({ [one]: texts[0], [several]: texts[1] && texts }) };
  }
  const hasRatios = slots.some((slot) => RATIOS.some((ratio) => ratio === slot));
  const isFeed = hasRatios || TEXTS.some(({ several }) => fields[several]);
  if (hasRatios && fields.descriptions && (spec.media || spec.descriptions)) {
    const ways = 'Keep one description, keep one ratio, or make an ad for each description.';
    spot.fault(
      'descriptions',
      `Meta takes only one in an ad with several ratios (${slots.join(', ')}). ${ways}`,
      'format_conflict',
    );
  }
  for (const { several, one, most, mostInFeed } of TEXTS) {
    const texts = spec[several] ?? fields[several] ?? [fields[one] ?? ''];
    const when = isFeed && mostInFeed < most ? ' in an ad with several texts or ratios' : '';
    if (spec[several] || spec.media)
      for (const [index, text] of texts.entries())
        checkLength(spot, `${several}[${index}]`, text, when ? mostInFeed : most, when);
    if (spec.cards && fields[several])
      spot.fault(several, 'a carousel takes one. Keep one, or make a carousel for each.', 'format_conflict');
  }
  return fields;
}

function cardsOf(spot: Spot, cards: NonNullable<AdSpec['cards']>, fields: Fields): Fields {
  for (const [index, card] of cards.entries())
    for (const name of ['headline', 'description'] as const)
      checkLength(spot, `cards[${index}].${name}`, card[name], MOST_CARD_TEXT);
  const each = (name: 'headline' | 'description' | 'link', usual: string | null | undefined) =>
    byCard(cards.map((card) => card[name] ?? usual));
  const finalUrl = fields.finalUrl ?? cards[0]?.link;
  return defined({
    finalUrl,
    cardHeadlines: each('headline', fields.headline),
    cardDescriptions: each('description', fields.description),
    cardLinks: each('link', finalUrl),
  });
}

/** A post shows as it was published, which is how it keeps its likes and comments. */
function postFields(spot: Spot, own: AdSpec, spec: AdSpec, source: Fields): Fields {
  const field = OF_A_STORY.find((name) => own[name]);
  if (field)
    spot.fault(
      field,
      'an existing post cannot be changed. Leave this out, or give media in place of the post.',
      'format_conflict',
    );
  else if (spec.link || OF_A_STORY.some((name) => spec[name]))
    spot.site.note('Existing posts', 'They keep their own texts, button and destination.');
  if (!spec.postId) return source;
  spot.requireAmong('postId', pageOfPost(spec.postId), spot.site.facts.pages);
  const { instagramId = source.instagramId } = spec;
  return defined({
    postId: spec.postId,
    instagramId,
    urlTags: source.urlTags,
    enhancements: source.enhancements,
    optOuts: source.optOuts,
  });
}

function storyFields(spot: Spot, spec: AdSpec, source: Fields | undefined, slots: Slotted[]): Fields {
  const { pages } = spot.site.facts;
  const { pageId, instagramId, link: finalUrl, displayLink, callToAction } = spec;
  const hasOwnMedia = Boolean(spec.media ?? spec.cards);
  const base = source ? omit(source, hasOwnMedia ? OF_THE_MEDIA : []) : { callToAction: 'learn_more' };
  const slotNames = (hasOwnMedia ? slots : mediaIn(source?.media)).map(({ slot }) => slot);
  let fields = withTexts(
    spot,
    spec,
    { ...base, ...defined({ pageId, instagramId, finalUrl, displayLink, callToAction }) },
    slotNames,
  );
  if (spec.cards) fields = { ...fields, ...cardsOf(spot, spec.cards, fields) };

  spot.requireAmong('pageId', pageId, pages);
  if (finalUrl && !getDomain(finalUrl)) spot.fault('link', 'give an address on a public domain.');
  if (source && !hasOwnMedia) {
    const isRewritten = [...OF_A_STORY, 'link', 'pageId', 'instagramId'].some((name) => name in spec);
    if (isRewritten && (slotNames.length === 0 || slotNames.some((slot) => slot.startsWith('asset'))))
      spot.fault(
        'media',
        "the source's media cannot be kept while its texts or link change. Give media too.",
        'source_not_copyable',
      );
    return fields;
  }
  if (!hasOwnMedia) spot.fault('media', 'give media, cards, a postId or an ad to copy.');
  if (!fields.pageId) spot.fault('pageId', `an ad needs a Facebook Page. ${offer(pages)}`);
  if (!fields.finalUrl) spot.fault('link', 'give the address that the ad leads to.');
  return fields;
}

function checkRoom(spot: Spot, adSet: Parent, n: number): void {
  const room = spot.site.facts.room.get(adSet.existingId ?? '') ?? MOST_ADS_IN_A_SET;
  const holds = adSet.existingId ? `has room for ${room} more` : `can hold ${room}`;
  if (n > room)
    spot.fault('', `the ad set "${adSet.fields.name}" ${holds} ads. Put the others in another ad set.`, 'ad_set_full');
}

function formatOf({ postId, cardLinks, media }: Fields, slots: Slotted[]): string {
  if (postId) return 'post';
  return cardLinks ? 'carousel' : (slots[0]?.source.kind ?? mediaIn(media)[0]?.kind ?? '');
}

export function planAd(
  spot: Spot,
  { own, spec, naming, isOnlyOne }: { own: AdSpec; spec: AdSpec; naming?: string; isOnlyOne: boolean },
  adSet: Parent,
): void {
  const { site } = spot;
  const { n, added } = site.countChild(adSet, spot.rowId);
  checkRoom(spot, adSet, added);
  const source = sourceOf(spot, spec);
  if (spec.copyOf && !source) return;
  const forms = FORMS.filter((form) => spec[form]);
  if (forms.length > 1) spot.fault('', `give only one of ${forms.join(' and ')}.`, 'format_conflict');

  const creative = spec.creativeId ? undefined : source?.creative;
  const slots = slotsOf(spot, spec);
  const isPost = spec.postId ?? (forms.length === 0 && creative?.set.postId);
  let shown: Fields = { creativeId: spec.creativeId };
  if (!spec.creativeId)
    shown = isPost ? postFields(spot, own, spec, creative?.set ?? {}) : storyFields(spot, spec, creative?.set, slots);

  const file = slots[0]?.source.name?.replace(/\.\w{2,4}$/, '') ?? '';
  const variables = { ...adSet.variables, n: String(n), file, format: formatOf(shown, slots), ...spec.variables };
  const fallback = isOnlyOne ? '{adset} - Ad' : '{adset} - Ad {n}';
  const name = composeName(spot, { own: spec.name, naming, source: source?.set.name, fallback }, variables);

  if (!spec.creativeId) {
    if (spec.urlTags !== undefined) shown.urlTags = urlTagsOf(spot, spec.urlTags, { ...variables, ad: name });
    if (spec.enhancements !== undefined || !creative)
      shown = { ...omit(shown, ['enhancements', 'optOuts']), automaticEnhancements: spec.enhancements ? 'on' : 'off' };
  }
  const { media, uploads } = mediaOf(site, slots);
  if (media.length > 0) shown.media = media;
  if (creative) {
    const standIns = slots.map(({ slot, source }) => inSlot(slot, `${source.kind}:new`));
    const lost = site.facts.settingsLost(uploads ? { ...shown, media: standIns } : shown, creative.carried);
    if (lost.length > 0)
      site.note(`"${name}"`, `Not copied, since the new media or texts cannot take it: ${lost.join(', ')}.`);
  }

  const conversionDomain = conversionDomainOf({
    kept: source?.set.conversionDomain,
    pixelId: adSet.fields.pixelId,
    finalUrl: spec.link ?? shown.finalUrl ?? source?.set.finalUrl,
    isNew: Boolean(spec.link),
  });
  if (adSet.fields.pixelId && isPost && !conversionDomain)
    spot.fault('link', 'its ad set counts conversions, so Meta needs to know the address that the post leads to.');
  const carried = source && { ...source.carried, ...(creative && { creative: creative.carried }) };
  const set = { ...source?.set, ...shown, name, ...(conversionDomain && { conversionDomain }) };
  const identity = [
    spec.copyOf,
    spec.creativeId,
    ...FORMS.map((form) => spec[form]),
    shown.primaryText,
    shown.headline,
  ];
  spot.create(adSet, defined({ set, carried, uploads }), { identity });
}
