import { expect, test } from "vitest";
import { whyCut } from "./csvCut";

const file = (...lines: string[]) => new Blob(lines.map((line) => `${line}\r\n`));

test("the last line says why a file was cut, quoted or not", async () => {
  expect(await whyCut(file("id,a,b", '"Incomplete: at 10,000 rows.",,'))).toBe("at 10,000 rows.");
  expect(await whyCut(file("id,a,b", "Incomplete: at 20 seconds.,,"))).toBe("at 20 seconds.");
});

test("a title that says the same is only a title", async () => {
  expect(await whyCut(file("id,a,b", '1,"x\nIncomplete: no",2'))).toBeUndefined();
});
