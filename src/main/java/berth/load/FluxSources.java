package berth.load;

import berth.load.charts.GitRevision;
import berth.yaml.Node;
import java.util.Optional;

/** Reads the sources that Flux's objects refer to. */
public final class FluxSources {
  public static final String GROUP = "source.toolkit.fluxcd.io";

  /** The source that Flux's bootstrap makes for the repository that it syncs. */
  public static final String OWN = "flux-system";

  public static final GitRevision CHECKOUT = new GitRevision("", GitRevision.Sort.BRANCH, "HEAD");

  private FluxSources() {}

  /** A tenant can have a source of that name too. {@code spec} is missing if none is deployed. */
  public static boolean isOwn(String name, String namespace, Node spec) {
    return name.equals(OWN) && (namespace.isEmpty() || namespace.equals(OWN) || spec.isNull());
  }

  /** Of a GitRepository with this spec, which may be missing. */
  public static Optional<GitRevision> revisionOf(String name, String namespace, Node spec) {
    String url = spec.get("url").text();
    GitRevision revision = revision(url, spec.get("ref"));
    if (isOwn(name, namespace, spec) && revision.sort() == GitRevision.Sort.BRANCH) {
      return Optional.of(new GitRevision("", revision.sort(), revision.name()));
    }
    return url.isEmpty() ? Optional.empty() : Optional.of(revision);
  }

  private static GitRevision revision(String url, Node ref) {
    if (ref.get("commit").isPresent()) {
      return new GitRevision(url, GitRevision.Sort.TAG_OR_COMMIT, ref.get("commit").text());
    } else if (ref.get("name").isPresent()) {
      return GitRevision.guess(url, ref.get("name").text());
    } else if (ref.get("semver").isPresent()) {
      return new GitRevision(url, GitRevision.Sort.RANGE_OF_TAGS, ref.get("semver").text());
    }
    return ref.get("tag").isPresent()
        ? new GitRevision(url, GitRevision.Sort.TAG_OR_COMMIT, "refs/tags/" + ref.get("tag").text())
        : new GitRevision(url, GitRevision.Sort.BRANCH, ref.get("branch").textOr("master"));
  }
}
