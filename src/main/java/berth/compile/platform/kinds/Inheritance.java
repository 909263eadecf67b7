package berth.compile.platform.kinds;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Places templates that take the fields which they leave out from others, as in a Workflow. */
final class Inheritance {
  static final List<String> KEYS = List.of("tolerations", "nodeSelector", "affinity");

  private Inheritance() {}

  /** The field of a pod's spec that holds such settings. */
  static String keyOf(Field field) {
    return switch (field) {
      case TOLERATION -> "tolerations";
      case NODE_SELECTOR -> "nodeSelector";
      case REQUIRED_AFFINITY, PREFERRED_AFFINITY -> "affinity";
    };
  }

  static List<SourcedSetting> under(String key, List<SourcedSetting> given) {
    return given.stream().filter(one -> keyOf(one.setting().field()).equals(key)).toList();
  }

  /** What a template gets from others. */
  static List<SourcedSetting> given(Manifest manifest, Lineage.Link own, PodSlot parent) {
    Lineage first = Lineage.of(manifest, own, parent).get(0);
    return KEYS.stream().flatMap(key -> first.inherited(manifest.node(), key).stream()).toList();
  }

  /** Each template after those that it inherits from. */
  static List<PodSlot> inOrder(Manifest manifest, List<PodSlot> slots) {
    List<PodSlot> sorted = new ArrayList<>(slots);
    sorted.sort(Comparator.comparing(slot -> isCalled(manifest, slot)));
    return sorted;
  }

  private static boolean isCalled(Manifest manifest, PodSlot slot) {
    return manifest.group().equals("argoproj.io")
        && slot.parent().isPresent()
        && !slot.at().equals(slot.template().at())
        && !Lineage.calls(manifest.node().at(slot.at()));
  }

  static List<Lineage> lineages(Manifest manifest, PodSlot slot) {
    Lineage.Link own = new Lineage.Link(slot.podSpec(), slot.fields());
    return slot.parent().map(parent -> Lineage.of(manifest, own, parent)).orElse(List.of());
  }

  /**
   * The changes that the template must hold itself. Where inheriting does not give it the plan, it
   * first gets a copy of what it would otherwise lose.
   */
  static List<SourcedSetting> ownChanges(Manifest manifest, PodSlot slot, Delivery delivery) {
    Placed placed = delivery.placed(slot.workload());
    List<SourcedSetting> own = new ArrayList<>(placed.changes());
    for (String key : slot.parent().isEmpty() ? List.<String>of() : KEYS) {
      if (isAsPlanned(key, manifest, slot, delivery)) {
        own.removeAll(under(key, own));
      } else {
        copy(key, manifest, slot, delivery);
      }
    }
    return own;
  }

  /** Refuses what the patched object does not give its templates, or gives them unasked. */
  static void verify(Manifest manifest, List<PodSlot> slots, Delivery delivery) {
    for (PodSlot slot : slots) {
      for (String key : KEYS) {
        if (!isAsPlanned(key, manifest, slot, delivery)) {
          Placed placed = delivery.placed(slot.workload());
          List<SourcedSetting> changes = new ArrayList<>(placed.changes());
          slots.forEach(other -> changes.addAll(delivery.placed(other.workload()).changes()));
          under(key, changes).stream()
              .findFirst()
              .ifPresent(
                  change ->
                      delivery.refuse(
                          placed,
                          change,
                          "the template inherits `" + key + "`, which would give it other values",
                          "Match it together with what it inherits from, or move `"
                              + key
                              + "` into the templates that run pods."));
        }
      }
    }
  }

  private static boolean isAsPlanned(
      String key, Manifest manifest, PodSlot slot, Delivery delivery) {
    Placed placed = delivery.placed(slot.workload());
    List<Lineage> lineages = lineages(manifest, slot);
    for (Lineage lineage : lineages) {
      Placement before = lineage.placement(manifest.node(), key);
      // The plan shows the first caller. Any other must keep what it gives the template.
      Placement planned =
          before.equals(lineages.get(0).placement(manifest.node(), key))
              ? placed.placement()
              : before.with(placed.wanted());
      Node patched = delivery.edits().of(manifest).patch().result();
      if (!settings(key, planned).equals(settings(key, lineage.placement(patched, key)))) {
        return false;
      }
    }
    return true;
  }

  private static Set<Setting> settings(String key, Placement placement) {
    return placement.settings().stream()
        .filter(one -> keyOf(one.field()).equals(key))
        .collect(Collectors.toSet());
  }

  private static void copy(String key, Manifest manifest, PodSlot slot, Delivery delivery) {
    Node object = manifest.node();
    List<Lineage> lineages = lineages(manifest, slot);
    Lineage first = lineages.get(0);
    List<SourcedSetting> inherited = first.inherited(object, key);
    boolean hasOwn = first.own().sets(object, key);
    if (hasOwn && inherited.isEmpty()) {
      return;
    }
    Patch patch =
        delivery
            .edits()
            .of(manifest)
            .because(slot.workload().id().part() + " stops inheriting `" + key + "`")
            .patch();
    slot.template().nameFrom().ifPresent(name -> patch.expect(slot.at().then(name)));
    for (Lineage lineage : lineages) {
      for (Lineage.Link link : lineage.links().subList(1, lineage.links().size())) {
        patch.expect(link.podSpec().then(key));
        if (link.sets(object, key)) {
          break;
        }
      }
    }
    Optional<Object> whole =
        first.source(object, key).map(link -> object.at(link.podSpec()).get(key).value());
    if (hasOwn || whole.isEmpty()) {
      PlacementPatch.write(patch, slot.fields(), SourcedSetting.settings(inherited));
    } else {
      patch.put(slot.podSpec().then(key), whole.get());
    }
  }
}
