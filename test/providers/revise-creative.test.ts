import { expect, test } from 'vitest';
import type { Asset } from '../../src/domain/creatives/asset.js';
import { creativeParams } from '../../src/providers/meta/creative-params.js';
import type { MetaAccount } from '../../src/providers/meta/read-entity.js';
import { reviseCreative } from '../../src/providers/meta/revise-creative.js';
import { wholeCreative } from '../../src/providers/meta/source-creative.js';
import type { Json } from '../support/meta.js';

test.each([
  ['OPT_OUT', { enroll_status: 'OPT_OUT' }],
  ['OPT_IN', undefined],
])("a video ad's %s of the standard enhancements holds when it is given an image", async (enroll_status, expected) => {
  const { creative } = wholeCreative({
    id: '1',
    object_story_spec: {
      page_id: '2',
      video_data: { video_id: '3', call_to_action: { type: 'SHOP_NOW', value: { link: 'https://example.com/' } } },
    },
    degrees_of_freedom_spec: { creative_features_spec: { standard_enhancements: { enroll_status } } },
  });
  const asset = { kind: 'image', id: 'a'.repeat(32) } as Asset;
  const { carried }: Json = await reviseCreative({} as MetaAccount, creative, { asset });
  expect(carried.object_story_spec.link_data.image_hash).toBe(asset.id);
  expect(carried.degrees_of_freedom_spec?.creative_features_spec.image_touchups).toEqual(expected);
});

test("an image ad's opt-out of the standard enhancements holds for the video that a launch may give its copy", () => {
  const { creative } = wholeCreative({
    id: '1',
    object_story_spec: { page_id: '2', link_data: { link: 'https://example.com/', image_hash: 'a'.repeat(32) } },
    degrees_of_freedom_spec: { creative_features_spec: { standard_enhancements: { enroll_status: 'OPT_OUT' } } },
  });
  const { degrees_of_freedom_spec }: Json = creativeParams(
    { ...creative.set, media: ['main=video:3'] },
    creative.carried,
  );
  expect(degrees_of_freedom_spec.creative_features_spec.video_auto_crop).toEqual({ enroll_status: 'OPT_OUT' });
  expect(creative.set.optOuts).toContain('video_auto_crop');
});
