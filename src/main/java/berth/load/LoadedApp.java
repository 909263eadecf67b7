package berth.load;

import berth.model.policy.App;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.render.kustomize.Base;
import java.util.List;
import java.util.Optional;

/**
 * What one app deploys: the objects of its base, and the releases among them, each with the objects
 * that its chart makes.
 *
 * @param base empty for a {@code chart} app, and for one that was reached from the entry
 */
public record LoadedApp(
    App app,
    Optional<Base> base,
    Manifests objects,
    List<Release> releases,
    Optional<Followed> followed) {

  /** Whether one of its objects is the start of other apps, which have what it deploys. */
  public boolean follows(Manifest object) {
    return followed.isPresent() && Followed.isSyncObject(object);
  }

  public Manifests withoutFollowed(Manifests rendered) {
    return followed.isEmpty()
        ? rendered
        : new Manifests(rendered.all().stream().filter(object -> !follows(object)).toList());
  }
}
