import { useCallback, useEffect, useMemo } from "react";
import { useLocation } from "react-router";
import type { Conversation } from "../../api/types";
import { useStepsWithText } from "../find/useStepsWithText";
import { hasFailed, type Outline, type Step } from "../replay/outline";
import type { Address } from "./address";
import { stopsOf } from "./breakpoints";
import { hiddenKindsOf, isWithin, rangeOf, stepAfter, stepBefore, turnOpeners } from "./moves";
import { beatsOf } from "./pace";
import { runningTotals } from "./totals";
import { useAddress } from "./useAddress";
import { useFetchAhead } from "./useFetchAhead";
import { useIsLive } from "./useIsLive";
import { usePauseToType } from "./usePauseToType";
import { usePlayback } from "./usePlayback";
import { usePlayhead } from "./usePlayhead";

export type Player = ReturnType<typeof usePlayer>;

/** The state of a replay, and everything that changes it. */
export function usePlayer(conversation: Conversation, outline: Outline) {
  const { steps } = outline;
  const [address, change] = useAddress();
  const { kinds, exclude, from, to, speed, breakpoints } = address;
  const { current, followed, shownId, isPassing, moveTo } = usePlayhead(outline, address.step, change);

  const hiddenKinds = useMemo(() => hiddenKindsOf(kinds, exclude), [kinds, exclude]);
  const included = useMemo(() => steps.filter(({ event }) => !hiddenKinds.has(event.kind)), [steps, hiddenKinds]);
  const range = useMemo(() => rangeOf(outline, from, to), [outline, from, to]);
  const playable = useMemo(() => included.filter((step) => isWithin(range, step)), [included, range]);
  const openers = useMemo(() => turnOpeners(included), [included]);
  const failures = useMemo(() => included.filter(hasFailed), [included]);
  const beats = useMemo(() => beatsOf(steps), [steps]);
  const totals = useMemo(() => runningTotals(steps), [steps]);

  const texts = useMemo(() => breakpoints.filter(({ on }) => on === "text").map(({ value }) => value), [breakpoints]);
  const search = useStepsWithText(conversation, outline, texts);
  const stops = useMemo(
    () => stopsOf(included, breakpoints, { totals, stepsWithText: search.stepsWithText }),
    [included, breakpoints, totals, search.stepsWithText],
  );

  const isLive = useIsLive(conversation);
  const playback = usePlayback({
    playable,
    beats,
    current,
    range,
    speed,
    stops,
    areStopsKnown: !search.isPending,
    expectsMore: isLive && to === null,
    moveTo,
  });

  const { pause } = playback;
  const visit = useLocation().key;
  // biome-ignore lint/correctness/useExhaustiveDependencies: following a link to a step is a reason to stop there
  useEffect(pause, [visit]);
  usePauseToType(pause);
  const next = stepAfter(included, current);
  const likely = { shownId, nextId: isPassing ? undefined : next?.id };
  const fetchAhead = useFetchAhead(conversation.id, outline, address.tab, likely);
  const select = useCallback(
    (eventId: string, isPassing = false) => {
      // Before anything is drawn, so that the server works meanwhile.
      if (!isPassing) fetchAhead(eventId);
      pause();
      moveTo(eventId, isPassing);
    },
    [fetchAhead, pause, moveTo],
  );

  return {
    address,
    change,
    steps,
    current,
    followed,
    shownId,
    isPassing,
    hiddenKinds,
    included,
    range,
    beats,
    totals,
    stops,
    search,
    isLive,
    playback,
    select,
    goTo: (step: Step | null | undefined, isPassing = false) => step && select(step.id, isPassing),
    /** Changes which steps are played. */
    restrict(to: Partial<Pick<Address, "kinds" | "exclude" | "from" | "to">>) {
      playback.settle();
      change(to);
    },
    moves: {
      first: included[0] === current ? undefined : included[0],
      last: included.at(-1) === current ? undefined : included.at(-1),
      previous: stepBefore(included, current),
      next,
      previousTurn: stepBefore(openers, current),
      nextTurn: stepAfter(openers, current),
      previousError: stepBefore(failures, current) ?? failures.at(-1),
      nextError: stepAfter(failures, current) ?? failures[0],
    },
  };
}
