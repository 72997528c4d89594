/** The rows of a CSV file that the router wrote. */
export function csvRows(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  for (const [whole, quoted, plain = "", end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/g)) {
    if (whole === "" && row.length === 0) break;
    // The router puts an apostrophe before what a spreadsheet would take for a formula.
    row.push((quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?=[\t\r\n]|\s*[=+\-@＝＋－＠])/, ""));
    if (end === ",") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}
