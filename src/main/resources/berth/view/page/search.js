// Finds whatever has all the words of a query.

const searchTexts = new Map();

function matching(items, words, textsOf) {
  return items.filter((item) => {
    if (!searchTexts.has(item)) {
      searchTexts.set(item, [...new Set(textsOf(item).flat())].join("\n").toLowerCase());
    }
    return words.every((word) => searchTexts.get(item).includes(word));
  });
}

function workloadTexts(one) {
  const values = one.values.flatMap((value) => [value.value, value.source]);
  return [
    one.region.name,
    one.app,
    one.label,
    one.namespace,
    one.roles,
    STATUSES[one.status][1],
    values,
  ];
}

function searchView(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const inName = (name) => words.filter((word) => name.toLowerCase().includes(word)).length;
  const found = {
    regions: matching(regions, words, (one) => [one.name]),
    pools: matching(allPools, words, (one) => [
      one.region.name,
      one.name,
      one.types,
      one.labels,
      one.taints,
    ]),
    workloads: ranked(matching(allWorkloads, words, workloadTexts), (one) => inName(one.label)),
    problems: matching([...problems, ...accepted], words, (one) => [
      one.severity,
      one.code,
      one.message,
      one.file,
      one.regions,
      one.workloads,
    ]),
    changes: matching(changes, words, (one) => [
      one.regions,
      one.subject.join(""),
      one.lines.map((line) => line.text.join("")),
    ]),
  };
  const total = Object.values(found).flat().length;
  const group = (title, items, show) =>
    items.length > 0 && section(`${title} (${items.length})`, show(items));
  const rows = (headings, cells) => (items) => table(headings, items, cells);
  return [
    heading([fleetLink()], `${count(total, "result")} for “${query}”`),
    total === 0 &&
      note("Search looks at names, labels, taints, placement values, rules, problems and changes."),
    group(
      "Regions",
      found.regions,
      rows(["Region", "Workloads"], (one) => [
        regionLink(one),
        el("span.chips", statusCounts(one.workloads)),
      ]),
    ),
    group(
      "Workloads",
      found.workloads,
      rows(["Workload", "Region", "Status"], (one) => [
        appAndWorkload(one),
        one.region.name,
        statusBadge(one),
      ]),
    ),
    group(
      "Pools",
      found.pools,
      rows(["Pool", "Region", "Nodes"], (one) => [poolLink(one), one.region.name, poolSize(one)]),
    ),
    group("Problems", found.problems, (items) => list(items, (one) => problemCard(one))),
    group("Changes", found.changes, (items) => list(items, changeCard)),
  ];
}
