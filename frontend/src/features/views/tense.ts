export type Tense = "past" | "now" | "future";

/** Of what spans the steps from `first` to `last`. Without a playhead, everything has happened. */
export function tenseOf(playhead: number | undefined, first: number, last = first): Tense {
  if (playhead === undefined || playhead > last) return "past";
  return playhead < first ? "future" : "now";
}
