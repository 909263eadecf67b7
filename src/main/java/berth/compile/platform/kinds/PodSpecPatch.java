package berth.compile.platform.kinds;

import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Setting.Field;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What an operator patches over the finished pod, such as Argo's {@code podSpecPatch}. */
final class PodSpecPatch {
  private PodSpecPatch() {}

  /** It may hold variables, so it is searched and not parsed. */
  static void check(Manifest manifest, PodSlot slot, Delivery delivery) {
    Placed placed = delivery.placed(slot.workload());
    Set<String> keys = new TreeSet<>();
    placed.wanted().forEach(setting -> keys.add(Inheritance.keyOf(setting.field())));
    if (!delivery.forbiddenTo(placed).isEmpty()) {
      keys.add(Inheritance.keyOf(Field.TOLERATION));
    }
    for (Optional<PodSlot> from = Optional.of(slot); from.isPresent(); from = from.get().parent()) {
      Optional<Pointer> path = from.get().template().patchedBy().map(from.get().at()::then);
      for (String key : Inheritance.KEYS) {
        if (path.isPresent()
            && String.valueOf(manifest.node().at(path.get()).value()).contains(key)) {
          boolean clashes = keys.contains(key);
          delivery.reportUnseen(
              placed,
              Diagnostic.of(
                  clashes ? Code.HIDDEN_VALUES : Code.UNSEEN_PLACEMENT,
                  manifest.node().at(path.get()).position(),
                  "`%s` can set `%s`%s"
                      .formatted(
                          path.get().dotted(),
                          key,
                          clashes ? " after the policies" : ", which is not checked there"),
                  "Move it into the field `" + key + "`."));
        }
      }
    }
  }
}
