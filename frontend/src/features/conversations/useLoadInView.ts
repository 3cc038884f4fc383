import { useEffect, useRef } from "react";

export interface Paging {
  isLoading: boolean;
  error: Error | null;
  load: (options: { cancelRefetch: boolean }) => unknown;
}

export const UNLESS_LOADING = { cancelRefetch: false };

/** Loads page after page while the element given this ref is in view, until one fails. */
export function useLoadInView<Target extends Element>({ isLoading, error, load }: Paging, isWanted = true) {
  const target = useRef<Target>(null);
  useEffect(() => {
    if (isLoading || error || !isWanted || !target.current) return;
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && load(UNLESS_LOADING));
    observer.observe(target.current);
    return () => observer.disconnect();
  }, [isLoading, error, isWanted, load]);
  return target;
}
