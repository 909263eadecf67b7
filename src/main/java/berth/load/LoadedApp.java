package berth.load;

import berth.model.policy.App;
import berth.render.Manifests;
import berth.render.kustomize.Base;
import java.util.List;
import java.util.Optional;

/**
 * What one app deploys: the objects of its base, and the releases among them, each with the objects
 * that its chart makes.
 *
 * @param base empty for a {@code chart} app
 */
public record LoadedApp(App app, Optional<Base> base, Manifests objects, List<Release> releases) {}
