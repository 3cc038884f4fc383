import { useEffect, useRef } from "react";

interface Props {
  error: Error | null;
  load: (options: { cancelRefetch: boolean }) => unknown;
}

const UNLESS_LOADING = { cancelRefetch: false };

/** Presses itself when it is scrolled into view. */
export function LoadMore({ error, load }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && load(UNLESS_LOADING));
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [load]);
  return (
    <>
      {error && <p role="alert">{error.message}</p>}
      <button ref={button} type="button" className="button" onClick={() => load(UNLESS_LOADING)}>
        Load more
      </button>
    </>
  );
}
