// Elements and links. Users' text only ever becomes a text node.

/** Control and direction characters are spelled out, so that no name can pose as another. */
function visible(text) {
  return String(text).replace(
    /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (found) => "\\u" + found.codePointAt(0).toString(16).padStart(4, "0"),
  );
}

function append(parent, children) {
  for (const child of [children].flat(Infinity)) {
    if (child || child === 0) parent.append(child instanceof Node ? child : visible(child));
  }
  return parent;
}

/** `el("p.note", "text", child)`. Lists are flattened, and what is false or empty is left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return append(element, children);
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function link(route, ...children) {
  return set(el("a", children), { href: "#" + new URLSearchParams(route) });
}

function markCurrent(anchor, isCurrent) {
  return isCurrent ? set(anchor, { "aria-current": "page" }) : anchor;
}

function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function joined(items, separator) {
  return items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);
}

function section(title, ...children) {
  return el("section", el("h2", title), children);
}

/** Its body is built when it is first opened, since a fleet may have thousands. */
function disclosure(selector, summary, body, open) {
  const details = el(selector, el("summary", summary));
  const fill = () => details.childElementCount === 1 && details.append(el("div.body", body()));
  details.addEventListener("toggle", fill);
  if (open) {
    details.open = true;
    fill();
  }
  return details;
}

const PAGE_SIZE = 100;

/** Shows the first items in the parent, and returns a button for more if there are any. */
function paged(parent, items, render, size = PAGE_SIZE) {
  let shown = 0;
  const button = el("button.more");
  const showMore = (step) => {
    append(parent, items.slice(shown, shown + step).map(render));
    shown += step;
    button.textContent = `Show more (${items.length - shown} left)`;
    button.hidden = shown >= items.length;
  };
  button.addEventListener("click", () => {
    const last = parent.lastElementChild;
    showMore(PAGE_SIZE);
    last.nextElementSibling.querySelector("summary, a")?.focus();
  });
  showMore(size);
  return !button.hidden && button;
}

function list(items, render, size) {
  const parent = el("div.list");
  return [parent, paged(parent, items, render, size)];
}

/** `cells` gives an item's row. On a narrow screen, each cell shows its column's heading. */
function table(headings, items, cells) {
  const body = el("tbody");
  const cell = (content, i) =>
    i === 0
      ? set(el("th", content), { scope: "row" })
      : set(el("td", el("div", content)), { "data-heading": headings[i] });
  const more = paged(body, items, (item) => el("tr", cells(item).map(cell)));
  const head = el(
    "tr",
    headings.map((text) => set(el("th", text), { scope: "col" })),
  );
  return [el("div.table", el("table", el("thead", head), body)), more];
}
