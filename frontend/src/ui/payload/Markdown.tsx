import { Component, lazy, memo, type ReactNode, Suspense } from "react";
import { isWorthRendering } from "./markdownLimits";
import { Text } from "./Text";

const RenderedMarkdown = lazy(() => import("./RenderedMarkdown"));

/** Recorded text read as Markdown. Nothing in it runs or is fetched, and what cannot be rendered is shown as it is. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <Text>{text}</Text>;
  if (!isWorthRendering(text)) return plain;
  return (
    <OrElse fallback={plain}>
      <Suspense fallback={plain}>
        <RenderedMarkdown text={text} />
      </Suspense>
    </OrElse>
  );
});

/** The renderer's file is gone once the server has been upgraded under an open page. */
class OrElse extends Component<{ fallback: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
