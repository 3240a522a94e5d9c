import type { Tone } from './badges.js';

export interface Point {
  label: string;
  /** Null where nothing is known, which is not drawn as a zero. */
  value: number | null;
  /** The value as a person reads it. */
  text?: string;
  strong?: boolean;
}

const HEIGHT = 40;

const scaleOf = (values: (number | null)[]) => HEIGHT / (Math.max(0, ...values.map((value) => value ?? 0)) || 1);

/** Bars from zero, oldest first. */
export function Bars({ title, summary, points }: { title: string; summary?: string; points: Point[] }) {
  const scale = scaleOf(points.map(({ value }) => value));
  const [peak] = points.filter(({ value }) => value).sort((a, b) => Number(b.value) - Number(a.value));
  const say = ({ label, value, text }: Point) => `${label}: ${value === null ? 'nothing reported' : (text ?? value)}`;
  return (
    <figure class="chart">
      <figcaption class="split">
        <span class="soft">{title}</span>
        {summary ? (
          <strong class="numeric">{summary}</strong>
        ) : (
          peak && <span class="soft">up to {peak.text ?? peak.value}</span>
        )}
      </figcaption>
      <svg
        viewBox={`0 0 ${points.length * 10} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${title}. ${points.map(say).join('; ')}`}
      >
        {points.map((point, index) => {
          const height = Math.max(0.5, (point.value ?? 0) * scale);
          return (
            <g key={index}>
              <title>{say(point)}</title>
              <rect class="slot" x={index * 10} width="10" height={HEIGHT} />
              {point.value !== null && (
                <rect
                  class={point.strong ? 'strong' : undefined}
                  x={index * 10 + 1}
                  y={(HEIGHT - height).toFixed(1)}
                  width="8"
                  height={height.toFixed(1)}
                />
              )}
            </g>
          );
        })}
      </svg>
      <div class="ends" aria-hidden="true">
        <span>{points[0]?.label}</span>
        <span>{points.at(-1)?.label}</span>
      </div>
    </figure>
  );
}

/** A trend for a table's cell, with a gap where a value is unknown. */
export function Sparkline({ label, values }: { label: string; values: (number | null)[] }) {
  const scale = scaleOf(values);
  const bars = values.map((value, index) =>
    value === null ? '' : `M${index * 10} ${HEIGHT}h7v-${Math.max(1, value * scale).toFixed(1)}h-7z`,
  );
  return (
    <svg
      class="sparkline"
      viewBox={`0 0 ${values.length * 10} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      <path d={bars.join('')} />
    </svg>
  );
}

/** `share` of a whole, from 0 to 1. */
export function Meter({ label, share, tone }: { label: string; share: number; tone?: Tone }) {
  const width = `${(Math.min(1, Math.max(0, share || 0)) * 100).toFixed(1)}%`;
  return (
    <svg class={`meter ${tone ?? ''}`} role="img" aria-label={label}>
      <rect width={width} height="100%" />
    </svg>
  );
}
