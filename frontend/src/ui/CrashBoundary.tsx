import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Placeholder } from "./Placeholder";

/** Keeps a fault in one part of the page from blanking the rest. */
export class CrashBoundary extends Component<{ fallback?: ReactNode; children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    if (!this.state.crashed) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    const reload = (
      <button type="button" className="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <Placeholder Icon={CircleAlert} title="This could not be shown" action={reload}>
        The fault is in Playhead, and the recording is unharmed. The browser's console has the details.
      </Placeholder>
    );
  }
}
