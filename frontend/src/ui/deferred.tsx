import { type ComponentType, lazy, Suspense, useState } from "react";
import { Loading } from "./Placeholder";

const AFTER_FIRST_SCREEN_MS = 1000;

/**
 * A component that is left out of the first download, and fetched soon after it. `lazy` alone would show its fallback
 * for 300 ms on first use, however fast the code came.
 */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let ready: ComponentType<Props> = lazy(async () => ({ default: await load() }));
  setTimeout(async () => {
    // A failure is reported where the component is used.
    ready = await load().catch(() => ready);
  }, AFTER_FIRST_SCREEN_MS);

  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, this is called once, at the top of a module
  return function Deferred(props) {
    const [Component] = useState(() => ready);
    return (
      <Suspense fallback={<Loading />}>
        <Component {...props} />
      </Suspense>
    );
  };
}
