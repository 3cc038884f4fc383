import type { ModelApi } from "../../api/again";
import { Select } from "../../ui/Select";
import { API_TITLES, type Route, routeTo } from "./upstreams";

interface Props {
  upstreams: string[];
  /** Chosen with an upstream, unless its name suggests another. */
  usualApi: ModelApi;
  route: Route;
  onChange: (route: Route) => void;
}

export function RouteFields({ upstreams, usualApi, route: { upstream, api }, onChange }: Props) {
  return (
    <>
      <Select label="Upstream" value={upstream} onChange={(name) => onChange(routeTo(name, usualApi))}>
        {upstreams.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      <Select label="API" value={api} onChange={(chosen) => onChange({ upstream, api: chosen as ModelApi })}>
        {Object.entries(API_TITLES).map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </Select>
    </>
  );
}
