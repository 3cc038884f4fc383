import { useEffect, useRef } from "react";

interface Props {
  isLoading: boolean;
  error: Error | null;
  load: (options: { cancelRefetch: boolean }) => unknown;
}

const UNLESS_LOADING = { cancelRefetch: false };

/** Presses itself while it is in view, until a page fails. */
export function LoadMore({ isLoading, error, load }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isLoading || error || !button.current) return;
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && load(UNLESS_LOADING));
    observer.observe(button.current);
    return () => observer.disconnect();
  }, [isLoading, error, load]);
  return (
    <>
      {error && <p role="alert">{error.message}</p>}
      <button ref={button} type="button" className="button" onClick={() => load(UNLESS_LOADING)}>
        {isLoading ? "Loading…" : "Load more"}
      </button>
    </>
  );
}
