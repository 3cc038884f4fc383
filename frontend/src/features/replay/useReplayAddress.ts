import { useLocation, useSearchParams } from "react-router";
import { VIEWS, type View } from "../step/views";

/** The address holds the step and the view, so that it opens the same for a teammate. */
export function useReplayAddress() {
  const [search, setSearch] = useSearchParams();
  const { state } = useLocation();
  const view = search.get("view") ?? "";

  function withParameter(name: string, value: string): URLSearchParams {
    const changed = new URLSearchParams(search);
    changed.set(name, value);
    return changed;
  }

  // Replacing, so that Back leaves the replay rather than retracing every step.
  const options = { replace: true, state };
  return {
    eventId: search.get("step"),
    view: Object.hasOwn(VIEWS, view) ? (view as View) : "overview",
    select: (eventId: string) => setSearch(withParameter("step", eventId), options),
    setView: (name: View) => setSearch(withParameter("view", name), options),
    linkTo: (eventId: string) => ({ to: { search: `?${withParameter("step", eventId)}` }, ...options }),
  };
}
