import { expect, test } from "vitest";
import type { ContextSection, ContextWindow } from "../../api/inspection";
import { changeOf, formatShare, intoMessages, isSetOff, splitEdges, summarise, wholeText } from "./prompt";

const section = (more: Partial<ContextSection>): ContextSection => ({
  ...{ source: "user", role: "user", message: 0, text: "Hello", tokens: 2, change: "kept" },
  ...{ event_id: null, label: null, previous_text: null, part: 0, type: "text" },
  ...more,
});
const context = (sections: ContextSection[], removed: ContextSection[] = []): ContextWindow => ({
  ...{ sections, removed },
  ...{ shares: [], previous_event_id: "1", tool_definitions: null },
});

test("a message with a new document in it has changed, and a wholly new one is added", () => {
  const sections = [section({}), section({ change: "added" }), section({ message: 1, change: "added" })];
  expect(intoMessages(sections).map(changeOf)).toEqual(["changed", "added"]);
});

test("pasted text is set off, and a message's own is not", () => {
  const sections = [section({}), section({ source: "retrieval" }), section({ message: 1, event_id: "2" })];
  const setOff = intoMessages(sections).flatMap((message) => message.sections.map((one) => isSetOff(one, message)));
  expect(setOff).toEqual([false, true, false]);
});

test("white space counts as a change only where it is the only one", () => {
  const blank = section({ change: "added", text: "\n\n", tokens: 1 });
  expect(summarise(context([blank, section({ change: "changed" })], [section({})]))).toBe(
    "1 section changed, 1 section removed (~2 tokens)",
  );
  expect(summarise(context([blank]))).toBe("1 section added (~1 token)");
  expect(summarise(context([section({})]))).toBe("");
});

test("the whole text joins each part's sections with nothing between", () => {
  const sections = [
    section({ text: "a" }),
    section({ text: "b" }),
    section({ part: 1, text: "B" }),
    section({ message: 1, role: "tool", text: "c" }),
  ];
  expect(wholeText(context(sections))).toBe("[user]\nab\nB\n\n[tool]\nc");
});

test("a share is never rounded to nothing or to everything", () => {
  expect([0.001, 0.5, 0.999, 1].map(formatShare)).toEqual(["<1%", "50%", ">99%", "100%"]);
});

test("the edges and the words add up to the text", () => {
  expect(splitEdges("\n\n a\nb\n")).toEqual(["\n\n", " a\nb", "\n"]);
  expect(splitEdges("\n".repeat(6)).join("")).toBe("\n".repeat(6));
});
