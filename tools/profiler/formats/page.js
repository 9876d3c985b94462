"use strict";

const flame = document.getElementById("flame");

// Zooming widens a frame and its ancestors; the style sheet hides their siblings.
flame.addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  for (const frame of flame.querySelectorAll(".zoomed")) frame.classList.remove("zoomed");
  for (let frame = target.closest(".frame"); frame; frame = frame.parentElement.closest(".frame")) {
    frame.classList.add("zoomed");
  }
});

for (const type of ["mouseover", "focusin"]) {
  flame.addEventListener(type, ({ target }) => {
    const bar = target.closest("button");
    if (bar) document.getElementById("pointed").textContent = bar.title.replace("\n", ": ");
  });
}

const table = document.getElementById("rows");
const headings = [...table.tHead.rows[0].cells];

// A search keeps the rows whose name holds the text, in any case, and dims the other bars.
document.getElementById("search").addEventListener("input", ({ target }) => {
  const text = target.value.toLowerCase();
  const misses = (element) => !element.textContent.toLowerCase().includes(text);
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) row.hidden = misses(row.cells[0]);
  for (const bar of flame.querySelectorAll("button")) bar.classList.toggle("missed", misses(bar));
  const found = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").textContent = text ? `${found} of ${rows.length} rows` : "";
});

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const rows = [...table.tBodies[0].rows];
    const isNumeric = rows.some((row) => "value" in row.cells[column].dataset);
    const order = heading.getAttribute("aria-sort");
    const isDescending = order ? order === "ascending" : isNumeric;
    const compare = (a, b) =>
      isNumeric ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
    rows.sort((a, b) => (isDescending ? -1 : 1) * compare(a.cells[column], b.cells[column]));
    for (const row of rows) table.tBodies[0].append(row);
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  });
});
