import { createContext, type ReactNode, useContext, useState } from "react";
import type { Stretch, TimeAxis } from "./timeAxis";

interface Shared {
  axis: TimeAxis;
  /** Stretches that deserve a look. */
  marks: Stretch[];
  selected: Stretch | undefined;
}

const SharedContext = createContext<Shared>({ axis: { from: 0, to: 0, buckets: [] }, marks: [], selected: undefined });
// Apart, so that a move of the pointer redraws only the crosshairs.
const CrosshairContext = createContext<number | undefined>(undefined);
const MoveCrosshairContext = createContext<(bucket: number | undefined) => void>(() => {});

/** The charts within share a time axis, a crosshair and a selection. */
export function ChartGroup({ shared, children }: { shared: Shared; children: ReactNode }) {
  const [bucket, setBucket] = useState<number>();
  return (
    <SharedContext value={shared}>
      <MoveCrosshairContext value={setBucket}>
        <CrosshairContext value={bucket}>{children}</CrosshairContext>
      </MoveCrosshairContext>
    </SharedContext>
  );
}

export const useChartGroup = () => useContext(SharedContext);
export const useCrosshair = () => useContext(CrosshairContext);
export const useMoveCrosshair = () => useContext(MoveCrosshairContext);
