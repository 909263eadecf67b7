package berth.compile.check;

import berth.compile.platform.RegionWorkloads.Member;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.load.FluxSources;
import berth.load.Followed;
import berth.load.Release;
import berth.model.policy.App;
import berth.render.Manifest;
import berth.yaml.Differences;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks that no two apps of a region deploy one object: each sync would undo the other's. */
public final class Ownership {
  private record Copy(Member member, Manifest object) {}

  private Ownership() {}

  public static void check(List<Member> members, Diagnostics diagnostics) {
    if (members.size() < 2) {
      return;
    }
    Map<String, Map<String, Copy>> owners = new HashMap<>();
    for (Member member : members) {
      App app = member.app();
      for (Manifest object : member.loaded().objects().all()) {
        String namespace = object.namespace().isEmpty() ? app.namespace() : object.namespace();
        // Apps that share a namespace often each declare it, so that any of them can come first.
        // Where nothing names the namespace, each app's sync may give it another.
        if (object.is("", "Namespace")
            || (namespace.isEmpty() && member.loaded().followed().isEmpty())) {
          continue;
        }
        Copy copy = new Copy(member, object);
        Copy first =
            owners
                .computeIfAbsent(namespace, key -> new HashMap<>())
                .putIfAbsent(object.id(), copy);
        if (first != null
            && !first.member().app().name().equals(app.name())
            && !isHarmless(first, copy)) {
          App owner = first.member().app();
          diagnostics.add(
              Diagnostic.of(
                      Code.DUPLICATE_OBJECT,
                      app.position(),
                      "the apps " + owner.name() + " and " + app.name() + " both deploy it",
                      "Keep it in one of their bases, or remove one app.")
                  .note("the other app is here", owner.position())
                  .concerning(object.toString()));
        }
      }
    }
  }

  /**
   * As with a namespace, apps often each declare the source that they share. And an entry that is
   * applied once, by hand, starts what a sync then takes over.
   */
  private static boolean isHarmless(Copy one, Copy other) {
    boolean byHand =
        Stream.of(one, other)
            .anyMatch(
                copy -> copy.member().loaded().followed().filter(Followed::isAssumed).isPresent());
    return one.member().loaded().followed().isPresent()
        && (one.object().group().equals(FluxSources.GROUP)
            || (byHand
                && !one.member().objectOf().containsValue(one.object())
                && !Release.isFlux(one.object())))
        && Differences.between(one.object().node().get("spec"), other.object().node().get("spec"))
            .isEmpty()
        && Differences.between(one.object().node().get("data"), other.object().node().get("data"))
            .isEmpty();
  }
}
