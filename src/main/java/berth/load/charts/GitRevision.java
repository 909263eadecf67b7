package berth.load.charts;

/**
 * A revision of a Git repository, as a sync object names it.
 *
 * @param url empty for the repository that Flux itself is synced from
 */
public record GitRevision(String url, Sort sort, String name) {
  /** What the name is of. */
  public enum Sort {
    BRANCH,
    TAG_OR_COMMIT,
    RANGE_OF_TAGS
  }

  public GitRevision {
    url = RepositoryUrls.withoutLogin(url);
  }

  /** Argo CD has one field for all sorts. */
  public static GitRevision guess(String url, String revision) {
    Sort sort =
        revision.matches("[0-9a-f]{7,64}|refs/tags/.*|(.*[-/])?v?\\d+\\.\\d+\\.\\d+[\\w.+-]*")
            ? Sort.TAG_OR_COMMIT
            : revision.matches(".*[*<>=~^ ].*|v?[\\d.]+\\.x") ? Sort.RANGE_OF_TAGS : Sort.BRANCH;
    return new GitRevision(url, sort, revision.isEmpty() ? "HEAD" : revision);
  }

  @Override
  public String toString() {
    return name + " of " + url;
  }
}
