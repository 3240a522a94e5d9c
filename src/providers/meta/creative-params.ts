import { differences, type FieldName, type Fields, pickFields } from '../../domain/campaigns/fields.js';
import { omit, present, unique, unlessEmpty } from '../../domain/collections.js';
import { bySlot, cardSlot, MAIN_SLOT, mediaIn } from '../../domain/creatives/media.js';
import { clipped, words } from '../../domain/text.js';
import { RATIO_LABELS } from './creative-fields.js';
import type { Params } from './graph.js';
import { shownOf } from './source-creative.js';
import { lostWithAsset, OF_THE_ASSET } from './swap-asset.js';

type Thumbnails = Record<string, string>;
type Medium = ReturnType<typeof mediaIn>[number];

/** Meta switches several of these on unless told otherwise, and has no one setting for them all. */
const ENHANCEMENTS = words(`
  adapt_to_placement add_text_overlay description_automation enhance_cta image_animation image_background_gen
  image_brightness_and_contrast image_templates image_touchups image_uncrop inline_comment media_type_automation
  product_extensions site_extensions text_optimizations text_translation video_auto_crop video_filtering video_uncrop`);

/** Those that need no catalogue, site links or terms for generated media, so that any account can switch them on. */
const PLAIN_ENHANCEMENTS = words(`
  adapt_to_placement description_automation enhance_cta image_brightness_and_contrast image_templates image_touchups
  inline_comment text_optimizations video_auto_crop`);

/** Where each ratio shows. The first that an ad has, of `FALLBACKS`, shows everywhere else. */
const PLACES: Record<string, Params> = {
  '9:16': {
    publisher_platforms: ['facebook', 'instagram'],
    facebook_positions: ['story', 'facebook_reels'],
    instagram_positions: ['story', 'reels'],
  },
  '4:5': {
    publisher_platforms: ['facebook', 'instagram'],
    facebook_positions: ['feed'],
    instagram_positions: ['stream'],
  },
  '16:9': { publisher_platforms: ['facebook'], facebook_positions: ['right_hand_column', 'search'] },
};
const FALLBACKS = ['1:1', '4:5', '16:9'];
const EVERYWHERE = { age_min: 13, age_max: 65 };

/** The fields that a creative's story and feed are made from. */
const CONTENT = words(`
  pageId instagramId postId media primaryText primaryTexts headline headlines description descriptions cardHeadlines
  cardDescriptions cardLinks finalUrl displayLink callToAction`) as FieldName[];

/** What is written from those fields, or goes with the asset that they replace. */
const STORY_KEYS = [
  ...words('link message name title description link_description caption call_to_action child_attachments'),
  ...OF_THE_ASSET,
];
const FEED_KEYS = words(`
  bodies titles descriptions images videos link_urls call_to_action_types ad_formats optimization_type
  asset_customization_rules`);

const part = (node: unknown, name: string): Params => ((node as Params | undefined)?.[name] as Params) ?? {};

const textsOf = (fields: Fields) => {
  const all = (several?: string[] | null, one?: string | null) => several ?? (one ? [one] : []);
  return {
    bodies: all(fields.primaryTexts, fields.primaryText),
    titles: all(fields.headlines, fields.headline),
    descriptions: all(fields.descriptions, fields.description),
  };
};

function storyKindOf(fields: Fields): 'link_data' | 'video_data' | null {
  const [first] = mediaIn(fields.media);
  if (first?.slot === MAIN_SLOT) return first.kind === 'video' ? 'video_data' : 'link_data';
  return first?.slot === cardSlot(0) ? 'link_data' : null;
}

function buttonOf(fields: Fields, source: Params, value: Params): Params | undefined {
  const kept = omit(part(part(source, 'call_to_action'), 'value'), ['link', 'link_caption']);
  return fields.callToAction ? { type: fields.callToAction.toUpperCase(), value: { ...kept, ...value } } : undefined;
}

function cardsOf(fields: Fields, source: Params, thumbnails: Thumbnails): Params[] {
  const [links, names, descriptions] = [fields.cardLinks, fields.cardHeadlines, fields.cardDescriptions].map(bySlot);
  return mediaIn(fields.media).map(({ slot, kind, id }) => ({
    link: links?.get(slot),
    name: names?.get(slot),
    description: descriptions?.get(slot),
    call_to_action: buttonOf(fields, source, { link: links?.get(slot) }),
    ...(kind === 'image' ? { image_hash: id } : { video_id: id, picture: thumbnails[id] }),
  }));
}

/** One image, one video or a carousel. `source` is the story of the ad that is copied. */
function storyOf(fields: Fields, source: Params, thumbnails: Thumbnails): Params {
  const { slot, kind, id } = present(mediaIn(fields.media)[0], 'media of an ad');
  const sourceData = { ...part(source, 'link_data'), ...part(source, 'video_data') };
  const link = fields.finalUrl;
  const caption = fields.displayLink ?? undefined;
  const [message, name, description] = Object.values(textsOf(fields)).map(([first]) => first);
  if (slot === MAIN_SLOT && kind === 'video') {
    const button = { ...fields, callToAction: fields.callToAction ?? 'no_button' };
    return {
      video_data: {
        ...omit(part(source, 'video_data'), STORY_KEYS),
        video_id: id,
        image_url: thumbnails[id],
        message,
        title: name,
        link_description: description,
        call_to_action: link ? buttonOf(button, sourceData, { link, link_caption: caption }) : undefined,
      },
    };
  }
  const shown =
    slot === MAIN_SLOT
      ? { image_hash: id }
      : // Otherwise Meta reorders the cards that were approved, and adds one of its own.
        {
          child_attachments: cardsOf(fields, sourceData, thumbnails),
          multi_share_optimized: false,
          multi_share_end_card: false,
        };
  return {
    link_data: {
      ...shown,
      ...omit(part(source, 'link_data'), STORY_KEYS),
      link,
      message,
      name,
      description,
      caption,
      call_to_action: buttonOf(fields, sourceData, { link }),
    },
  };
}

function textFeedOf(fields: Fields): Params | undefined {
  const texts = Object.entries(textsOf(fields));
  if (texts.every(([, list]) => list.length < 2)) return undefined;
  return {
    optimization_type: 'DEGREES_OF_FREEDOM',
    ...Object.fromEntries(texts.map(([name, list]) => [name, unlessEmpty(list.map((text) => ({ text })))])),
  };
}

function ratioFeedOf(fields: Fields, thumbnails: Thumbnails): Params {
  const media = mediaIn(fields.media);
  const { bodies, titles, descriptions } = textsOf(fields);
  const labelOf = ({ slot }: Medium) => ({ name: RATIO_LABELS[slot] });
  const labelled = (texts: string[], name: string) =>
    unlessEmpty(texts.map((text) => ({ text, adlabels: [{ name }] })));
  const ofKind = (kind: string, asset: (id: string) => Params) =>
    unlessEmpty(
      media.filter((one) => one.kind === kind).map((one) => ({ ...asset(one.id), adlabels: [labelOf(one)] })),
    );
  const fallback = present(FALLBACKS.flatMap((ratio) => media.filter(({ slot }) => slot === ratio))[0], 'main ratio');
  const kinds = unique(media.map(({ kind }) => kind));
  return {
    optimization_type: 'PLACEMENT',
    ad_formats: [kinds.length > 1 ? 'AUTOMATIC_FORMAT' : `SINGLE_${fallback.kind.toUpperCase()}`],
    images: ofKind('image', (hash) => ({ hash })),
    videos: ofKind('video', (id) => ({ video_id: id, thumbnail_url: thumbnails[id] })),
    bodies: labelled(bodies, 'body'),
    titles: labelled(titles, 'title'),
    descriptions: unlessEmpty(descriptions.map((text) => ({ text }))),
    link_urls: [{ website_url: fields.finalUrl, display_url: fields.displayLink ?? undefined }],
    call_to_action_types: fields.callToAction ? [fields.callToAction.toUpperCase()] : undefined,
    asset_customization_rules: [...media.filter((one) => one !== fallback), fallback].map((one, index) => ({
      customization_spec: one === fallback ? EVERYWHERE : PLACES[one.slot],
      [`${one.kind}_label`]: labelOf(one),
      body_label: unlessEmpty(bodies) && { name: 'body' },
      title_label: unlessEmpty(titles) && { name: 'title' },
      priority: index + 1,
    })),
  };
}

function contentOf(fields: Fields, source: Params, thumbnails: Thumbnails): Params {
  const instagram = { instagram_user_id: fields.instagramId ?? undefined };
  if (fields.postId) return { object_story_id: fields.postId, ...instagram };
  const isStory = storyKindOf(fields) !== null;
  const feed = {
    ...omit(part(source, 'asset_feed_spec'), FEED_KEYS),
    ...(isStory ? textFeedOf(fields) : ratioFeedOf(fields, thumbnails)),
  };
  return {
    object_story_spec: {
      page_id: fields.pageId,
      ...instagram,
      ...(isStory && storyOf(fields, part(source, 'object_story_spec'), thumbnails)),
    },
    asset_feed_spec: unlessEmpty(Object.keys(feed)) && feed,
  };
}

function enhancementsOf(choice: string, source: Params): Params {
  const enrolment = (isOn: boolean) => ({ enroll_status: isOn ? 'OPT_IN' : 'OPT_OUT' });
  const sourceFeatures = Object.keys(part(part(source, 'degrees_of_freedom_spec'), 'creative_features_spec'));
  const features = [...ENHANCEMENTS, ...sourceFeatures].map((name) => [
    name,
    enrolment(choice === 'on' && PLAIN_ENHANCEMENTS.includes(name)),
  ]);
  return {
    degrees_of_freedom_spec: { creative_features_spec: Object.fromEntries(features) },
    contextual_multi_ads: enrolment(choice === 'on'),
  };
}

const keepsContent = (fields: Fields, source: Params) =>
  differences(pickFields(fields, CONTENT), shownOf(source)).length === 0;

const REBUILT = ['object_story_spec', 'object_story_id', 'asset_feed_spec', 'instagram_user_id', 'image_crops'];

/** A creative as `fields` describe it. Of a `source`, all that they leave as it is goes out untouched. */
export function creativeParams(fields: Fields, source: Params | undefined, thumbnails: Thumbnails = {}): Params {
  const content =
    source && keepsContent(fields, source)
      ? source
      : { ...omit(source ?? {}, REBUILT), ...contentOf(fields, source ?? {}, thumbnails) };
  const name = fields.name ?? fields.headline;
  return {
    name: name ? clipped(name, 100) : undefined,
    ...content,
    url_tags: fields.urlTags ?? undefined,
    ...(fields.automaticEnhancements && enhancementsOf(fields.automaticEnhancements, source ?? {})),
  };
}

export function settingsLost(fields: Fields, source: Params): string[] {
  if (keepsContent(fields, source)) return [];
  const story = part(source, 'object_story_spec');
  const data = { ...part(story, 'link_data'), ...part(story, 'video_data') };
  const kind = storyKindOf(fields);
  return [
    ...(kind && story[kind] ? [] : Object.keys(omit(data, STORY_KEYS))),
    ...(kind ? [] : Object.keys(omit(part(part(data, 'call_to_action'), 'value'), ['link', 'link_caption']))),
    ...lostWithAsset(source),
    ...['asset_customization_rules'].filter((name) => part(source, 'asset_feed_spec')[name]),
  ];
}
