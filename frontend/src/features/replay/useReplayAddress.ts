import { useLocation, useSearchParams } from "react-router";
import { VIEWS, type View } from "../step/views";

/** The address holds the step and the view, so that it opens the same for a teammate. */
export function useReplayAddress() {
  const [search, setSearch] = useSearchParams();
  const { state } = useLocation();
  const tab = search.get("tab") ?? "";

  function withParameter(name: string, value: string): URLSearchParams {
    const changed = new URLSearchParams(search);
    changed.set(name, value);
    return changed;
  }

  // Replacing, so that Back leaves the replay rather than retracing every step.
  const options = { replace: true, state };
  return {
    eventId: search.get("step"),
    view: search.get("view") ?? "timeline",
    tab: Object.hasOwn(VIEWS, tab) ? (tab as View) : "overview",
    select: (eventId: string) => setSearch(withParameter("step", eventId), options),
    setView: (name: string) => setSearch(withParameter("view", name), options),
    setTab: (name: View) => setSearch(withParameter("tab", name), options),
    linkTo: (eventId: string) => ({ to: { search: `?${withParameter("step", eventId)}` }, ...options }),
  };
}
