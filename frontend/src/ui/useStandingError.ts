import { useState } from "react";

/**
 * The latest error of a query that has no data. Each new attempt clears the query's own, which would make the
 * explanation blink, or hide it for as long as a store that hangs is waited for.
 */
export function useStandingError(error: Error | null): Error | null {
  const [standing, setStanding] = useState(error);
  if (error && error !== standing) setStanding(error);
  return error ?? standing;
}
