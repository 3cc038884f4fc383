import { lazy, memo, Suspense } from "react";
import { CrashBoundary } from "../CrashBoundary";
import { isWorthRendering } from "./markdownLimits";
import { Text } from "./Text";

const RenderedMarkdown = lazy(() => import("./RenderedMarkdown"));

/** Recorded text read as Markdown. Nothing in it runs or is fetched, and what cannot be rendered is shown as it is. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <Text>{text}</Text>;
  if (!isWorthRendering(text)) return plain;
  // The renderer's file is gone once the server has been upgraded under an open page.
  return (
    <CrashBoundary fallback={plain}>
      <Suspense fallback={plain}>
        <RenderedMarkdown text={text} />
      </Suspense>
    </CrashBoundary>
  );
});
