import { CornerDownRight, Lightbulb, Link2Off, Paperclip, Wrench } from "lucide-react";
import type { Part } from "../../../api/types";
import { asText, without } from "../../../ui/payload/json";
import { Text } from "../../../ui/payload/Text";
import { Value } from "../../../ui/payload/Value";
import { InlineFile } from "./InlineFile";
import { Inset } from "./Inset";
import { MessageText } from "./MessageText";

export function MessagePart({ part, toolNames }: { part: Part; toolNames: Map<unknown, string> }) {
  switch (part.type) {
    case "text":
      return <MessageText text={asText(part.content)} />;
    case "reasoning":
      return (
        <Inset Icon={Lightbulb} label="Reasoning">
          <MessageText text={asText(part.content)} />
        </Inset>
      );
    case "tool_call":
      return (
        <Inset Icon={Wrench} label="Calls" name={asText(part.name ?? "a tool")} detail={part.id}>
          <Value value={part.arguments} />
        </Inset>
      );
    case "tool_call_response":
      return (
        <Inset Icon={CornerDownRight} label="Result" name={toolNames.get(part.id)} detail={part.id}>
          <Value value={part.response} />
        </Inset>
      );
    case "blob":
      return <InlineFile part={part} />;
    case "uri":
      return (
        <Inset Icon={Link2Off} label={`Remote ${asText(part.modality ?? "file")}, not fetched`} detail={part.mime_type}>
          <Text as="code">{asText(part.uri)}</Text>
        </Inset>
      );
    case "file":
    case "input_file":
      return (
        <Inset Icon={Paperclip} label="File, not fetched">
          <Value value={without(part, "type")} />
        </Inset>
      );
    default:
      return (
        <Inset Icon={Paperclip} label={asText(part.type)}>
          <Value value={without(part, "type")} />
        </Inset>
      );
  }
}
