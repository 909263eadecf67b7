// Shows the view that the address names, and handles the keys and the theme.

const byId = (id) => document.getElementById(id);
const main = byId("view");
const search = byId("search");

function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1) || data.start));
}

/** An address from an older report may name what is gone; the nearest view stands in. */
function viewOf(route) {
  if (route.search?.trim()) return searchView(route.search);
  const region = regions.find((one) => one.name === route.region);
  if (!region) return fleetView();
  const workload = region.workloads.find(
    (one) => one.app === route.app && one.label === route.workload,
  );
  if (workload) return workloadView(workload);
  const pool = region.pools.find((one) => one.name === route.pool);
  return pool ? poolView(pool) : regionView(region, route.by ?? "pool");
}

function regionMenu(route) {
  const marks = [
    undefined,
    ["plain", "±", "changes"],
    ["doubt", "!", "warnings or alerts"],
    ["bad", "✕", "errors"],
  ];
  const item = (region) => {
    const [tone, sign, meaning] = marks[urgency(region)] ?? [];
    const mark =
      tone &&
      set(el("span.mark." + tone, sign), { role: "img", "aria-label": meaning, title: meaning });
    return markCurrent(
      link(region.route, el("span", region.name), mark),
      region.name === route.region,
    );
  };
  return [markCurrent(fleetLink(), !route.region && !route.search), regions.map(item)];
}

function show() {
  const route = currentRoute();
  main.replaceChildren();
  append(main, viewOf(route));
  byId("regions").replaceChildren();
  append(byId("regions"), regionMenu(route));
  const title = main.querySelector("h1").textContent;
  document.title = `${title} · berth ${data.command}`;
  byId("announcer").textContent = title;
  search.value = route.search ?? "";
}

addEventListener("hashchange", () => {
  const onTabs = document.activeElement.closest(".tabs");
  show();
  const tab = onTabs && main.querySelector(".tabs [aria-current]");
  if (!tab) scrollTo(0, 0);
  (tab || main).focus({ preventScroll: !tab });
});

// A search is one step in the history, however many keys it took.
search.addEventListener("input", () => {
  const address = "#" + new URLSearchParams({ search: search.value });
  history["search" in currentRoute() ? "replaceState" : "pushState"](null, "", address);
  show();
  scrollTo(0, 0);
});

/** Moves through the view's rows and cards. */
function step(by) {
  const stops = [...main.querySelectorAll("tbody th a, summary, button.more")].filter((one) =>
    one.checkVisibility(),
  );
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const ahead = stops.filter((one) => document.activeElement.compareDocumentPosition(one) & side);
  ahead.at(by > 0 ? 0 : -1)?.focus();
}

function leaveSearch() {
  search.value = "";
  if ("search" in currentRoute()) location.hash = beforeSearch;
  else main.focus();
}

let beforeSearch = "";
search.addEventListener("focus", () => {
  if (!("search" in currentRoute())) beforeSearch = location.hash;
});

const KEYS_IN_SEARCH = {
  Escape: leaveSearch,
  ArrowDown: () => step(1),
  Enter: () => main.querySelector("tbody th a, summary")?.click(),
};
const KEYS = {
  "/": () => (search.focus(), search.select()),
  j: () => step(1),
  k: () => step(-1),
  Escape: leaveSearch,
};

addEventListener("keydown", (event) => {
  const action = (event.target === search ? KEYS_IN_SEARCH : KEYS)[event.key];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing) {
    event.preventDefault();
    action();
  }
});

byId("skip").addEventListener("click", () => main.focus());

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").textContent = dark ? "Light theme" : "Dark theme";
}

byId("theme").addEventListener("click", () =>
  setTheme(document.documentElement.dataset.theme !== "dark"),
);
systemIsDark.addEventListener("change", () => setTheme(systemIsDark.matches));
setTheme(systemIsDark.matches);
show();
