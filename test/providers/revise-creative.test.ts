import { expect, test } from 'vitest';
import type { Asset } from '../../src/domain/creatives/asset.js';
import type { MetaAccount } from '../../src/providers/meta/read-entity.js';
import { reviseCreative, wholeCreative } from '../../src/providers/meta/revise-creative.js';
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
