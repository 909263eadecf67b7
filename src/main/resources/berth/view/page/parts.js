// What several views show. Every colour comes with a sign and a word.

const SIGNS = { good: "✓", doubt: "!", bad: "✕", plain: "–" };

const STATUSES = {
  proved: ["good", "has a pool"],
  unproved: ["doubt", "unproved"],
  no_pool: ["bad", "no pool"],
  too_large: ["bad", "too large"],
  idle: ["plain", "starts no pod"],
  unseen: ["doubt", "pods not seen"],
  unchecked: ["plain", "not checked"],
};

const FITS = {
  admits: ["good", "yes"],
  partly: ["doubt", "some nodes"],
  assumed: ["doubt", "assumed"],
};

function badge(tone, text) {
  return el("span.badge." + tone, set(el("span", SIGNS[tone]), { "aria-hidden": "true" }), text);
}

function statusBadge(workload) {
  return badge(...STATUSES[workload.status]);
}

function fitBadge(answer) {
  return answer.seats && mostSeats(answer.seats) === 0
    ? badge("bad", "too large")
    : badge(...FITS[answer.fit]);
}

function problemBadges(found) {
  const errors = found.filter(isError).length;
  return [
    errors > 0 && badge("bad", count(errors, "error")),
    found.length > errors && badge("doubt", count(found.length - errors, "warning")),
  ];
}

function heading(trail, title, ...beside) {
  const crumbs = set(el("nav.trail", joined(trail, " / ")), { "aria-label": "Breadcrumb" });
  return [trail.length > 0 && crumbs, el("div.title", el("h1", title), beside)];
}

const fleetLink = () => link({ fleet: "" }, "Fleet");
const regionLink = (region) => link(region.route, region.name);
const poolLink = (pool) => link(pool.route, pool.name);
const workloadLink = (workload) => link(workload.route, workload.label);
const codes = (texts) =>
  el(
    "span.chips",
    texts.map((text) => el("code", text)),
  );
const note = (...text) => el("p.note", text);

function regionLinks(names) {
  const known = (name) => regions.some((region) => region.name === name);
  return joined(
    names.map((name) => (known(name) ? link({ region: name }, name) : name)),
    ", ",
  );
}

function placeOf(thing) {
  return thing.file && `${thing.file}:${thing.line}:${thing.column}`;
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return el(
    "dl",
    known.map(([name, value]) => [el("dt", name), el("dd", value)]),
  );
}

function problemCard(problem, open) {
  const tone = problem.acceptedBy ? "plain" : isError(problem) ? "bad" : "doubt";
  const where =
    problem.regions.length > 1 ? count(problem.regions.length, "region") : problem.regions[0];
  const summary = [
    badge(tone, problem.acceptedBy ? "accepted" : problem.severity),
    el("span.grow", prose(problem.message)),
    el("span.note", joined([where, problem.code], " · ")),
  ];
  return disclosure("details.card." + tone, summary, () => problemDetails(problem), open);
}

function places(thing) {
  return thing.file && codes([thing, ...(thing.alsoAt ?? [])].map(placeOf));
}

const MOST_OPEN_NOTES = 3;

function problemDetails(problem) {
  const { remedy, notes, excerpt, acceptedBy } = problem;
  const noteList = () =>
    el(
      "ul",
      notes.map((one) => el("li", prose(one.message), " ", places(one))),
    );
  const named = workloadsOf(problem);
  const workloads = el("div");
  const item = (one) =>
    el("div", workloadLink(one), el("span.note", ` app ${one.app} in ${one.region.name}`));
  const more = paged(workloads, named, item, MOST_OPEN_NOTES);
  return facts([
    ["At", problem.file && [places(problem), excerpt && el("pre.excerpt", excerpt)]],
    ["In", problem.regions.length > 0 && regionLinks(problem.regions)],
    ["About", named.length > 0 ? [workloads, more] : problem.workloads.join(", ")],
    [
      "Notes",
      notes.length > MOST_OPEN_NOTES
        ? disclosure("details.notes", count(notes.length, "note"), noteList)
        : notes.length > 0 && noteList(),
    ],
    ["Accepted", acceptedBy && [acceptedBy.reason, " ", places(acceptedBy)]],
    ["Fix", remedy.includes("\n") ? el("pre", remedy) : prose(remedy)],
  ]);
}

/** Errors come first. With `openFirst`, the first of them shows its details. */
function problemSection(found, openFirst) {
  const card = (one) => problemCard(one, openFirst && one === found[0] && isError(one));
  return found.length > 0 && section("Problems", list(found, card, 6));
}

/** Sets what is between backticks as code. They stay, since they may be part of a user's text. */
function prose(text) {
  return sentence(text.split(/(`[^`]+`)/));
}

/** berth's words and users' text, by turns. */
function sentence(parts) {
  return parts.map((part, i) => (i % 2 ? el("code", part) : part));
}

function changeCard(change) {
  const marks = { gained: "+ gains ", lost: "− loses " };
  const line = ({ mark, text }) =>
    el("li." + mark, marks[mark] && el("b", marks[mark]), sentence(text));
  return el(
    "article.card." + (change.alert ? "doubt" : "plain"),
    el("p", change.alert && [badge("doubt", "alert"), " "], sentence(change.subject)),
    change.lines.length > 0 && el("ul", change.lines.map(line)),
    note("In ", regionLinks(change.regions)),
  );
}

function changeSections(found) {
  return groupBy(found, (change) => (change.alert ? "Before you merge" : "Changes")).map(
    ([title, some]) => section(title, list(some, changeCard, some[0].alert ? some.length : 20)),
  );
}

const mostSeats = (seats) => seats.perNodeAtMost ?? seats.perNode;

function seatsANode(seats) {
  const most = mostSeats(seats);
  if (seats.perNode === undefined) return `≤${most}`;
  return seats.perNode === most ? `${most}` : `${seats.perNode}–${most}`;
}

function seatsCell({ seats }) {
  return seats
    ? [
        seats.counts.split(", ").map((one, i) => (i === 0 ? one : note(one))),
        note("limited by ", seats.limitedBy),
      ]
    : note("unknown");
}

function percent(perMille) {
  return perMille < 10 ? "under 1%" : `${Math.round(perMille / 10)}%`;
}

/** 13227Mi reads better as 12.9Gi. */
function rounded(amount) {
  const mebibytes = amount.endsWith("Mi") ? parseFloat(amount) : 0;
  return mebibytes >= 1024 ? `${(mebibytes / 1024).toFixed(1)}Gi` : amount;
}

/** One node's amount of a resource: what DaemonSets take, one pod, and its further seats. */
function meter(share, { fill, seats }, inFull) {
  const part = (name, perMille) => {
    const span = el("span." + name);
    span.style.width = `${Math.min(1000, perMille) / 10}%`;
    return span;
  };
  const bar = el("div.bar", part("taken", share.takenPerMille), part("pod", share.podPerMille));
  if (seats.perNode > 1) {
    const rest = part("seats", share.podPerMille * (seats.perNode - 1));
    rest.style.backgroundSize = `max(3px, ${100 / (seats.perNode - 1)}%)`;
    bar.append(rest);
  }
  const over = share.podPerMille + share.takenPerMille > 1000;
  const atLeast = share.podPerMille >= 10 && `at least ${percent(share.podPerMille)}`;
  return el(
    "div.meter" + (over ? ".over" : ""),
    set(bar, { "aria-hidden": "true" }),
    el("b", joined([share.resource, fill.whole ? percent(share.podPerMille) : atLeast], " ")),
    el(
      "span.note",
      ` ${rounded(share.request)} of ${rounded(share.allocatable)}`,
      share.estimated && " or more",
      (inFull || over) && share.taken !== "0" && `; ${rounded(share.taken)} taken`,
    ),
  );
}

/** The resource that runs out first; `inFull`, each one. */
function fillCell(answer, inFull) {
  const { fill, pool } = answer;
  if (!fill) return note("unknown");
  const limitFirst = ranked(fill.shares, (one) => Number(one.resource === answer.seats.limitedBy));
  const shares = limitFirst.filter((one, i) => i === 0 || (inFull && one.resource !== "pods"));
  return [
    shares.map((share) => meter(share, answer, inFull)),
    pool.types.length > 1 && note("on ", fill.type),
  ];
}

/** Who is admitted, how full one pod makes a node, and the seats, as far as any are known. */
function answerTable(firstHeading, answers, first, inFull) {
  const sized = answers.some((answer) => answer.seats);
  const verdict = (answer) => [
    fitBadge(answer),
    (inFull || answer.fit !== "admits") && note(prose(answer.reason)),
  ];
  return table(
    [firstHeading, "Admitted", ...(sized ? ["Share of a node", "Seats"] : [])],
    answers,
    (answer) => [
      first(answer),
      verdict(answer),
      ...(sized ? [fillCell(answer, inFull), seatsCell(answer)] : []),
    ],
  );
}

function meterKey(answers) {
  return (
    answers.some((answer) => answer.fill) &&
    note(
      "A bar is one node: ",
      el("span.key.taken"),
      "taken by DaemonSets or reserved, ",
      el("span.key.pod"),
      "one pod, ",
      el("span.key.seats"),
      "seats for more such pods.",
    )
  );
}
