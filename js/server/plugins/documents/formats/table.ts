// An HTML table as a Markdown one, in which every row has every column.

/** The most columns that one cell may span. */
const MAX_SPAN = 50;

/** Older sites lay a whole page out in a table. */
export function isDataTable(table: Element): boolean {
  return !table.querySelector("table, h1, h2") && table.querySelectorAll("td, th").length > 1;
}

/** A cell that spans rows or columns stands in each of them. */
function gridOf(rows: HTMLTableRowElement[]): Element[][] {
  const grid = rows.map((): Element[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of Array.from(row.cells)) {
      while (grid[top]?.[left]) {
        left++;
      }
      const right = left + Math.min(cell.colSpan || 1, MAX_SPAN);
      for (const line of grid.slice(top, top + (cell.rowSpan || rows.length))) {
        line.length = Math.max(line.length, right);
        line.fill(cell, left, right);
      }
      left = right;
    }
  }
  return grid;
}

/**
 * The header is the top rows that hold only headings, or else the first row. A lower row that is one
 * wide heading names a group of rows, and is no part of it.
 */
export function tableOf(table: HTMLTableElement, textOf: (cell: Element) => string): string {
  const grid = gridOf(Array.from(table.rows)).filter((row) => row.length > 0);
  const isData = (cell: Element) =>
    cell.localName === "td" && textOf(cell) && !cell.closest("thead");
  const firstOfData = grid.findIndex(
    (row, at) => row.some(isData) || (at > 0 && new Set(row).size === 1),
  );
  const header = grid.splice(0, Math.max(firstOfData, 1));
  const width = [...header, ...grid].reduce((most, row) => Math.max(most, row.length), 0);

  const line = (rows: Element[][]) =>
    Array.from({ length: width }, (_, column) => {
      const cells = new Set(rows.flatMap((row) => row[column] ?? []));
      return `| ${[...cells].map(textOf).join(" ").trim()} `;
    }).join("");
  const caption = table.querySelector("caption");
  const lines = [line(header), "|-".repeat(width), ...grid.map((row) => line([row]))];
  return `\n\n${caption ? textOf(caption) : ""}\n\n${lines.join("|\n")}|\n\n`;
}
