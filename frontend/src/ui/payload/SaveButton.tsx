import { Download } from "lucide-react";
import { saveFile } from "../saveFile";

export function SaveButton({ what, fileName, text }: { what: string; fileName: string; text: () => string }) {
  const label = `Save ${what}`;
  return (
    <button
      type="button"
      className="button quiet small square"
      aria-label={label}
      title={label}
      onClick={() => saveFile(new Blob([text()], { type: "text/plain" }), fileName)}
    >
      <Download />
    </button>
  );
}
