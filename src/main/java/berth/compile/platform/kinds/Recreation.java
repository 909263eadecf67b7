package berth.compile.platform.kinds;

import berth.compile.patch.Edits;
import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.Match;
import berth.model.policy.Region;
import berth.model.policy.Sync;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Jobs and bare Pods, whose placement the API server does not let a sync change. */
public final class Recreation {
  private static final String FLUX_FORCE = "kustomize.toolkit.fluxcd.io/force";
  private static final String ARGO_OPTIONS = "argocd.argoproj.io/sync-options";
  private static final List<String> ARGO_RECREATE = List.of("Force=true", "Replace=true");

  private Recreation() {}

  static void check(Manifest manifest, Placed placed, Delivery delivery) {
    boolean pod = manifest.is("", "Pod");
    if (!pod && !manifest.is("batch", "Job")) {
      return;
    }
    Node annotations = manifest.node().get("metadata", "annotations");
    Set<String> options = argoOptions(annotations);
    // Helm, and not a sync, applies a chart's objects, and it reads neither annotation.
    boolean inChart = !manifest.template().isEmpty();
    if (!inChart && Match.anyPicks(delivery.region().recreate(), placed.subject())) {
      Edits.OfObject edits =
          delivery.edits().of(manifest).because("recreation on change, from `spec.recreate`");
      if (!fluxForces(annotations)) {
        edits.patch().annotate(FLUX_FORCE, "enabled");
      }
      options.removeAll(List.of("", "Force=false", "Replace=false"));
      if (!isHook(annotations) && options.addAll(ARGO_RECREATE)) {
        edits.patch().annotate(ARGO_OPTIONS, String.join(",", options));
      }
      return;
    }
    // A running Pod may gain tolerations, and nothing else.
    List<SourcedSetting> refused =
        placed.changes().stream()
            .filter(change -> !pod || !(change.setting() instanceof Toleration))
            .toList();
    Region region = delivery.region();
    boolean madeAnew = runsAsHook(manifest, region) || isForced(annotations, region);
    if (!refused.isEmpty() && !madeAnew) {
      delivery
          .diagnostics()
          .add(
              Diagnostic.of(
                      Code.NEEDS_RECREATION,
                      refused.get(0).position(),
                      "the API server refuses a change of placement on an existing "
                          + manifest.kind()
                          + ", so the sync needs it recreated",
                      inChart
                          ? "Delete it before the release is upgraded."
                          : "Delete it before the sync. Or list it under `spec.recreate`, and Argo"
                              + " CD or Flux deletes it and runs it again.")
                  .concerning(placed.toString()));
    }
  }

  private static Set<String> argoOptions(Node annotations) {
    return new LinkedHashSet<>(
        List.of(annotations.get(ARGO_OPTIONS).text().split("\\s*,\\s*", -1)));
  }

  private static boolean fluxForces(Node annotations) {
    return annotations.get(FLUX_FORCE).text().equalsIgnoreCase("enabled");
  }

  /** Whether a sync deletes the object and makes it again when it cannot change it. */
  public static boolean isForced(Node annotations, Region region) {
    return fluxForces(annotations)
        || (!syncsWithFlux(region) && argoOptions(annotations).containsAll(ARGO_RECREATE));
  }

  /** A hook is made anew each time. To a Flux Kustomization, it is an object like any other. */
  public static boolean runsAsHook(Manifest object, Region region) {
    return isHook(object.node().get("metadata", "annotations"))
        && (!object.template().isEmpty() || !syncsWithFlux(region));
  }

  private static boolean syncsWithFlux(Region region) {
    return region.sync().filter(sync -> sync.tool() instanceof Sync.Flux).isPresent();
  }

  private static boolean isHook(Node annotations) {
    return annotations.get("helm.sh/hook").isPresent()
        || annotations.get("argocd.argoproj.io/hook").isPresent();
  }
}
