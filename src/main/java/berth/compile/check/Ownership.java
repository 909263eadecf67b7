package berth.compile.check;

import berth.compile.platform.RegionWorkloads.Member;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.App;
import berth.render.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that no two apps of a region deploy one object: each sync would undo the other's. */
public final class Ownership {
  private Ownership() {}

  public static void check(List<Member> members, Diagnostics diagnostics) {
    if (members.size() < 2) {
      return;
    }
    Map<String, App> owners = new HashMap<>();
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
        App owner = owners.putIfAbsent(object.group() + "/" + namespace + "/" + object, app);
        if (owner != null && !owner.name().equals(app.name())) {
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
}
