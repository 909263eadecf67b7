package berth.load.charts;

import berth.render.helm.Versions;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Where a release says that its chart is. */
public sealed interface ChartSource {
  /** The chart's name, as far as the reference shows it. */
  String name();

  /**
   * The name, if that tells which chart it is. A chart in Git with a known name is usually a
   * wrapper, and Bitnami has charts of its own under known names.
   */
  default String publishedName() {
    return "";
  }

  /**
   * In an HTTP repository or an OCI registry.
   *
   * @param version a version, a range, a tag, a digest, or empty for the newest
   */
  record Published(String repository, String name, String version, boolean plainHttp)
      implements ChartSource {
    public Published {
      repository = RepositoryUrls.withoutLogin(repository);
    }

    /** From a URL that ends in the chart's name. */
    public static Published at(String url, String version, boolean plainHttp) {
      String whole = StringUtils.stripEnd(url, "/");
      int slash = Math.max(0, whole.lastIndexOf('/'));
      return new Published(
          whole.substring(0, slash),
          StringUtils.substringAfterLast(whole, '/'),
          version,
          plainHttp);
    }

    /** Whether the version leaves a choice. */
    boolean isRange() {
      return !Versions.isExact(version) && !Versions.isTagOrDigest(version);
    }

    @Override
    public String publishedName() {
      return repository.contains("bitnami") ? "" : lastSegment(name);
    }

    @Override
    public String toString() {
      return (name + " " + version).strip() + " from " + repository;
    }
  }

  /** A folder or a .tgz of a Git repository, by its path from the top. */
  record InGit(GitRevision revision, String path) implements ChartSource {
    @Override
    public String name() {
      return lastSegment(path);
    }
  }

  /** A folder or a .tgz, by its path from the project root. */
  record InProject(String path) implements ChartSource {
    @Override
    public String name() {
      return lastSegment(path);
    }
  }

  /**
   * Nowhere that berth can follow. A vendored chart may still match.
   *
   * @param reason completes "berth cannot see its pods, because ..."
   */
  record Unknown(String name, String publishedName, String version, String reason)
      implements ChartSource {}

  static String lastSegment(String path) {
    return FilenameUtils.getName(StringUtils.stripEnd(path, "/"));
  }
}
