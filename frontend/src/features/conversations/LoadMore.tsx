import { type Paging, UNLESS_LOADING, useLoadInView } from "./useLoadInView";

export function LoadMore(paging: Paging) {
  const button = useLoadInView<HTMLButtonElement>(paging);
  return (
    <>
      {paging.error && <p role="alert">{paging.error.message}</p>}
      <button ref={button} type="button" className="button" onClick={() => paging.load(UNLESS_LOADING)}>
        {paging.isLoading ? "Loading…" : "Load more"}
      </button>
    </>
  );
}
