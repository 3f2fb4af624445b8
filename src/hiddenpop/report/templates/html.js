document.querySelector("nav details").open = matchMedia("(min-width: 64rem)").matches;

const firstNumber = (text) =>
  Number(text.replaceAll(",", "").replace("−", "-").match(/-?\d+(\.\d+)?/)?.[0] ?? -1e300);

document.addEventListener("click", (event) => {
  const heading = event.target.closest("thead th");
  if (!heading) return;
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = heading.classList.contains("number")
    ? (a, b) => firstNumber(a) - firstNumber(b)
    : new Intl.Collator(undefined, { numeric: true }).compare;
  const cell = (row) => row.cells[heading.cellIndex].textContent;
  for (const body of heading.closest("table").tBodies) {
    const rows = [...body.querySelectorAll("tr:not(.band)")];
    body.append(...rows.sort((a, b) => sign * compare(cell(a), cell(b))));
  }
});
