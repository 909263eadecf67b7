package berth.compile.platform.jupyterhub;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.charts.HiddenValues;
import berth.compile.resolve.Placed;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.render.helm.ValueLayers;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Places a release's placeholder, pullers and user servers. The {@code singleuser} values feed all
 * of them, so they get what the placeholder needs, the pullers' own list gets the rest, and the
 * hook puts right whatever should differ for a user.
 */
record UserValues(
    Release release, String hub, HubValues values, List<Workload> followers, UserServers users)
    implements Carrier {
  static final String TOLERATIONS = "singleuser.extraTolerations";
  static final String SELECTOR = "singleuser.nodeSelector";
  static final String REQUIRED = "singleuser.extraNodeAffinity.required";
  static final String PREFERRED = "singleuser.extraNodeAffinity.preferred";
  static final String PULLER_TOLERATIONS = "prePuller.extraTolerations";
  static final String HOOK = "hub.extraConfig.berth-placement";

  private static final List<Pointer> READ =
      Stream.of(
              TOLERATIONS,
              SELECTOR,
              REQUIRED,
              PREFERRED,
              PULLER_TOLERATIONS,
              HOOK,
              "singleuser.profileList",
              "singleuser.extraPodConfig",
              "hub.config.KubeSpawner",
              "hub.config.Spawner." + GroupOverrides.TRAIT,
              "prePuller.continuous.enabled",
              "prePuller.hook.enabled",
              "proxy.https.enabled",
              "scheduling.userScheduler.enabled",
              "scheduling.userPlaceholder.enabled",
              "scheduling.userPlaceholder.extraPodSpec",
              "scheduling.userPods",
              "scheduling.corePods",
              "fullnameOverride")
          .map(Pointer::parse)
          .toList();

  @Override
  public List<Workload> workloads() {
    return Stream.concat(followers.stream(), users.workloads().stream()).toList();
  }

  @Override
  public void write(Delivery delivery) {
    HiddenValues.check(release, READ, delivery.placed(workloads()), delivery);
    List<Placed> placed = delivery.placed(followers);
    List<Placed> pullers = placed.stream().filter(one -> one.platformRole().isPuller()).toList();
    requireShared(placed, delivery);
    Patch patch = delivery.edits().of(release).values();
    List<Setting> shared = new ArrayList<>();
    if (!placed.isEmpty()) {
      shared.addAll(SourcedSetting.settings(placed.get(0).changes()));
      // Without a placeholder, these would be a puller's, which users must not get.
      shared.removeIf(
          one ->
              placed.get(0).platformRole().isPuller()
                  && (one instanceof Toleration || one instanceof Preference));
      writeShared(placed.get(0), shared, patch, delivery);
    }
    if (!pullers.isEmpty()) {
      List<Toleration> given = Placement.NONE.with(shared).tolerations();
      patch.append(
          release.pathTo(PULLER_TOLERATIONS),
          SourcedSetting.placement(pullers.get(0).changes()).tolerations().stream()
              .filter(toleration -> !toleration.isAmong(given))
              .map(Toleration::toValue)
              .toList());
    }
    placed.forEach(one -> delivery.explain(release.manifest(), one.changes()));
    writeHook(patch, delivery);
    // The hub's pod has a checksum of its Secret, which holds all the values.
    delivery.edits().restarts(release, hub, Pointer.ROOT);
  }

  /** A DaemonSet's pods have no choice of node, so preferences are of no account to the pullers. */
  private static void requireShared(List<Placed> placed, Delivery delivery) {
    for (Placed from : placed) {
      for (Placed to : placed) {
        String value = "the chart's shared value";
        String remedy =
            "Give it to both, with a rule that matches both."
                + (from.platformRole() == PlatformRole.PLACEHOLDER
                        || to.platformRole() == PlatformRole.PLACEHOLDER
                    ? " Or give the release the values `scheduling: {userPlaceholder: {enabled:"
                        + " false}}`."
                    : "");
        delivery.requireShared(from, to, Field.NODE_SELECTOR, value, remedy);
        delivery.requireShared(from, to, Field.REQUIRED_AFFINITY, value, remedy);
        if (to.platformRole() != PlatformRole.PLACEHOLDER) {
          delivery.requireShared(from, to, Field.TOLERATION, value, remedy);
        }
      }
    }
  }

  private void writeShared(Placed first, List<Setting> shared, Patch patch, Delivery delivery) {
    Placement changes = Placement.NONE.with(shared);
    PodFields fields =
        new PodFields(
            Optional.of(release.pathTo(TOLERATIONS)),
            Optional.of(release.pathTo(SELECTOR)),
            Optional.empty());
    PlacementPatch.write(
        patch,
        fields,
        shared.stream().filter(one -> fields.holding(one.field()).isPresent()).toList());
    patch.append(
        release.pathTo(PREFERRED), changes.preferred().stream().map(Preference::toValue).toList());
    for (SourcedSetting change : first.changes()) {
      if (first.platformRole() == PlatformRole.PLACEHOLDER
          && ExtraPodSpec.ofPlaceholder(values).sets(change.setting().field())) {
        delivery.refuse(
            first,
            change,
            "`scheduling.userPlaceholder.extraPodSpec` replaces that field",
            "Move what it sets there into a rule.");
      }
      if (change.setting() instanceof RequiredAffinity
          && values.purpose("user").equals("require")) {
        delivery.refuse(
            first,
            change,
            "with `matchNodePurpose: require`, the chart makes further terms alternatives",
            "Give the release the values `scheduling: {userPods: {nodeAffinity: {matchNodePurpose:"
                + " ignore}}}`, and add the rule `{name: user-nodes-of-"
                + delivery.app().name()
                + ", match: {apps: [\""
                + delivery.app().name()
                + "\"], roles: [user]},"
                + " nodeSelector: {hub.jupyter.org/node-purpose: user}}`.");
      }
    }
    if (!changes.required().isEmpty()) {
      patch.expect(release.pathTo("scheduling.userPods.nodeAffinity.matchNodePurpose"));
      PlacementPatch.require(patch, release.pathTo(REQUIRED), changes.required());
    }
  }

  private void writeHook(Patch patch, Delivery delivery) {
    // Onto the values that the user servers were read from, which may be the rendered Secret's.
    Node edited = patch.result().at(release.valuesAt());
    Node patched = values.values();
    for (Pointer change : Differences.between(release.values(), edited)) {
      Pointer whole = ValueLayers.outermostList(edited, change).orElse(change);
      patched = Nodes.with(patched, whole, edited.at(whole));
    }
    List<Workload> spawned =
        users.respawn(new HubValues(patched, values.defaults(), values.holder()));
    Optional<String> source =
        SpawnHook.source(
            users,
            delivery,
            workload -> spawned.get(users.workloads().indexOf(workload)).placement());
    if (source.isEmpty()) {
      return;
    }
    List<String> command = new ArrayList<>(values.get("hub.command").texts());
    command.addAll(values.get("hub.args").texts());
    RenderedHub.skipsConfig(command)
        .ifPresent(
            reason ->
                delivery
                    .diagnostics()
                    .add(RenderedHub.unreachable(reason, values.holder(), delivery)));
    patch.put(release.pathTo(HOOK), source.get());
    delivery.edits().of(release.manifest()).because("`" + HOOK + "` places the user servers");
  }
}
