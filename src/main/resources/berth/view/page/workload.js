// One workload: where it runs, where its values come from, and why the other pools refuse it.

const UNJUDGED = {
  unseen: "Placement was not checked: berth cannot see these pods.",
  unchecked: "Placement was not checked: the region declares no pools.",
};

function workloadView(workload) {
  const admitting = workload.answers.filter(admits);
  const refusing = workload.answers.filter((answer) => !admits(answer));
  return [
    heading([fleetLink(), regionLink(workload.region)], workload.label, statusBadge(workload)),
    facts([
      ["App", workload.app],
      ["Namespace", workload.namespace],
      ["Roles", workload.roles.join(", ")],
      [
        "Requests",
        workload.requests
          ? workload.requests.length > 0
            ? codes(workload.requests)
            : "none"
          : "not all known",
      ],
    ]),
    problemSection(problemsOf(workload)),
    workload.status in UNJUDGED && el("p.lead", UNJUDGED[workload.status]),
    admitting.length > 0 &&
      section(
        "Pools that admit it",
        meterKey(admitting),
        answerTable("Pool", admitting, ({ pool }) => [poolLink(pool), note(poolSize(pool))], true),
      ),
    section("Where each value comes from", valueTable(workload)),
    refusing.length > 0 && section("Pools that refuse it", refusalTable(refusing)),
  ];
}

function valueTable({ values, joinedAffinity }) {
  if (values.length === 0) return note("It has no toleration, node selector or node affinity.");
  return [
    table(["Value", "Outcome", "From"], values, (one) => [
      [note(one.field), el("code", one.setAside ? el("s", one.value) : one.value)],
      one.setAside ? [badge("plain", "set aside"), note(one.setAside)] : badge("good", "in effect"),
      [prose(one.source), note(one.at)],
    ]),
    joinedAffinity && el("p", "Together, the required affinity is ", el("code", joinedAffinity)),
  ];
}

/** Pools with the same reason share a row, and those with the fewest obstacles come first. */
function refusalTable(answers) {
  const obstacles = (reason) => reason.split("; ");
  const groups = groupBy(answers, (answer) => answer.reason);
  return table(
    ["Pool", "Why"],
    ranked(groups, ([reason]) => -obstacles(reason).length),
    ([reason, alike]) => [
      el(
        "span.chips",
        alike.map((answer) => el("span.chip", poolLink(answer.pool))),
      ),
      el(
        "ul",
        obstacles(reason).map((one) => el("li", prose(one))),
      ),
    ],
  );
}
