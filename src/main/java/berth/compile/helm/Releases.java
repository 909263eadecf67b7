package berth.compile.helm;

import berth.compile.helm.Release.OtherValues;
import berth.model.policy.App;
import berth.model.policy.ReleaseHints;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the Helm releases of a base. */
public final class Releases {
  /** The kinds whose values berth patches. */
  public static final Set<String> KINDS = Set.of("HelmRelease", "Application");

  private Releases() {}

  public static boolean installs(Manifest manifest) {
    // A hydrator renders from Git, so its Application has no values to patch.
    return isFlux(manifest)
        || (manifest.is("argoproj.io", "Application")
            && manifest.node().get("spec", "sourceHydrator").isNull());
  }

  private static boolean isFlux(Manifest manifest) {
    return manifest.is("helm.toolkit.fluxcd.io", "HelmRelease");
  }

  public static List<Release> in(Base base, App app) {
    List<Release> releases = new ArrayList<>();
    for (Manifest manifest : base.manifests()) {
      if (installs(manifest)) {
        releases.addAll(
            isFlux(manifest)
                ? List.of(FluxRelease.read(manifest, base, app))
                : ArgoSources.read(manifest, app));
      }
    }
    return releases;
  }

  static ReleaseHints hintsFor(Manifest manifest, String part, App app) {
    return app.releases()
        .getOrDefault(Release.key(manifest, part), ReleaseHints.none(manifest.node().position()));
  }

  static void addFiles(Node files, List<OtherValues> others) {
    for (Node file : files.items()) {
      others.add(new OtherValues("the value file " + file.text(), Pointer.ROOT, file.position()));
    }
  }

  /** The value that {@code helm --set} with this name sets, up to its first list. */
  static Pointer setPath(Node name) {
    String path = name.text().replaceFirst("\\[.*", "");
    return path.isEmpty() ? Pointer.ROOT : Pointer.of(path.split("\\.", -1));
  }

  /**
   * A chart in Git that is named after a known one is usually a wrapper, and Bitnami has charts of
   * its own under known names. Both take other values.
   */
  static String chartName(String reference, String repository, boolean inGit, ReleaseHints hints) {
    boolean known = !inGit && !repository.contains("bitnami") && hints.chart().isEmpty();
    return known ? reference.substring(reference.lastIndexOf('/') + 1) : hints.chart();
  }

  static List<Pointer> absent(Manifest manifest, List<Pointer> fields) {
    return fields.stream().filter(field -> manifest.node().at(field).isNull()).toList();
  }
}
