import { useMutation } from "@tanstack/react-query";
import { type ExportFormat, exportConversation, FILE_ENDINGS } from "../../api/exports";
import { copyText } from "../../ui/clipboard";
import { formatCount } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { saveFile } from "../../ui/saveFile";

const DOWNLOADS: Record<string, [ExportFormat, string][]> = {
  Download: [
    ["markdown", "Markdown"],
    ["text", "Text"],
    ["json", "JSON"],
    ["bundle", "Bundle, with notes"],
  ],
  "Download as OTLP, exactly as sent": [
    ["otlp", "Spans"],
    ["otlp-logs", "Log records"],
  ],
};
const LONGEST_ON_GITHUB = 65_536;

/** Fetched rather than linked, so that a refusal is shown in words and not as a failed download. */
export function ExportMenu({ conversationId, onDone }: { conversationId: string; onDone: () => void }) {
  const work = useMutation({
    mutationFn: async (choice: ExportFormat | "copy") => {
      if (choice === "copy") return copyMarkdown(conversationId);
      saveFile(await exportConversation(conversationId, choice), `${conversationId}.${FILE_ENDINGS[choice]}`);
      return null;
    },
  });
  const item = (choice: ExportFormat | "copy", name: string) => (
    <button
      key={choice}
      type="button"
      className="menu-item"
      onClick={() => work.isPending || work.mutate(choice, choice === "copy" ? {} : { onSuccess: onDone })}
    >
      {name}
      {work.isPending && work.variables === choice && <span className="faint">Preparing…</span>}
    </button>
  );
  return (
    <>
      <div className="menu-section">
        {item("copy", "Copy for a pull request")}
        {work.data && (
          <Notice tone="success" role="status">
            {work.data}
          </Notice>
        )}
      </div>
      {Object.entries(DOWNLOADS).map(([heading, choices]) => (
        <div key={heading} className="menu-section">
          <h2 className="menu-heading">{heading}</h2>
          {choices.map(([format, name]) => item(format, name))}
        </div>
      ))}
      {work.error && (
        <Notice tone="warning" role="alert">
          {work.error.message}
        </Notice>
      )}
    </>
  );
}

async function copyMarkdown(conversationId: string): Promise<string> {
  const markdown = await (await exportConversation(conversationId, "markdown")).text();
  if (!(await copyText(markdown))) throw new Error("The browser refused to copy. Download the Markdown instead.");
  if (markdown.length <= LONGEST_ON_GITHUB) return "Copied as Markdown.";
  return `Copied as Markdown. At ${formatCount(markdown.length)} characters, it is more than GitHub takes in a comment.`;
}
