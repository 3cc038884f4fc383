import { useCallback, useEffect, useRef, useState } from "react";
import { useLocation, useNavigationType } from "react-router";
import { type Address, readAddress, writeAddress } from "./address";

/** Safari throws after 100 changes of address in 30 seconds, and other browsers ignore them. */
const WRITES = { burst: 20, everyMs: 400 };

/**
 * The address is kept in memory and copied to the browser's. That bypasses the router, which would draw the whole
 * app again for each step, and replaces the entry, so that Back leaves the replay rather than retracing it.
 */
export function useAddress(): [Address, (change: Partial<Address>) => void] {
  const location = useLocation();
  const isBackOrForward = useNavigationType() === "POP";
  const [address, setAddress] = useState(() => readAddress(window.location));

  // A link within the replay leads to a step and its tab, and keeps the reader's view, speed and breakpoints.
  const [followed, setFollowed] = useState(location);
  if (followed !== location) {
    setFollowed(location);
    const { step, tab } = readAddress(location, address);
    setAddress(isBackOrForward ? readAddress(location) : { ...address, step, tab });
  }

  const spentUntil = useRef(0);
  useEffect(() => {
    function write() {
      const { search, hash } = writeAddress(address);
      const shown = window.location;
      if (shown.pathname !== location.pathname || shown.search + shown.hash === search + hash) return;
      spentUntil.current = Math.max(spentUntil.current, performance.now()) + WRITES.everyMs;
      history.replaceState(history.state, "", location.pathname + search + hash);
    }
    const wait = spentUntil.current - performance.now() - WRITES.burst * WRITES.everyMs;
    if (wait <= 0) return write();
    const timer = setTimeout(write, wait);
    return () => clearTimeout(timer);
  }, [address, location.pathname]);

  return [address, useCallback((change) => setAddress((before) => ({ ...before, ...change })), [])];
}
