package berth.model.policy;

import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Where a region's charts come from, and what they are told of its cluster.
 *
 * @param vendored the folder, as written; missing where charts are downloaded
 * @param repositories folders of the project, by the URL of the Git repository that each stands for
 */
public record ChartSettings(
    String kubernetesVersion,
    List<String> apiVersions,
    Node vendored,
    Map<String, String> repositories) {
  private static final String DEFAULT_KUBERNETES = "1.34";

  static Fields addTo(Fields spec) {
    return spec.optional(
            "kubernetesVersion",
            Shape.Text.of(
                "a version of Kubernetes",
                "v?1\\.[0-9]{1,3}(\\.[0-9]{1,3}([-+][A-Za-z0-9.+-]+)?)?",
                60,
                "Write it as `1.34`."),
            "What charts are told. The default is " + DEFAULT_KUBERNETES + ".")
        .optional(
            "apiVersions",
            new Shape.ListOf(
                Shape.Text.of(
                    "an API version",
                    "[a-z0-9][a-z0-9.-]*(/[A-Za-z0-9]+){0,2}",
                    300,
                    "Write `group/v1`, or `group/v1/Kind`."),
                true),
            "What charts are told, besides the built-in ones and the region's own CRDs.")
        .optional(
            "vendoredCharts",
            CommonShapes.LINE,
            "A folder of charts, as folders or .tgz. With it, nothing is downloaded.")
        .optional(
            "repositories",
            new Shape.MapOf(CommonShapes.LINE, CommonShapes.LINE, false),
            "By URL, the folders of the project that hold the files of Git repositories.");
  }

  /** {@code field} gives the region's value of a field of {@code spec}. */
  static ChartSettings read(Function<String, Node> field) {
    return new ChartSettings(
        field.apply("kubernetesVersion").textOr(DEFAULT_KUBERNETES),
        field.apply("apiVersions").texts(),
        field.apply("vendoredCharts"),
        field.apply("repositories").textsByKey());
  }
}
