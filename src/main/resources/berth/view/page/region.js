// A region, by pool or by workload; and one pool.

const MOST_OPEN_POOLS = 6;
const MOST_POOL_CHIPS = 8;

function regionView(region, by) {
  const top = [
    heading([fleetLink()], region.name, regionBadges(region)),
    problemSection(region.problems),
    changeSections(region.changes),
  ];
  if (region.failed) {
    return [
      top,
      el(
        "p.lead",
        "Errors kept berth from compiling this region. The ",
        fleetLink(),
        " page lists them all.",
      ),
    ];
  }
  if (region.pools.length === 0) {
    return [
      top,
      note("Placement was not checked: the region declares no pools."),
      workloadTables(region),
    ];
  }
  const tab = (name, text) => markCurrent(link({ ...region.route, by: name }, text), name === by);
  const tabs = el(
    "nav.tabs",
    tab("pool", `By pool (${region.pools.length})`),
    tab("workload", `By workload (${region.workloads.length})`),
  );
  return [
    top,
    set(tabs, { "aria-label": "Arrangement" }),
    by === "workload" ? workloadTables(region) : poolCards(region),
    unjudgedSection(region),
  ];
}

function poolCards(region) {
  const open = region.pools.length <= MOST_OPEN_POOLS;
  const card = (pool) => {
    const answers = admittedBy(pool);
    const summary = [
      el("h3", pool.name),
      el("span.grow.note", poolSize(pool)),
      gateBadge(pool),
      el("span.note", count(answers.length, "workload")),
    ];
    return disclosure(
      "details.card.pool",
      summary,
      () => poolBody(pool, answers),
      open && answers.length > 0,
    );
  };
  const homeless = region.workloads.filter((one) => !one.answers.some(admits));
  return [
    homeless.length > 0 &&
      section("On none of the pools", workloadTable(homeless, appAndWorkload, false)),
    meterKey(region.workloads.flatMap((one) => one.answers)),
    list(region.pools, card),
  ];
}

function poolSize({ types, minNodes, maxNodes }) {
  const least = minNodes === undefined ? "up to " : `${minNodes} to `;
  const nodes =
    maxNodes === undefined
      ? minNodes > 0 && `at least ${count(minNodes, "node")}`
      : least + count(maxNodes, "node");
  return joined([types.join(", "), nodes], " · ");
}

function gateBadge(pool) {
  return pool.gateTaints.length > 0 && el("span.badge.plain", "gated");
}

function appAndWorkload(workload) {
  return [workloadLink(workload), note("app ", workload.app)];
}

/** The largest pods first, and the DaemonSets last. */
function poolBody(pool, answers) {
  const size = ({ workload, fill }) => (workload.daemon ? -1 : (fill?.shares[0].podPerMille ?? 0));
  const some = (texts) => texts.length > 0 && codes(texts);
  return [
    facts([
      ["Labels", some(pool.labels)],
      ["Taints", some(pool.taints)],
      ["At start-up", some([...pool.gateTaints, ...pool.startupTaints])],
    ]),
    answers.length === 0
      ? note("It admits no workload.")
      : answerTable(
          "Workload",
          ranked(answers, size),
          (answer) => appAndWorkload(answer.workload),
          false,
        ),
  ];
}

function poolView(pool) {
  const answers = admittedBy(pool);
  return [
    heading([fleetLink(), regionLink(pool.region)], ["Pool ", pool.name], gateBadge(pool)),
    note(
      joined(
        [poolSize(pool).length > 0 && poolSize(pool), ["declared at ", el("code", pool.at)]],
        " · ",
      ),
    ),
    meterKey(answers),
    poolBody(pool, answers),
  ];
}

function workloadTables(region) {
  const apps = groupBy(region.workloads, (workload) => workload.app);
  if (apps.length === 0) return note("It has no workloads.");
  return list(apps, ([app, workloads]) =>
    section(["App ", app], workloadTable(workloads, workloadLink, region.pools.length > 0)),
  );
}

function workloadTable(workloads, name, withPools) {
  return el(
    "div.long-names",
    table(
      ["Workload", "Status", ...(withPools ? ["Pools, with seats a node"] : [])],
      ranked(workloads, (one) => (isStranded(one) ? 2 : isPlaced(one) ? 0 : 1)),
      (one) => [name(one), statusBadge(one), ...(withPools ? [poolChips(one)] : [])],
    ),
  );
}

function poolChips(workload) {
  const answers = workload.answers.filter(admits);
  const chip = ({ pool, fit, seats }) =>
    el(
      "span.chip",
      poolLink(pool),
      seats && !workload.daemon && el("b", " ×", seatsANode(seats)),
      fit !== "admits" && el("span.note", ` (${FITS[fit][1]})`),
    );
  const rest = answers.length - MOST_POOL_CHIPS;
  return el(
    "span.chips",
    answers.slice(0, MOST_POOL_CHIPS).map(chip),
    rest > 0 && link(workload.route, `and ${rest} more`),
  );
}

function unjudgedSection(region) {
  const sorts = Object.entries(region.unjudged);
  return (
    sorts.length > 0 &&
    section(
      "Not judged, for lack of data",
      sorts.map(([sort, names]) => el("p", el("b", sort), ": ", names.join(", "))),
    )
  );
}
