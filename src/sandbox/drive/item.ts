import { z } from 'zod';

const FOLDER = 'application/vnd.google-apps.folder';
const SHORTCUT = 'application/vnd.google-apps.shortcut';

const id = z.string().regex(/^[\w-]{1,100}$/);
const side = z.int().min(1).max(10_000);

/** What a file is made from. Its bytes follow from these, and are never stored. */
export const itemShape = z.strictObject({
  id,
  name: z.string().min(1).max(1000),
  parent: id.default('root'),
  /** By default from the name's extension, and a folder if it has none. */
  mimeType: z.string().optional(),
  /** Makes it a shortcut. */
  target: id.optional(),
  /** Before rotation. */
  width: side.default(1080),
  height: side.default(1080),
  /** Of a JPEG, in quarter turns. */
  rotation: z.int().min(0).max(3).default(0),
  durationMs: z.int().min(0).max(1e9).default(15_000),
  /** Of anything but a sound PNG or JPEG. */
  sizeBytes: z.int().min(1000).max(4_000_000_000).default(40_000),
  /** Files with the same one, type and sizes have the same bytes. By default, its id. */
  content: z.string().max(200).optional(),
  /** Its bytes are noise, though Drive describes it as usual. */
  corrupt: z.boolean().default(false),
  /** Drive gives no pixel size or thumbnail, as for a video just after its upload. */
  noMetadata: z.boolean().default(false),
  noSha256: z.boolean().default(false),
  noDownload: z.boolean().default(false),
  /** Not shared with the user. */
  hidden: z.boolean().default(false),
  trashed: z.boolean().default(false),
  /** Makes a folder the top of a shared drive. */
  sharedDrive: z.boolean().default(false),
  resourceKey: id.optional(),
});
export type ItemInput = z.input<typeof itemShape>;
export type Item = z.output<typeof itemShape> & { mimeType: string; modifiedTime: string };

const TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  heic: 'image/heif',
  psd: 'image/x-photoshop',
  mp4: 'video/mp4',
  mov: 'video/quicktime',
  pdf: 'application/pdf',
};

export function toItem(input: unknown, modifiedTime: string): Item {
  const item = itemShape.parse(input);
  const extension = /\.([a-z]\w+)$/i.exec(item.name)?.[1]?.toLowerCase();
  const byName = extension ? (TYPES[extension] ?? 'application/octet-stream') : FOLDER;
  return { ...item, mimeType: item.target ? SHORTCUT : (item.mimeType ?? byName), modifiedTime };
}

export const hasBytes = ({ mimeType }: Item): boolean => !mimeType.startsWith('application/vnd.google-apps.');
