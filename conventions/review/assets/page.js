// What both pages share. Users' text reaches the document only as text nodes and element properties.

const PAGE_SIZE = 50;

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const timeSpan = (start, end) => (start === null || end === null ? "" : `${start.toFixed(2)}–${end.toFixed(2)} s`);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

const span = (className, ...children) => element("span", { className }, ...children);
const factList = (facts) => span("facts", facts.map((fact) => fact && span("", fact)));

function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

async function loadData() {
  const { type, textContent } = byId("data");
  if (type === "application/json") return JSON.parse(textContent);
  const stream = new Blob([fromBase64(textContent)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Offers `names` in a search box. The function returned gives the test for what is typed there now. */
function nameFilter(id, names) {
  const known = new Set(names);
  byId(`${id}-names`).append(element("div", {}, [...known].sort().map((name) => name && new Option(name))));
  return () => {
    const typed = byId(id).value.trim();
    // A whole name is that one alone: speaker `A` is not every speaker with an A.
    if (typed && known.has(typed)) return (name) => name === typed;
    const part = typed.toLowerCase();
    return (name) => !part || name.toLowerCase().includes(part);
  };
}

/** Only one page of rows is ever in the document, so a list of any length stays quick. */
class PagedList {
  constructor(makeRow) {
    this.makeRow = makeRow;
    this.items = [];
    byId("previous").onclick = () => this.turnTo(this.page - 1);
    byId("next").onclick = () => this.turnTo(this.page + 1);
    byId("page").onchange = (event) => this.turnTo(Math.round(event.target.value) - 1);
    byId("filters").onsubmit = (event) => event.preventDefault();
    document.addEventListener("keydown", (event) => this.press(event));
    this.keys = {
      j: (row) => this.move(row, 1),
      k: (row) => this.move(row, -1),
      "/": () => byId("search").focus(),
    };
  }

  get pageCount() {
    return Math.max(1, Math.ceil(this.items.length / PAGE_SIZE));
  }

  show(items, whenEmpty) {
    Object.assign(this, { items, whenEmpty, page: 0 });
    this.draw();
    if (byId("results").getBoundingClientRect().top < 0) byId("results").scrollIntoView();
  }

  draw() {
    const rows = this.items.slice(this.page * PAGE_SIZE, (this.page + 1) * PAGE_SIZE).map(this.makeRow);
    byId("list").replaceChildren(...(rows.length ? rows : [element("li", { className: "empty" }, this.whenEmpty)]));
    byId("list").ariaBusy = "false";
    byId("pages").hidden = this.pageCount === 1;
    Object.assign(byId("page"), { value: this.page + 1, max: this.pageCount });
    byId("page-count").textContent = `of ${number(this.pageCount)}`;
    byId("previous").disabled = this.page === 0;
    byId("next").disabled = this.page === this.pageCount - 1;
  }

  turnTo(page, end = "firstElementChild") {
    this.page = Math.min(Math.max(page, 0), this.pageCount - 1);
    this.draw();
    this.focus(byId("list")[end]);
  }

  focus(row) {
    (row.querySelector("input") ?? row).focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }

  move(row, step) {
    const neighbour = row ? row[step > 0 ? "nextElementSibling" : "previousElementSibling"] : byId("list").firstChild;
    if (neighbour) this.focus(neighbour);
    else if (this.page + step >= 0 && this.page + step < this.pageCount)
      this.turnTo(this.page + step, step > 0 ? "firstElementChild" : "lastElementChild");
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const row = event.target.closest("#list > li");
    if (event.target.matches("select, input:not([type=checkbox], [type=radio])")) {
      if (event.key === "Enter" && (row || event.target.type === "search")) this.focus(row ?? byId("list").firstChild);
    } else if (Object.hasOwn(this.keys, event.key)) {
      event.preventDefault();
      this.keys[event.key](row);
    }
  }
}
