import { unlessEmpty } from '../collections.js';
import { cardSlot, inSlot } from '../creatives/media.js';

/** One value for each card of a carousel, as a field holds them. A card without one has no entry. */
export const byCard = (values: (string | null | undefined)[] = []): string[] | undefined =>
  unlessEmpty(values.flatMap((value, index) => (value ? inSlot(cardSlot(index), value) : [])));
