package berth.init;

import berth.inventory.found.Conventions;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Toleration;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** One hub's Helm values as rules that reach the same pods as the values do, and no others. */
final class HubRules {
  private static final String PULLERS = "prePuller.extraTolerations";
  private static final String AFFINITY = "singleuser.extraNodeAffinity";

  /** A core pod's section of the values, and the end of its object's name. */
  private record CorePod(String section, String name) {}

  private static final List<CorePod> CORE_PODS =
      List.of(
          new CorePod("hub", "hub"),
          new CorePod("proxy.chp", "proxy"),
          new CorePod("proxy.traefik", "autohttps"),
          new CorePod("scheduling.userScheduler", "user-scheduler"),
          new CorePod("prePuller.hook", "image-awaiter"));

  private final Node values;
  private final String app;
  private final List<Workload> workloads;
  private final List<RuleDraft> rules = new ArrayList<>();

  /** The app is empty where no base holds the hub yet. */
  HubRules(Node values, String app, List<Workload> workloads) {
    this.values = values;
    this.app = app;
    this.workloads = workloads;
    add(
        "core-tolerations",
        "scheduling.corePods.tolerations",
        scope("core"),
        tolerations("scheduling.corePods.tolerations"));
    CORE_PODS.forEach(this::addCorePod);
    addUsers();
    List<Node> shared =
        RuleDraft.items(get(PULLERS)).stream()
            .filter(one -> !isGate(Toleration.read(one)))
            .toList();
    Map<String, Object> scope = scope("prePuller");
    if (workloads.stream().noneMatch(workload -> workload.platformRole().isPuller())) {
      scope.put("optional", true);
    }
    add(
        "puller-tolerations",
        PULLERS + ", without a gate's",
        scope,
        shared.isEmpty() ? Map.of() : Nodes.map("tolerations", shared));
  }

  static boolean isGate(Toleration toleration) {
    return Conventions.GATE_TOLERATION.matcher(toleration.key()).matches();
  }

  static List<Toleration> gates(Node values) {
    return RuleDraft.items(values.at(Pointer.parse(PULLERS))).stream()
        .map(Toleration::read)
        .filter(HubRules::isGate)
        .toList();
  }

  List<RuleDraft> rules() {
    return rules;
  }

  private void addCorePod(CorePod pod) {
    List<String> names =
        workloads.stream()
            .filter(
                workload ->
                    workload.platformRole() == PlatformRole.CORE
                        || workload.platformRole() == PlatformRole.AWAITER)
            .map(workload -> workload.id().name())
            .filter(name -> name.endsWith(pod.name()))
            .toList();
    Map<String, Object> scope =
        scope("core", "names", names.isEmpty() ? List.of("*" + pod.name()) : names);
    if (names.isEmpty()) {
      scope.put("optional", true);
    }
    Node section = get(pod.section());
    add(
        pod.name() + "-pod",
        pod.section() + ".nodeSelector and .tolerations",
        scope,
        RuleDraft.settings(section.get("nodeSelector"), section.get("tolerations")));
  }

  private void addUsers() {
    add(
        "user-selector",
        "singleuser.nodeSelector",
        scope("user"),
        RuleDraft.settings(get("singleuser.nodeSelector")));
    add(
        "user-tolerations",
        "scheduling.userPods.tolerations and singleuser.extraTolerations",
        usersKeeping(Placement::tolerations),
        tolerations("scheduling.userPods.tolerations", "singleuser.extraTolerations"));
    List<Object> required = new ArrayList<>(RuleDraft.items(get(AFFINITY + ".required")));
    if (!required.isEmpty()) {
      // The chart lists the purpose as one more term, so it is an alternative to the others.
      if (get("scheduling.userPods.nodeAffinity.matchNodePurpose").text().equals("require")) {
        required.add(
            Nodes.map(
                "matchExpressions",
                List.of(
                    Nodes.map(
                        "key",
                        "hub.jupyter.org/node-purpose",
                        "operator",
                        "In",
                        "values",
                        List.of("user")))));
      }
      add(
          "user-affinity",
          AFFINITY + ".required",
          usersKeeping(one -> one.required().terms()),
          affinity(RequiredAffinity.FIELD, Nodes.map(RequiredAffinity.TERMS, required)));
    }
    List<Node> preferred = RuleDraft.items(get(AFFINITY + ".preferred"));
    if (!preferred.isEmpty()) {
      Map<String, Object> scope = usersKeeping(Placement::preferred);
      scope.put("match", match("user", "kinds", List.of("UserServer", "StatefulSet")));
      add(
          "user-preferences",
          AFFINITY + ".preferred",
          scope,
          affinity(Preference.FIELD, preferred));
    }
  }

  /** A profile's own list replaces the chart's, whereas a rule would add to it. */
  private Map<String, Object> usersKeeping(Function<Placement, List<?>> field) {
    List<Object> usual = new ArrayList<>();
    for (Workload workload : workloads) {
      if (workload.platformRole() == PlatformRole.USER_SERVER
          && workload.profile().names().isEmpty()) {
        usual.addAll(field.apply(workload.placement()));
      }
    }
    Set<String> replacing = new TreeSet<>();
    Set<String> keeping = new HashSet<>();
    for (Workload workload : workloads) {
      boolean keeps = field.apply(workload.placement()).containsAll(usual);
      (keeps ? keeping : replacing).addAll(workload.profile().names());
    }
    replacing.removeAll(keeping);
    // A profile's slug covers its choices.
    Set<String> whole = Set.copyOf(replacing);
    replacing.removeIf(
        name -> name.contains("/") && whole.contains(name.substring(0, name.indexOf('/'))));
    Map<String, Object> scope = scope("user");
    if (!replacing.isEmpty()) {
      scope.put("exclude", Nodes.map("profiles", replacing));
    }
    return scope;
  }

  private Map<String, Object> tolerations(String... lists) {
    return RuleDraft.settings(
        new Node.Missing(values.position()),
        List.of(lists).stream().map(this::get).toArray(Node[]::new));
  }

  private static Map<String, Object> affinity(String field, Object value) {
    return Nodes.map("nodeAffinity", Nodes.map(field, value));
  }

  private Map<String, Object> scope(String role, Object... more) {
    Map<String, Object> scope = Nodes.map("match", match(role, more));
    if (app.isEmpty()) {
      scope.put("optional", true);
    }
    return scope;
  }

  private Map<String, Object> match(String role, Object... more) {
    Map<String, Object> match = app.isEmpty() ? Nodes.map() : Nodes.map("apps", List.of(app));
    match.put("roles", List.of(role));
    match.putAll(Nodes.map(more));
    return match;
  }

  private void add(
      String name, String origin, Map<String, Object> scope, Map<String, Object> settings) {
    if (!settings.isEmpty()) {
      rules.add(new RuleDraft(name, "the chart's " + origin, scope, settings));
    }
  }

  private Node get(String dotted) {
    return values.at(Pointer.parse(dotted));
  }
}
