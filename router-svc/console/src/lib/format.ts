// Numbers and times in the user's language.

import type { Metric } from "../api/types";
import { language, t } from "../words";

export const NOTHING = "–";

export function number(value: number, options: Intl.NumberFormatOptions = { maximumFractionDigits: 3 }): string {
  return value.toLocaleString(language(), options).replace("-", "−");
}

export function percent(share: number): string {
  // Rounding must not turn a likely thing into a certain one.
  if (share > 0.999 && share < 1) return `>${percent(0.999)}`;
  return number(share, { style: "percent", maximumFractionDigits: 1 });
}

export function bytes(size: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${number(size / 1000 ** power, { maximumFractionDigits: 1 })} ${units[power]}`;
}

export function duration(seconds: number): string {
  const inUnit = (unit: string, length: number) =>
    number(seconds / length, { style: "unit", unit, maximumFractionDigits: seconds < 10 * length ? 1 : 0 });
  if (seconds < 120) return inUnit("second", 1);
  return seconds < 7200 ? inUnit("minute", 60) : inUnit("hour", 3600);
}

/** In the browser's time zone. */
export function moment(ms: number | null): string {
  return ms === null ? NOTHING : new Date(ms).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}

/** A title's days are UTC days, whatever the browser's zone. */
export function day(date: string): string {
  return new Date(date).toLocaleDateString(language(), { dateStyle: "medium", timeZone: "UTC" });
}

export function metricLabel(metric: Metric): string {
  return metric.labels[language()] ?? metric.name;
}

export function isShare(metric: Metric): boolean {
  return metric.format.includes("%");
}

function digitsOf(metric: Metric): Intl.NumberFormatOptions {
  const stated = /\.(\d)/.exec(metric.format)?.[1];
  if (stated === undefined && !isShare(metric)) return { maximumFractionDigits: 3 };
  return { minimumFractionDigits: Number(stated ?? 1), maximumFractionDigits: Number(stated ?? 1) };
}

export function figure(value: number, metric: Metric): string {
  return number(value, { ...digitsOf(metric), style: isShare(metric) ? "percent" : "decimal" });
}

/** A difference between shares is in percentage points. */
export function difference(value: number, metric: Metric): string {
  const text = number(isShare(metric) ? 100 * value : value, { ...digitsOf(metric), signDisplay: "exceptZero" });
  return isShare(metric) ? t("points", { points: text }) : text;
}
