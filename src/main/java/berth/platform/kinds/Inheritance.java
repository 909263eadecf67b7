package berth.platform.kinds;

import berth.base.Manifest;
import berth.patch.Patch;
import berth.platform.Delivery;
import berth.resolve.Placed;
import berth.scheduling.Given;
import berth.scheduling.Setting.Field;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Templates that take each field which they leave out from another, as in an Argo Workflow. A field
 * that is set replaces the inherited one whole.
 */
final class Inheritance {
  private static final List<String> KEYS = List.of("tolerations", "nodeSelector", "affinity");

  private Inheritance() {}

  /** The field of a pod's spec that holds such settings. */
  static String keyOf(Field field) {
    return switch (field) {
      case TOLERATION -> "tolerations";
      case NODE_SELECTOR -> "nodeSelector";
      case REQUIRED_AFFINITY, PREFERRED_AFFINITY -> "affinity";
    };
  }

  private static boolean leavesOut(Node podSpec, String key) {
    Node value = podSpec.get(key);
    return key.equals("affinity")
        ? value.isNull()
        : value.items().isEmpty() && value.fields().isEmpty();
  }

  private static List<Given> under(String key, List<Given> given) {
    return given.stream().filter(one -> keyOf(one.setting().field()).equals(key)).toList();
  }

  /** What a template with this spec gets from its parent. */
  static List<Given> given(Node podSpec, PodSlot parent) {
    return KEYS.stream()
        .filter(key -> leavesOut(podSpec, key))
        .flatMap(key -> under(key, parent.workload().given()).stream())
        .toList();
  }

  /**
   * The changes that the template must hold itself. Where they differ from its parent's, it first
   * gets a copy of the field that it would otherwise stop inheriting.
   */
  static List<Given> ownChanges(Manifest manifest, PodSlot slot, Delivery delivery) {
    Placed placed = delivery.placed(slot.workload());
    List<Given> own = new ArrayList<>(placed.changes());
    if (slot.parent().isEmpty()) {
      return own;
    }
    Placed parent = delivery.placed(slot.parent().get().workload());
    for (String key : KEYS) {
      List<Given> mine = under(key, placed.changes());
      List<Given> parents = under(key, parent.changes());
      if (!leavesOut(manifest.node().at(slot.podSpec()), key)) {
        refuseIfEmptied(key, placed, mine, parent, delivery);
      } else if (Given.settings(mine).equals(Given.settings(parents))) {
        own.removeAll(mine);
      } else {
        refuseIfEmptied(key, placed, mine.isEmpty() ? parents : mine, parent, delivery);
        copy(key, manifest, slot, delivery);
      }
    }
    return own;
  }

  private static void refuseIfEmptied(
      String key, Placed placed, List<Given> changes, Placed parent, Delivery delivery) {
    if (!changes.isEmpty() && !has(placed, key) && has(parent, key)) {
      delivery.refuse(
          placed,
          changes.get(0),
          "without `" + key + "` of its own, the template takes that of " + parent.workload().id(),
          "Treat both alike, or give the template `" + key + "` of its own.");
    }
  }

  private static boolean has(Placed placed, String key) {
    return placed.placement().settings().stream().anyMatch(one -> keyOf(one.field()).equals(key));
  }

  private static void copy(String key, Manifest manifest, PodSlot slot, Delivery delivery) {
    Patch patch =
        delivery
            .edits()
            .of(manifest)
            .because(slot.workload().id().part() + " stops inheriting `" + key + "`")
            .patch();
    slot.template().nameFrom().ifPresent(name -> patch.expect(slot.at().then(name)));
    for (Optional<PodSlot> from = slot.parent(); from.isPresent(); from = from.get().parent()) {
      Node source = manifest.node().at(from.get().podSpec());
      patch.expect(from.get().podSpec().then(key));
      if (!leavesOut(source, key)) {
        patch.put(slot.podSpec().then(key), Objects.requireNonNull(source.get(key).value()));
        return;
      }
    }
  }
}
