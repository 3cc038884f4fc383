import { memo, useEffect, useRef } from "react";
import { paint, type Scene } from "./paint";
import styles from "./Scrubber.module.css";

/** The part of the scrubber that does not move with the playhead, and so is seldom painted. */
export const Picture = memo(function Picture(scene: Scene) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const repaint = () => paint(element, scene);
    // It also reports the first size, which brings the first painting.
    const size = new ResizeObserver(repaint);
    size.observe(element);
    const chosenTheme = new MutationObserver(repaint);
    chosenTheme.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    const systemTheme = matchMedia("(prefers-color-scheme: dark)");
    systemTheme.addEventListener("change", repaint);
    document.fonts.addEventListener("loadingdone", repaint);
    return () => {
      size.disconnect();
      chosenTheme.disconnect();
      systemTheme.removeEventListener("change", repaint);
      document.fonts.removeEventListener("loadingdone", repaint);
    };
  }, [scene]);
  return <canvas ref={canvas} className={styles.picture} />;
});
