// The first view: what is wrong, what changes, and the regions.

function fleetView() {
  const clean = problems.length === 0 && badge("good", "no problems found");
  return [
    heading([], diff ? sentence(diff.title) : "Fleet", problemBadges(problems), !diff && clean),
    diff && el("p.lead", diff.summary),
    diff?.caveat && el("p.card.doubt", badge("doubt", "note"), " ", sentence(diff.caveat)),
    data.command === "diff" &&
      !diff &&
      el("p.lead", "Nothing was compared, because of the errors."),
    !diff && regions.length > 0 && totals(),
    problemSection(problems, true),
    changeSections(changes),
    regions.length > 0 &&
      section(diff ? "Regions after the change" : "Regions", el("div.short-names", regionTable())),
    accepted.length > 0 &&
      section(
        "Accepted findings",
        list(accepted, (one) => problemCard(one), 6),
      ),
  ];
}

function totals() {
  const total = (number, label) => el("div", el("strong", number), label);
  const noun = (number, word) => total(number, number === 1 ? word : word + "s");
  const stranded = allWorkloads.filter(isStranded).length;
  const placed = allWorkloads.filter(isPlaced).length;
  return el(
    "div.totals",
    noun(regions.length, "region"),
    noun(allPools.length, "pool"),
    noun(allWorkloads.length, "workload"),
    total(stranded, "cannot run"),
    total(allWorkloads.length - placed - stranded, "unproved"),
  );
}

/** Errors outweigh warnings, and those outweigh changes. */
function urgency(region) {
  if (region.failed || region.problems.some(isError)) return 3;
  if (region.problems.length > 0 || region.changes.some((change) => change.alert)) return 2;
  return region.changes.length > 0 ? 1 : 0;
}

function regionBadges(region) {
  const alerts = region.changes.filter((change) => change.alert).length;
  return [
    region.failed && badge("bad", "not compiled"),
    problemBadges(region.problems),
    alerts > 0 && badge("doubt", count(alerts, "alert")),
    region.changes.length > 0 && el("span.badge.plain", count(region.changes.length, "change")),
  ];
}

function statusCounts(workloads) {
  return Object.entries(STATUSES).map(([status, [tone, text]]) => {
    const number = workloads.filter((workload) => workload.status === status).length;
    return number > 0 && badge(tone, `${text}: ${number}`);
  });
}

function regionTable() {
  return table(
    ["Region", "Findings", "Workloads", "Apps", "Pools"],
    ranked(regions, urgency),
    (region) => [
      regionLink(region),
      urgency(region) > 0 ? el("span.chips", regionBadges(region)) : note("none"),
      ...(region.failed
        ? [note("unknown"), note("unknown"), note("unknown")]
        : [
            el("span.chips", statusCounts(region.workloads)),
            new Set(region.workloads.map((workload) => workload.app)).size,
            region.pools.length,
          ]),
    ],
  );
}
