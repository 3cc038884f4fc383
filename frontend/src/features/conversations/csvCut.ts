const TAIL_BYTES = 500;
const LAST_LINE = /\n"?Incomplete: ([^"\n]+?)"?,*\r\n$/;

/** Why the file is incomplete, if it is. Its last line says so. */
export async function whyCut(file: Blob): Promise<string | undefined> {
  return LAST_LINE.exec(await file.slice(-TAIL_BYTES).text())?.[1];
}
