import type { ModelApi } from "../../api/again";
import styles from "./again.module.css";
import { KeyField } from "./KeyField";
import { RouteFields } from "./RouteFields";
import type { Route } from "./upstreams";

export interface Keys {
  keys: Map<string, string>;
  onKeys: (keys: Map<string, string>) => void;
}

interface Props extends Keys {
  upstreams: string[];
  recordedApi: ModelApi;
  route: Route;
  onRoute: (route: Route) => void;
  model: string;
  onModel: (model: string) => void;
}

export function Destination({ upstreams, recordedApi, route, onRoute, model, onModel, keys, onKeys }: Props) {
  return (
    <div className={styles.fields}>
      <RouteFields upstreams={upstreams} usualApi={recordedApi} route={route} onChange={onRoute} />
      <label className="field">
        Model
        <input
          className="input"
          required
          spellCheck={false}
          value={model}
          onChange={({ target }) => onModel(target.value)}
        />
      </label>
      <KeyField
        value={keys.get(route.upstream) ?? ""}
        onChange={(key) => onKeys(new Map(keys).set(route.upstream, key))}
      />
    </div>
  );
}
