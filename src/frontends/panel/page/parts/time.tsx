import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

/** The time now, refreshed every `everyMs`, or never with 0. */
export function useNow(everyMs: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    if (everyMs === 0) return;
    const timer = setInterval(() => tick(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function Ago({ time }: { time: number }): JSX.Element {
  const minutes = Math.floor((useNow(30_000) - time) / 60_000);
  const date = new Date(time);
  let words = date.toLocaleDateString(undefined, { dateStyle: "medium" });
  if (minutes < 1) words = "just now";
  else if (minutes < 60) words = `${minutes} min ago`;
  else if (minutes < 24 * 60) words = `${Math.floor(minutes / 60)} h ago`;
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {words}
    </time>
  );
}
