import { getDomain } from 'tldts';

interface Destination {
  /** The conversion domain of the ad that is copied. */
  kept: string | null | undefined;
  /** Of its ad set. */
  pixelId: string | null | undefined;
  finalUrl: string | null | undefined;
  /** It leads somewhere that its source may not. */
  isNew?: boolean;
}

/** Meta counts an ad's conversions on one domain, which it must be told if the ad set has a pixel. */
export function conversionDomainOf({ kept, pixelId, finalUrl, isNew }: Destination): string | undefined {
  if (kept && !isNew) return kept;
  return ((pixelId ?? kept) && getDomain(finalUrl ?? '')) || undefined;
}
