package berth.model.policy;

import static berth.model.policy.CommonShapes.GLOBS;

import berth.diagnostic.Position;
import berth.diagnostic.Scope;
import berth.model.scheduling.LabelSelector;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks workloads. Every criterion must hold, each by any of its globs. */
public record Match(List<Criterion> criteria, LabelSelector labels, Position position) {
  static final Fields SHAPE =
      new Fields()
          .neverBlank("apps", GLOBS, "Names of apps, as globs.")
          .neverBlank("kinds", GLOBS, "Kinds, such as Deployment or UserServer, as globs.")
          .neverBlank("names", GLOBS, "Names of objects, or `name/part`, as globs.")
          .neverBlank("namespaces", GLOBS, "Namespaces, as globs.")
          .neverBlank("roles", GLOBS, "core, user, prePuller, dask or build, as globs.")
          .neverBlank(
              "profiles",
              GLOBS,
              "JupyterHub profiles (`slug` or `slug/option=choice`) or Onyxia roles, as globs.")
          .neverBlank(
              "labelSelector",
              KubernetesShapes.LABEL_SELECTOR,
              "Over the object's labels, overlaid with its pod template's.");

  /** A workload as a match sees it. A region's own settings can change its platform role. */
  public record Subject(String app, Workload workload, PlatformRole platformRole) {
    private static final String OF_APP = " of app ";

    /** The app in a name that {@link #toString} gave; empty for any other text. */
    public static String appIn(String name) {
      int at = name.lastIndexOf(OF_APP);
      return at < 0 ? "" : name.substring(at + OF_APP.length());
    }

    /** The scope of work on these workloads of one app. */
    public static Scope scopeOf(String app, List<Workload> workloads) {
      return new Scope(
          app, workloads.stream().map(one -> key(app, one)).collect(Collectors.toSet()));
    }

    public Scope scope() {
      return scopeOf(app, List.of(workload));
    }

    /** Unique in a region, and the same each time that the region is compiled. */
    public String key() {
      return key(app, workload);
    }

    private static String key(String app, Workload workload) {
      return app + "/" + workload.id().namespace() + "/" + workload.id();
    }

    /** As messages name it. */
    @Override
    public String toString() {
      return workload.id() + OF_APP + app;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Subject that
          && Objects.equals(app, that.app)
          && Objects.equals(workload, that.workload)
          && Objects.equals(platformRole, that.platformRole);
    }

    @Override
    public int hashCode() {
      return Objects.hash(app, workload, platformRole);
    }
  }

  /** What a list of globs is tried on. */
  public enum Aspect {
    APPS,
    KINDS,
    NAMES,
    NAMESPACES,
    ROLES,
    PROFILES;

    private final String field = name().toLowerCase(Locale.ROOT);

    public String field() {
      return field;
    }

    private List<String> of(WorkloadId id) {
      return this == KINDS ? List.of(id.kind()) : id.names();
    }

    public List<String> of(Subject subject) {
      Workload workload = subject.workload();
      return switch (this) {
        case APPS -> List.of(subject.app());
        case KINDS, NAMES ->
            workload.aliases().isEmpty()
                ? of(workload.id())
                : identities(workload).flatMap(id -> of(id).stream()).toList();
        case NAMESPACES -> List.of(workload.id().namespaceOrDefault());
        case ROLES -> subject.platformRole().roles();
        case PROFILES -> workload.profile().names();
      };
    }
  }

  /** One field of a match. */
  public record Criterion(Aspect aspect, List<Glob> globs) {}

  /** A match that is absent picks every workload. */
  static Match read(Node node) {
    List<Criterion> criteria = new ArrayList<>();
    for (Aspect aspect : Aspect.values()) {
      if (node.get(aspect.field()).isPresent()) {
        criteria.add(new Criterion(aspect, Glob.readAll(node.get(aspect.field()))));
      }
    }
    return new Match(criteria, LabelSelector.read(node.get("labelSelector")), node.position());
  }

  static Optional<Match> readIfPresent(Node node) {
    return node.isPresent() ? Optional.of(read(node)) : Optional.empty();
  }

  public boolean picks(Subject subject) {
    for (int i = 0; i < criteria.size(); i++) {
      Criterion criterion = criteria.get(i);
      if (!Glob.anyMatches(criterion.globs(), criterion.aspect().of(subject))) {
        return false;
      }
    }
    Workload workload = subject.workload();
    return labels.selects(workload.labels())
        && (workload.aliases().isEmpty() || identities(workload).anyMatch(this::fits));
  }

  /** Whether it picks whatever workload this app may have. */
  public boolean picksAllOf(String app) {
    return criteria.size() == 1
        && Glob.anyMatches(globs(Aspect.APPS), List.of(app))
        && labels.requirements().isEmpty();
  }

  private static Stream<WorkloadId> identities(Workload workload) {
    return Stream.concat(Stream.of(workload.id()), workload.aliases().stream());
  }

  /** A kind and a name must be of one identity: a release's name is not each Deployment's. */
  private boolean fits(WorkloadId id) {
    return Stream.of(Aspect.KINDS, Aspect.NAMES)
        .allMatch(
            aspect -> globs(aspect).isEmpty() || Glob.anyMatches(globs(aspect), aspect.of(id)));
  }

  public static boolean anyPicks(List<Match> matches, Subject subject) {
    for (Match match : matches) {
      if (match.picks(subject)) {
        return true;
      }
    }
    return false;
  }

  /** Empty when the match does not ask about this aspect. */
  public List<Glob> globs(Aspect aspect) {
    for (Criterion criterion : criteria) {
      if (criterion.aspect() == aspect) {
        return criterion.globs();
      }
    }
    return List.of();
  }
}
