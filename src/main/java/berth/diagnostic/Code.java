package berth.diagnostic;

import static berth.diagnostic.Exit.BUG;
import static berth.diagnostic.Exit.DONE;
import static berth.diagnostic.Exit.ENVIRONMENT;
import static berth.diagnostic.Exit.REFUSED;
import static berth.diagnostic.Exit.STALE;

import java.util.Locale;

/**
 * Every kind of diagnostic, with its usual cause and remedy in Markdown. The names are public and
 * stable. The tables of docs/diagnostics.md and the rules of a SARIF log are made from these.
 */
public enum Code {
  YAML_SYNTAX(
      Topic.FILES,
      REFUSED,
      "Not YAML or JSON, a repeated key, or an alias without its anchor.",
      "Check the indentation; quote globs and text with `: `."),
  NOT_TEXT(
      Topic.FILES,
      REFUSED,
      "Neither UTF-8 nor UTF-16 with a byte order mark, or a control character.",
      "Save the file as UTF-8."),
  LIMIT_EXCEEDED(
      Topic.FILES,
      REFUSED,
      "The input is past a [limit](overlays.md#input).",
      "Split or simplify it."),
  OUTSIDE_PROJECT(
      Topic.FILES,
      REFUSED,
      "A path or a link leads out of the project root.",
      "Move it in, or use a wider root with `-C`."),
  UNKNOWN_FIELD(Topic.POLICIES, REFUSED, "A misspelt or misplaced field.", "Take the suggestion."),
  MISSING_FIELD(
      Topic.POLICIES, REFUSED, "A required field is absent, or a rule sets nothing.", "Add it."),
  INVALID_VALUE(
      Topic.POLICIES,
      REFUSED,
      "A value of the wrong sort, or one that Kubernetes would refuse.",
      "Correct it as the message says."),
  DUPLICATE_NAME(
      Topic.POLICIES,
      REFUSED,
      "Two regions, policies, rules or kinds have one name.",
      "Rename or merge them."),
  NO_REGION(
      Topic.POLICIES,
      REFUSED,
      "The policies folder has no Region.",
      "Run from the project root, or `berth init`."),
  UNUSED_POLICY(
      Topic.POLICIES,
      DONE,
      "A `regionSelector` picks no region.",
      "Compare it with the regions' labels."),
  UNMATCHED_RULE(
      Topic.POLICIES,
      REFUSED,
      "A rule matches nothing in any of its regions.",
      "Correct the match, or add `optional: true`."),
  UNMATCHED_NAME(
      Topic.POLICIES,
      DONE,
      "One name in a match or an exclusion fits no workload.",
      "Correct or remove it."),
  RULE_CONFLICT(
      Topic.POLICIES,
      REFUSED,
      "Two rules of one priority, or two policies, disagree.",
      "Rank them, or narrow one."),
  BASE_CONFLICT(
      Topic.POLICIES,
      REFUSED,
      "A selector value differs from the base's.",
      "Add `override: true`, or exclude the workload."),
  NARROWED_AGENT(
      Topic.POLICIES,
      DONE,
      "A rule takes a DaemonSet off some nodes without naming it.",
      "Exclude it, or name it."),
  UNUSED_ACCEPT(
      Topic.POLICIES, DONE, "An `accept` entry covers no finding.", "Correct or remove it."),
  MISSING_BASE(
      Topic.BASES,
      REFUSED,
      "The folder, its kustomization or a value file does not exist.",
      "Correct the path."),
  INVALID_BASE(
      Topic.BASES,
      REFUSED,
      "Kustomize would refuse or misread the base, or a field to patch has the wrong type.",
      "Correct the base."),
  DUPLICATE_OBJECT(
      Topic.BASES,
      REFUSED,
      "Two apps of a region deploy one object, so their syncs would undo each other.",
      "Keep it in one of their bases."),
  UNSAFE_BASE(
      Topic.BASES,
      REFUSED,
      "The base could run a program or read other files of the machine.",
      "See [pull requests from strangers](overlays.md#pull-requests-from-strangers)."),
  KUSTOMIZE_FAILED(
      Topic.BASES,
      REFUSED,
      "`kustomize build` fails on the base.",
      "Run it yourself for the whole error."),
  MISSING_CHART(
      Topic.BASES,
      REFUSED,
      "A release's chart, or a dependency of it, is not where it should be.",
      "Correct the path or the version, or add it to `vendoredCharts`."),
  DOWNLOAD_FAILED(
      Topic.BASES,
      ENVIRONMENT,
      "A chart or its Git repository cannot be downloaded.",
      "Check the address, the version and the [login](helm.md#logins)."),
  CHART_CHANGED(
      Topic.BASES,
      REFUSED,
      "A downloaded chart does not have the digest that `charts.lock` pins.",
      "Find out why; `--update-charts` takes the new one."),
  HELM_FAILED(
      Topic.BASES,
      REFUSED,
      "`helm template` fails on a release's values.",
      "Run it yourself for the whole error."),
  INEXACT_PATCH(
      Topic.BASES,
      REFUSED,
      "A patch would change more than it should.",
      "See [overlays](overlays.md#overlays); mostly, quote a value."),
  INVALID_SYNC(
      Topic.BASES,
      REFUSED,
      "A [sync object](sync.md) would lack a namespace or a usable name, sync objects form a loop,"
          + " Argo CD would refuse an ApplicationSet, or a source or branch would lack files.",
      "Follow the message."),
  NOT_OWNED(
      Topic.BASES,
      REFUSED,
      "A file or link that berth did not generate is in an overlay's way. Or the pull request's"
          + " branch holds someone's work.",
      "Move it."),
  OVERLAY_REMOVED(
      Topic.BASES,
      DONE,
      "`compile` removed an overlay, so a sync may delete its app.",
      "Restore the app if that was not meant."),
  STALE_OVERLAY(
      Topic.BASES, STALE, "An overlay is stale, missing, left over or edited.", "`berth compile`."),
  PATCH_UNDONE(
      Topic.BASES,
      REFUSED,
      "Built as it would be synced, an object lacks berth's change, or berth's patch fails.",
      "See [the order of patches](entry.md#the-order-of-patches)."),
  NOT_DEPLOYED(
      Topic.BASES,
      DONE,
      "A policy changes pods, and nothing syncs the overlay that does so. In a region with `entry`,"
          + " `check` fails on it.",
      "Make the printed edit."),
  IGNORED_BY_SYNC(
      Topic.BASES,
      DONE,
      "Flux is told not to update an object that a policy changes.",
      "Remove the annotation, or exclude the workload."),
  UNKNOWN_POOL(
      Topic.POOLS,
      REFUSED,
      "A rule names a pool that the region lacks.",
      "Correct the name, or declare the pool."),
  POOL_CONFLICT(
      Topic.POOLS,
      REFUSED,
      "A declared pool contradicts the imported one of its name, or two files define one pool.",
      "Remove one of the two lines."),
  CANNOT_SCALE_UP(
      Topic.POOLS,
      DONE,
      "The autoscaler cannot know a label or taint of a pool that may have no node.",
      "Add the printed tag."),
  NO_POOL(Topic.POOLS, REFUSED, "No pool admits a workload.", "Read each pool's reason."),
  UNREACHABLE_POOL(
      Topic.POOLS,
      DONE,
      "A rule names a pool that its workload cannot reach. Or an image puller, a DaemonSet that"
          + " selects a label which no pool has, or a workload that `accept` leaves alone, reaches"
          + " none.",
      "Drop the pool, or the obstacle."),
  ASSUMED_POOL(
      Topic.POOLS,
      DONE,
      "A verdict hangs on an undeclared label, or on an admission plugin that may be off.",
      "Declare it."),
  NOT_EXCLUSIVE(
      Topic.POOLS,
      REFUSED,
      "Something other than a puller tolerates a gate's taint.",
      "Remove the toleration, or add the printed `alsoTolerated` entry."),
  NO_PULLER(
      Topic.POOLS,
      REFUSED,
      "Exclusive tolerations have no puller to go to.",
      "Add the hub, or `prePuller.match`."),
  WRONG_GATE_KEY(
      Topic.POOLS,
      REFUSED,
      "A key with nidhogg's prefix names no DaemonSet.",
      "Use the printed key, or `prePuller.gate`."),
  INVALID_GATE(
      Topic.POOLS,
      REFUSED,
      "The gate has no taint or no valid key, would evict users, block nothing or strip another"
          + " taint; nidhogg cannot express it; or a pool's taint may or may not be one.",
      "See [the gate](pools.md#the-gate)."),
  UNUSED_GATE(
      Topic.POOLS,
      DONE,
      "A region asks for a gate and gates no pool.",
      "Set `gated: true` on a pool."),
  GATE_NOT_RUN(
      Topic.POOLS,
      DONE,
      "A region has a gate, and none of its apps runs nidhogg.",
      "Add nidhogg as an app, or deploy it with the generated configuration."),
  GATE_NEVER_OPENS(
      Topic.POOLS,
      REFUSED,
      "A puller or another watched DaemonSet cannot reach a gated pool, or they wait for each"
          + " other.",
      "Send the pullers there."),
  INSTALL_DEADLOCK(
      Topic.POOLS,
      REFUSED,
      "Only gated pools admit the awaiter or nidhogg.",
      "Give it an ungated pool."),
  POOL_NOT_PREPULLED(
      Topic.POOLS, DONE, "Users reach a pool and their pullers do not.", "Send the pullers there."),
  AGENT_MISSES_POOL(
      Topic.PODS,
      DONE,
      "A taint or admission keeps a DaemonSet off a pool where other workloads run, or no DaemonSet"
          + " tolerates a startup taint.",
      "Add the printed rule, or change what the agent selects."),
  AGENT_NEEDED(
      Topic.PODS,
      REFUSED,
      "A pool lacks the CSI plugin, device plugin or container engine that its workloads need, or"
          + " the agent that lifts its startup taint.",
      "Add the printed rule, or change what the agent selects."),
  DOES_NOT_FIT(
      Topic.PODS,
      REFUSED,
      "A pod asks for more than any node of its pools has left, or a DaemonSet for more than some"
          + " node has.",
      "Ask for less, or use a larger machine."),
  MAY_NOT_FIT(
      Topic.PODS,
      DONE,
      "A request lies within the error of the estimate for a machine type.",
      "Give the pool its measured `allocatable`."),
  INVALID_POD(
      Topic.PODS,
      REFUSED,
      "The API server, an admission plugin or the spawner would refuse the pod.",
      "Correct it as the message says."),
  IGNORED_PLACEMENT(
      Topic.PODS,
      DONE,
      "A placement field is misspelt, or stands where nothing reads it.",
      "Move it to the printed place."),
  PORT_CLASH(
      Topic.PODS,
      REFUSED,
      "Pods that must share a node need one host port, or replicas with one outnumber the nodes.",
      "Change a port, or keep them on different pools."),
  CANNOT_SPREAD(
      Topic.PODS,
      REFUSED,
      "Required anti-affinity or topology spread needs more nodes or zones than the pools have.",
      "Add nodes, lower the replicas, or make it a preference."),
  ROLLOUT_STALLS(
      Topic.PODS,
      DONE,
      "The extra pod of a rollout has no node.",
      "Set `maxSurge: 0` and `maxUnavailable: 1`, or add a node."),
  UNREACHABLE_VOLUME(
      Topic.PODS,
      REFUSED,
      "A volume is bound to nodes that the pod cannot run on.",
      "Send the pod to a pool in that zone."),
  TIMED_TOLERATION(
      Topic.PODS,
      DONE,
      "A lasting taint is tolerated only for a while, so the pod is evicted again and again.",
      "Remove `tolerationSeconds`."),
  WRONG_NODE_KIND(
      Topic.PODS,
      DONE,
      "A pod may land on the wrong operating system, or a DaemonSet on Fargate.",
      "Select the right nodes."),
  CANNOT_PLACE(
      Topic.PLATFORMS,
      REFUSED,
      "A kind, a chart or Onyxia's form has no way to hold a value, or would give it to other pods"
          + " too.",
      "Follow the message, or exclude the workload."),
  UNKNOWN_KIND(
      Topic.PLATFORMS,
      REFUSED,
      "A rule reaches a pod template in a kind that berth does not know.",
      "Add the printed [`WorkloadKind`](custom-kinds.md), with `pods: []` if the kind runs no"
          + " pods."),
  UNSUPPORTED_VERSION(
      Topic.PLATFORMS,
      REFUSED,
      "berth cannot place pods for this version of JupyterHub, Onyxia or nidhogg.",
      "Upgrade to the version that the message names."),
  HIDDEN_VALUES(
      Topic.PLATFORMS,
      REFUSED,
      "Values or schemas that berth cannot see could be overwritten, or break the gate.",
      "See [Helm releases](helm.md)."),
  UNSEEN_PLACEMENT(
      Topic.PLATFORMS,
      DONE,
      "Some pods or some of their placement are out of berth's sight, and not checked.",
      "Follow the message."),
  IGNORED_OVERRIDE(
      Topic.PLATFORMS,
      DONE,
      "A JupyterHub profile has a field that KubeSpawner ignores.",
      "Use the trait's name."),
  NEEDS_FEATURE(
      Topic.PLATFORMS,
      DONE,
      "An operator takes this field only with a feature flag, or Flux may not post-render a hook.",
      "Turn the [flag](custom-kinds.md) on, or set [the strategy](helm.md#post-renderers)."),
  NEEDS_RECREATION(
      Topic.PLATFORMS,
      DONE,
      "The API server will refuse the change to an existing Job or Pod.",
      "Delete it first, or use [`spec.recreate`](policies.md#jobs-and-bare-pods)."),
  NO_REPOSITORY(
      Topic.GIT,
      ENVIRONMENT,
      "The project is not in a Git work tree.",
      "Run in a clone, or `git init`."),
  UNKNOWN_REVISION(
      Topic.GIT,
      ENVIRONMENT,
      "A revision, a submodule's commit or a pull request's base branch is missing.",
      "Check the name, or fetch it."),
  UNFINISHED_MERGE(
      Topic.GIT,
      REFUSED,
      "A merge, rebase, cherry-pick, revert or bisection is in progress.",
      "Finish or abort it."),
  NEEDS_PRUNE(
      Topic.GIT,
      REFUSED,
      "The commit would remove an overlay.",
      "Restore the region or app, or pass `--prune`."),
  FROM_UNCOMMITTED(
      Topic.GIT, DONE, "The overlays come from uncommitted files.", "Commit those too."),
  UNCOMMITTED_SOURCE(
      Topic.GIT,
      REFUSED,
      "Pushed overlays would come from uncommitted files.",
      "Commit and push them, or stash them."),
  UNPUSHED_SOURCE(
      Topic.GIT,
      REFUSED,
      "The remote lacks the source branch, or your commits to policies or bases.",
      "`git push`, or `--source-branch`."),
  STALE_SOURCE(
      Topic.GIT,
      REFUSED,
      "The checkout is older than what is published, and newer policies cannot be used. Or a sparse"
          + " checkout leaves out a policy, or a detached HEAD's branch lacks the last published"
          + " commit.",
      "`git pull`."),
  PLAINTEXT_SECRET(
      Topic.GIT,
      REFUSED,
      "A Secret would be copied to another repository.",
      "Encrypt or remove it, or pass `--allow-secrets`."),
  PRIVATE_FILE(
      Topic.GIT,
      REFUSED,
      "The commit would hold a file that Git ignores, or the clear text of one that Git filters.",
      "Follow the message."),
  SHARED_BASE(
      Topic.GIT,
      REFUSED,
      "`--region` would change the copy of a base that other regions use.",
      "Publish those regions too."),
  INSECURE_REMOTE(
      Topic.GIT,
      REFUSED,
      "Credentials would travel unencrypted, or the remote redirects to another server.",
      "Use its final `https` address."),
  CHECKOUT_BEHIND(
      Topic.GIT,
      DONE,
      "The push succeeded and the checkout could not follow.",
      "`git pull --rebase`."),
  REPOSITORY_BUSY(
      Topic.GIT,
      ENVIRONMENT,
      "Another program holds a lock, or another work tree has the branch.",
      "Run again; delete a lock that a crashed Git left."),
  SIGNING_FAILED(
      Topic.GIT,
      ENVIRONMENT,
      "The key is missing or locked.",
      "Check `user.signingKey` and the passphrase."),
  REMOTE_FAILED(
      Topic.GIT,
      ENVIRONMENT,
      "The remote is unreachable, unknown, or refuses the credentials.",
      "Check the address, token, key and known hosts."),
  PUSH_REJECTED(
      Topic.GIT,
      ENVIRONMENT,
      "The server refused, or the branch kept moving.",
      "Use `--pull-request`, or more `--attempts`."),
  GIT_FAILED(
      Topic.GIT,
      ENVIRONMENT,
      "The repository or its config cannot be read or written.",
      "Check permissions; run `git fsck`."),
  FORGE_SETTINGS(
      Topic.GIT,
      Exit.USAGE,
      "The forge is unknown, or its address or token is unusable. Nothing is sent.",
      "Pass `--forge` or `--forge-api`; check the token."),
  FORGE_DENIED(
      Topic.GIT,
      ENVIRONMENT,
      "The forge answers 401 or 403.",
      "Give the token the rights that the message names."),
  FORGE_RATE_LIMITED(
      Topic.GIT,
      ENVIRONMENT,
      "A rate limit outlasts three retries or three minutes.",
      "Run again later."),
  FORGE_FAILED(
      Topic.GIT,
      ENVIRONMENT,
      "No answer, a redirect to another server, or another refusal.",
      "Read the forge's reason."),
  ALREADY_EXISTS(
      Topic.INIT,
      REFUSED,
      "[`init`](init.md) would replace a file or repeat a region. Nothing is written.",
      "Use another `--region` or `--policies`."),
  INVALID_IMPORT(
      Topic.INIT,
      REFUSED,
      "A file is not the pool file, node list, Terraform JSON, hub values or Onyxia regions that"
          + " its option or `poolsFrom` takes.",
      "Give the file that the message describes."),
  NOT_IMPORTED(
      Topic.INIT,
      DONE,
      "`init` left out a base or a setting, or found no app for it.",
      "Add it by hand if it matters."),
  POOL_DIFFERS(
      Topic.AGAINST,
      DONE,
      "A pool of the files, or some of its nodes, is not as declared.",
      "Paste the printed pool, or change the nodes back."),
  UNDECLARED_POOL(
      Topic.AGAINST,
      DONE,
      "The files have a pool that the region does not declare.",
      "Paste the printed pool."),
  MISSING_POOL(
      Topic.AGAINST,
      DONE,
      "A declared pool is destroyed by the plan, is not in the file that should define it, or has"
          + " no node though it must.",
      "Remove it, or give the file that defines it."),
  NOT_YET_KNOWN(
      Topic.AGAINST,
      DONE,
      "Whether a workload has a pool hangs on a value that the file leaves open.",
      "Check again after the apply."),
  EVICTED(
      Topic.AGAINST,
      REFUSED,
      "A new NoExecute taint would evict a workload's pods.",
      "Deploy the toleration first."),
  POD_HURT(
      Topic.AGAINST,
      REFUSED,
      "A pod runs outside the plan on a pool that differs, and would be evicted or find no node.",
      "Change its placement, or leave the pool as declared."),
  STRAY_POD(
      Topic.AGAINST,
      DONE,
      "A pod runs outside the plan and would be evicted or find no node, though its pool has not"
          + " changed.",
      "Change its placement."),
  POD_PASSES_GATE(
      Topic.AGAINST,
      DONE,
      "A pod that is no puller holds the gate's toleration.",
      "Remove it from whatever makes the pod."),
  POD_DIFFERS(
      Topic.AGAINST,
      DONE,
      "A pod's placement is not what the plan gives its workload.",
      "Sync the overlay, and replace the pod."),
  GATE_STUCK(
      Topic.AGAINST,
      DONE,
      "A node has been behind a gate for more than 30 minutes.",
      "Look at the puller's pod on it."),
  USAGE(
      Topic.RUN,
      Exit.USAGE,
      "An unknown command, option, format, region, app or workload.",
      "`berth --help`."),
  MISSING_PROGRAM(
      Topic.RUN,
      ENVIRONMENT,
      "A base needs Kustomize, a release needs Helm, or `publish` needs Git.",
      "Put it on `PATH`."),
  TIMED_OUT(
      Topic.RUN,
      ENVIRONMENT,
      "Kustomize, Helm or Git took too long.",
      "Check what it downloads, or raise the limit that the message names."),
  IO_FAILED(
      Topic.RUN,
      ENVIRONMENT,
      "A file cannot be read or written.",
      "Check permissions and free space."),
  OUT_OF_MEMORY(
      Topic.RUN, ENVIRONMENT, "The heap is too small.", "Raise `-Xmx` in `BERTH_JAVA_OPTS`."),
  INTERNAL_ERROR(Topic.RUN, BUG, "A bug in berth.", "Report it, with the notes and the policy.");

  /** A section of the manual's page. */
  public enum Topic {
    FILES("Files"),
    POLICIES("Policies"),
    BASES("Bases and overlays"),
    POOLS("Pools and the gate"),
    PODS("Whether a pod runs"),
    AGAINST("Against a plan or a cluster"),
    PLATFORMS("Platforms"),
    GIT("Git and forges"),
    INIT("Starting a project"),
    RUN("The run");

    private final String title;

    Topic(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  private final Topic topic;
  private final Exit exit;
  private final String cause;
  private final String remedy;

  Code(Topic topic, Exit exit, String cause, String remedy) {
    this.topic = topic;
    this.exit = exit;
    this.cause = cause;
    this.remedy = remedy;
  }

  public Topic topic() {
    return topic;
  }

  public String cause() {
    return cause;
  }

  public String remedy() {
    return remedy;
  }

  public Exit exit() {
    return exit;
  }

  /** Whether the run fails. The other codes are warnings. */
  public boolean isError() {
    return exit != DONE;
  }

  /** The name that users see, such as {@code unknown-field}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
