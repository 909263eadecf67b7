package berth.compile.platform.jupyterhub;

import berth.compile.platform.Delivery;
import berth.compile.platform.Resources;
import berth.compile.platform.jupyterhub.UserServers.Audience;
import berth.compile.platform.jupyterhub.UserServers.Offer;
import berth.compile.platform.jupyterhub.UserServers.Variant;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Toleration;
import berth.model.workload.Workload;
import berth.yaml.JsonWriter;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The Python file that places user pods as the hub spawns them: fixed logic, and a policy in JSON.
 */
final class SpawnHook {
  private static final String TEMPLATE = Resources.text(SpawnHook.class, "hook.py");
  private static final String SLOT = "r'''{}'''";

  private final Delivery delivery;
  private final Function<Workload, Placement> asSpawned;

  private SpawnHook(Delivery delivery, Function<Workload, Placement> asSpawned) {
    this.delivery = delivery;
    this.asSpawned = asSpawned;
  }

  /**
   * The file, unless it would have nothing to do.
   *
   * @param asSpawned what a pod has when the hook gets it
   */
  static Optional<String> source(
      UserServers users, Delivery delivery, Function<Workload, Placement> asSpawned) {
    SpawnHook hook = new SpawnHook(delivery, asSpawned);
    List<Map<String, Object>> audiences = users.audiences().stream().map(hook::audience).toList();
    boolean idle = audiences.stream().allMatch(SpawnHook::changesNothing);
    checkVersion(users, idle, delivery);
    if (!users.isFullySeen()) {
      delivery
          .placed(users.workloads())
          .forEach(user -> delivery.proof().leaveOut(user.workload()));
    }
    if (idle) {
      return Optional.empty();
    }
    Map<String, Object> policy = audiences.get(0);
    if (audiences.size() > 1) {
      policy.put("groups", audiences.subList(1, audiences.size()));
    }
    String json = JsonWriter.writeForCluster(policy);
    // In JSON a quote can only be inside a string, where this escape means the same.
    return Optional.of(TEMPLATE.replace(SLOT, "r'''\n" + json.replace("'", "\\u0027") + "'''"));
  }

  private static void checkVersion(UserServers users, boolean idle, Delivery delivery) {
    ChartVersion version = users.version();
    if (version.isKnown()) {
      return;
    }
    String chart = "version " + version.written() + " of JupyterHub's chart";
    String remedy =
        "Use a chart from %d.0.0 to %d.x."
            .formatted(ChartVersion.OLDEST_MAJOR, ChartVersion.NEWEST_MAJOR);
    boolean refused = version.isTooOld() && !idle;
    delivery
        .diagnostics()
        .add(
            Diagnostic.of(
                    refused ? Code.UNSUPPORTED_VERSION : Code.UNSEEN_PLACEMENT,
                    delivery.app().position(),
                    refused
                        ? "berth cannot place the user servers of " + chart
                        : "berth does not know "
                            + chart
                            + ", so its user servers may differ from the plan",
                    remedy)
                .note("the hub is here", users.workloads().get(0).position()));
  }

  private Map<String, Object> audience(Audience audience) {
    Map<String, Object> byDefault = edit(audience.plain());
    List<Object> profiles = new ArrayList<>();
    for (Offer offer : audience.offers()) {
      profile(offer, byDefault).ifPresent(profiles::add);
    }
    Map<String, Object> policy =
        audience.overrides().isEmpty() ? Nodes.map() : Nodes.map("overrides", audience.overrides());
    policy.putAll(Nodes.map("default", byDefault, "profiles", profiles));
    return policy;
  }

  private static boolean changesNothing(Map<String, Object> audience) {
    return Map.of().equals(audience.get("default")) && List.of().equals(audience.get("profiles"));
  }

  private Optional<Object> profile(Offer offer, Map<String, Object> byDefault) {
    List<Object> variants = new ArrayList<>();
    boolean differs = false;
    for (Variant variant : offer.distinctBy(this::edit)) {
      Map<String, Object> edit = edit(variant.workload());
      differs |= !edit.equals(byDefault);
      variants.add(Nodes.map("choices", variant.choices(), "edit", edit));
    }
    Map<String, Object> profile =
        offer.displayName().isEmpty()
            ? Nodes.map("slug", offer.slug())
            : Nodes.map("display_name", offer.displayName());
    profile.put("variants", variants);
    return differs ? Optional.of(profile) : Optional.empty();
  }

  /** What turns the pod as it is spawned into the pod as it is planned. */
  private Map<String, Object> edit(Workload workload) {
    Placed placed = delivery.placed(workload);
    Placement spawned = asSpawned.apply(workload);
    Placement planned = placed.placement();
    List<Object> tolerate = new ArrayList<>();
    List<Object> prefer = new ArrayList<>();
    List<Object> require = new ArrayList<>();
    // Also what the base has already: the operator's own code may take it away.
    for (Setting setting : placed.wanted()) {
      if (setting instanceof Toleration toleration) {
        tolerate.add(toleration.toValue());
      } else if (setting instanceof Preference preference) {
        prefer.add(preference.toValue());
      } else if (setting instanceof RequiredAffinity affinity) {
        require.add(affinity.toValue());
      }
    }
    RequiredAffinity own = workload.placement().required();
    boolean borrowed = !spawned.required().terms().equals(own.terms());
    Map<String, Object> edit =
        Nodes.map(
            "tolerate",
            tolerate,
            "untolerate",
            values(without(spawned.tolerations(), planned.tolerations()), Toleration::toValue),
            "forbid",
            values(delivery.forbiddenTo(placed), Toleration::toValue),
            "select",
            selector(placed, spawned),
            "unrequire",
            borrowed ? List.of(spawned.required().toValue(), own.toValue()) : List.of(),
            "require",
            require,
            "unprefer",
            values(without(spawned.preferred(), planned.preferred()), Preference::toValue),
            "prefer",
            prefer);
    edit.values().removeIf(value -> value.equals(List.of()) || value.equals(Map.of()));
    return edit;
  }

  /** For each key, the value that berth expects to find and the one to leave, if any. */
  private static Map<String, Object> selector(Placed placed, Placement spawned) {
    Map<String, String> planned = placed.placement().nodeSelector();
    TreeSet<String> keys = new TreeSet<>();
    spawned
        .nodeSelector()
        .forEach(
            (key, value) -> keys.addAll(value.equals(planned.get(key)) ? List.of() : List.of(key)));
    for (Setting setting : placed.wanted()) {
      if (setting instanceof Selection selection) {
        keys.add(selection.key());
      }
    }
    Map<String, Object> edits = new TreeMap<>();
    for (String key : keys) {
      Map<String, Object> edit = Nodes.map();
      Optional.ofNullable(spawned.nodeSelector().get(key))
          .ifPresent(value -> edit.put("from", value));
      Optional.ofNullable(planned.get(key)).ifPresent(value -> edit.put("to", value));
      edits.put(key, edit);
    }
    return edits;
  }

  private static <T> List<T> without(List<T> all, List<T> kept) {
    List<T> rest = new ArrayList<>(all);
    rest.removeAll(kept);
    return rest;
  }

  private static <T> List<Object> values(List<T> settings, Function<T, Object> toValue) {
    List<Object> values = new ArrayList<>();
    settings.forEach(setting -> values.add(toValue.apply(setting)));
    return values;
  }
}
