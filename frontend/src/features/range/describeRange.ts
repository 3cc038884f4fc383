import { MINUTE_MS, presetOf, type RangeChoice } from "./range";

export function describeRange(choice: RangeChoice, now: number): string {
  const preset = presetOf(choice);
  if (preset) return preset.label;
  const [from, to] = [choice.from, choice.to].map((time) => (time ? new Date(time) : undefined));
  const ends = [from, to].filter((end) => end !== undefined);
  const hasSeconds = ends.some((end) => end.getTime() % MINUTE_MS !== 0);
  const hasYear = ends.some((end) => end.getFullYear() !== new Date(now).getFullYear());
  const clock = { hour: "2-digit", minute: "2-digit", second: hasSeconds ? "2-digit" : undefined } as const;
  const day = { month: "short", day: "numeric", year: hasYear ? "numeric" : undefined } as const;
  const write = (time: Date, withDay = true) =>
    time.toLocaleString("en-US", { ...clock, ...(withDay && day), hourCycle: "h23" });

  if (from && to) return `${write(from)} – ${write(to, from.toDateString() !== to.toDateString())}`;
  if (from) return `From ${write(from)}`;
  return to ? `Before ${write(to)}` : "All time";
}
