import { Download } from "lucide-react";
import { IconButton } from "../IconButton";
import { saveFile } from "../saveFile";

export function SaveButton({ what, fileName, text }: { what: string; fileName: string; text: () => string }) {
  const label = `Save ${what}`;
  return (
    <IconButton
      Icon={Download}
      label={label}
      onClick={() => saveFile(new Blob([text()], { type: "text/plain" }), fileName)}
    />
  );
}
