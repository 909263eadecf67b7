package berth.view.diff;

import berth.compile.platform.kinds.Recreation;
import berth.model.scheduling.Requirement;
import berth.model.workload.PlatformRole;
import berth.render.Manifest;
import berth.view.diff.Rollout.Cause;
import berth.view.diff.Rollout.Effect;
import berth.yaml.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what a sync does to the pods of a workload that both revisions have. */
final class Rollouts {
  private static final Set<String> BUILT_IN_GROUPS = Set.of("", "apps", "batch");
  private static final Set<String> MUTABLE_IN_A_POD = Set.of("tolerations", "image");

  private Rollouts() {}

  /** Empty if its pods stay as they are. {@code moved}: it gains or loses a value. */
  static Optional<Rollout> between(Deployed before, Deployed after, boolean moved) {
    PlatformRole platformRole = after.placed().platformRole();
    if (platformRole.isOnDemand()) {
      return moved
          ? Optional.of(new Rollout(Effect.NEXT_LAUNCH, Cause.PLACEMENT))
          : Optional.empty();
    }
    Optional<Cause> cause = moved ? Optional.of(Cause.PLACEMENT) : otherCause(before, after);
    return cause.map(
        found -> {
          Effect effect = effect(before, after);
          boolean unsure = found == Cause.RELEASE && effect != Effect.HOOK;
          return new Rollout(unsure ? Effect.MAY_ROLL : effect, found);
        });
  }

  private static Optional<Cause> otherCause(Deployed before, Deployed after) {
    if (!before.configuration().equals(after.configuration())) {
      return Optional.of(Cause.CONFIGURATION);
    }
    if (!after.isInRelease()
        && !before.isInRelease()
        && after.template(after.inBase()).isPresent()) {
      // A value that moves from a rule into the base changes the base, and no pod.
      if (same(before.template(before.built()), after.template(after.built()))) {
        return Optional.empty();
      }
      boolean sameBase = same(before.template(before.inBase()), after.template(after.inBase()));
      return Optional.of(sameBase ? Cause.ORDER : Cause.BASE);
    }
    if (!before.placed().placement().equals(after.placed().placement())) {
      return Optional.of(Cause.ORDER);
    }
    boolean inRelease = before.isInRelease() || after.isInRelease();
    return inRelease && !same(before.inBase().get("spec"), after.inBase().get("spec"))
        ? Optional.of(Cause.RELEASE)
        : Optional.empty();
  }

  private static Effect effect(Deployed before, Deployed after) {
    if (after.isInRelease()) {
      PlatformRole platformRole = after.placed().platformRole();
      if (platformRole == PlatformRole.HOOK_PULLER || platformRole == PlatformRole.AWAITER) {
        return Effect.HOOK;
      }
      // Of a chart that berth knows only by its values, the kinds are not known.
      return after.id().kind().equals(after.inBase().get("kind").text())
          ? Effect.MAY_ROLL
          : Effect.ROLLS;
    }
    Node spec = after.built().get("spec");
    Node annotations = after.built().get("metadata", "annotations");
    if (after
        .object()
        .filter(object -> Recreation.runsAsHook(object, after.region().region()))
        .isPresent()) {
      return Effect.HOOK;
    }
    if (after.object().map(Manifest::group).filter(BUILT_IN_GROUPS::contains).isEmpty()) {
      return Effect.CONTROLLER;
    }
    Effect immutable =
        Recreation.isForced(annotations, after.region().region())
            ? Effect.RECREATED
            : Effect.NEEDS_RECREATION;
    return switch (after.id().kind()) {
      case "Deployment" -> spec.get("paused").isTrue() ? Effect.PAUSED : Effect.ROLLS;
      case "StatefulSet", "DaemonSet" -> byStrategy(spec.get("updateStrategy"));
      case "ReplicaSet", "ReplicationController" -> Effect.ON_DELETE;
      case "CronJob" -> Effect.NEXT_RUN;
      case "Job" -> immutable;
      case "Pod" ->
          immutable != Effect.RECREATED && canUpdatePod(before, after)
              ? Effect.IN_PLACE
              : immutable;
      default -> Effect.CONTROLLER;
    };
  }

  private static Effect byStrategy(Node strategy) {
    if (strategy.get("type").text().equals("OnDelete")) {
      return Effect.ON_DELETE;
    }
    long partition =
        Requirement.integer(strategy.get("rollingUpdate", "partition").text()).orElse(0);
    return partition > 0 ? Effect.PARTITIONED : Effect.ROLLS;
  }

  /** A running Pod may gain tolerations and change its images. */
  private static boolean canUpdatePod(Deployed before, Deployed after) {
    return after
            .placed()
            .placement()
            .tolerations()
            .containsAll(before.placed().placement().tolerations())
        && Objects.equals(
            stored(before.built().get("spec"), MUTABLE_IN_A_POD),
            stored(after.built().get("spec"), MUTABLE_IN_A_POD));
  }

  private static boolean same(Node one, Node other) {
    return Objects.equals(stored(one, Set.of()), stored(other, Set.of()));
  }

  /** The value without the null and empty fields, which the API server does not tell from none. */
  private static @Nullable Object stored(Node node, Set<String> ignored) {
    if (node instanceof Node.Sequence) {
      List<?> items = node.items().stream().map(item -> stored(item, ignored)).toList();
      return items.isEmpty() ? null : items;
    }
    if (node instanceof Node.Mapping) {
      Map<String, Object> fields = new HashMap<>();
      node.fields()
          .forEach(
              (key, field) -> {
                Object value = ignored.contains(key) ? null : stored(field, ignored);
                if (value != null) {
                  fields.put(key, value);
                }
              });
      return fields.isEmpty() ? null : fields;
    }
    return node.value();
  }
}
