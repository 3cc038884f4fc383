import type { Fields } from "../../../ui/payload/json";
import { Segments } from "../../../ui/Segments";
import { RequestEditor } from "../../step/messages/RequestEditor";
import { AnswerEditor } from "./AnswerEditor";
import type { Part, StepDraft } from "./drafts";
import { ValueField } from "./ValueField";
import { inFormat } from "./values";

interface Props {
  draft: StepDraft;
  part: Part;
  onChange: (draft: StepDraft) => void;
}

export function StepEditor({ draft, part, onChange }: Props) {
  const { output, request } = draft;
  const setOutput = (output: StepDraft["output"]) => onChange({ ...draft, output });
  if (part === "messages" && request) {
    const setEdited = (edited: Fields) => onChange({ ...draft, request: { ...request, edited } });
    return <RequestEditor recorded={request.recorded} request={request.edited} onChange={setEdited} />;
  }
  if ("calls" in output) return <AnswerEditor draft={output} onChange={setOutput} />;
  const formats = (
    <Segments
      label="Format"
      choices={{ text: "Text", json: "JSON" }}
      chosen={output.format}
      onChoose={(format) => setOutput(inFormat(output, format))}
      isSmall
    />
  );
  return <ValueField label="Output" actions={formats} draft={output} onChange={setOutput} />;
}
