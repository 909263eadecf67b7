package berth.compile.platform.jupyterhub;

import berth.compile.patch.ReleaseEdits;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Mounts;
import berth.compile.platform.Survey;
import berth.load.Release;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * The user servers of a hub that a rendered release makes, perhaps through a subchart. They are
 * read from the rendered Secret, and placed through that chart's values.
 */
record HubInRelease(Manifest hub, UserValues values, Survey survey) implements Carrier {
  /** The hub reads these when it spawns a pod, whichever other pods they reach. */
  private static final List<String> READ_BY_HUB =
      List.of("singleuser", "scheduling.userPods", "hub.config", "custom");

  static Carrier of(Release release, Manifest hub, List<Workload> pods, Survey survey) {
    Mounts mounts = RenderedHub.container(hub);
    String prefix = StringUtils.substringBeforeLast(hub.name(), "hub");
    List<Workload> followers = new ArrayList<>();
    for (Component component :
        List.of(Component.PLACEHOLDER, Component.CONTINUOUS_PULLER, Component.HOOK_PULLER)) {
      pods.stream()
          .filter(pod -> pod.platformRole() == component.platformRole())
          .filter(pod -> pod.id().name().equals(prefix + component.objectName()))
          .forEach(followers::add);
    }
    UserValues values =
        new UserValues(
            release.chartOf(hub),
            hub.name(),
            HubSecret.values(mounts, survey),
            followers,
            RenderedHub.userServers(mounts, survey));
    return new HubInRelease(hub, values, survey);
  }

  @Override
  public List<Workload> workloads() {
    return values.users().workloads();
  }

  @Override
  public void write(Delivery delivery) {
    Release release = values.release();
    ReleaseEdits edits = delivery.edits().of(release);
    READ_BY_HUB.forEach(section -> edits.reserve(release.pathTo(section)));
    values.write(delivery);
    String hook = edits.values().result().at(release.pathTo(UserValues.HOOK)).text();
    edits.expect(
        "`" + UserValues.HOOK + "`",
        objects ->
            HubSecret.values(RenderedHub.container(hub), survey.of(objects, survey.namespace()))
                .get(UserValues.HOOK)
                .text()
                .strip()
                .equals(hook.strip()));
  }
}
