import { useMemo } from "react";
import { useLocation, useNavigate } from "react-router";
import type { Labels, Selection } from "../../api/metrics";
import type { Stretch } from "../../ui/charts/timeAxis";
import { readView, type View, viewAddress } from "./address";
import { timesOf } from "./selection";

/** Each change is an entry in the history, so that Back undoes it. */
export function useView() {
  const { search, hash } = useLocation();
  const navigate = useNavigate();
  return useMemo(() => {
    const view = readView({ search, hash });

    function change(changes: Partial<View>, inSearch = search) {
      const address = viewAddress(inSearch, { ...view, ...("selection" in changes && { factored: [] }), ...changes });
      if (address.search !== search || address.hash !== hash) void navigate(address);
    }

    return {
      ...view,
      change,
      filter: (labels: Labels) => change({ labels: { ...view.labels, ...labels }, selection: undefined }),
      select: (stretch: Stretch, conditions: Selection) =>
        change({ selection: { ...timesOf(stretch), ...conditions } }),
    };
  }, [search, hash, navigate]);
}
