// The results that berth wrote into the page, with their indexes resolved.

const data = JSON.parse(document.getElementById("data").textContent);
const { problems, diff, accepted = [], regions = [], shared = [] } = data;
const changes = diff?.changes ?? [];

const isError = (problem) => problem.severity === "error";
const admits = (answer) => answer.fit !== "refuses";
const isPlaced = (workload) => workload.status === "proved" || workload.status === "idle";
const isStranded = (workload) => workload.status === "no_pool" || workload.status === "too_large";

for (const region of regions) {
  region.pools ??= [];
  region.workloads ??= [];
  region.route = { region: region.name };
  region.problems = problems.filter((problem) => problem.regions.includes(region.name));
  region.changes = changes.filter((change) => change.regions.includes(region.name));
  for (const pool of region.pools) {
    pool.region = region;
    pool.route = { region: region.name, pool: pool.name };
  }
  for (const workload of region.workloads) {
    workload.region = region;
    workload.route = { region: region.name, app: workload.app, workload: workload.label };
    workload.values = workload.values.map((i) => ({
      ...shared[i],
      source: shared[shared[i].source],
    }));
    workload.answers = workload.answers.map((i, at) => ({
      ...shared[i],
      pool: region.pools[at],
      workload,
    }));
  }
}

const allWorkloads = regions.flatMap((region) => region.workloads);
const allPools = regions.flatMap((region) => region.pools);

/** The answers of the pool that let a workload in. */
function admittedBy(pool) {
  const at = pool.region.pools.indexOf(pool);
  return pool.region.workloads.map((one) => one.answers[at]).filter((one) => one && admits(one));
}

function isAbout(problem, workload) {
  // The app `web` is not the app `web-2`.
  const names = (text) =>
    text
      .split(workload.subject)
      .slice(1)
      .some((rest) => !/^[\w-]/.test(rest));
  return problem.workloads.includes(workload.subject) || names(problem.message);
}

function problemsOf(workload) {
  return workload.region.problems.filter((problem) => isAbout(problem, workload));
}

function workloadsOf(problem) {
  return regions
    .filter((region) => problem.regions.includes(region.name))
    .flatMap((region) => region.workloads.filter((workload) => isAbout(problem, workload)));
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups];
}

/** Highest first; equal ones keep their order. */
function ranked(items, score) {
  return [...items].sort((one, other) => score(other) - score(one));
}
