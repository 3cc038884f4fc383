import { useEffect, useRef } from "react";

/** For a dialog that opens as it is mounted. Closing it, rather than unmounting it, gives the focus back. */
export function useModal() {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return { dialog, close: () => dialog.current?.close() };
}
