package berth.emit;

import berth.compile.Plan;
import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Sync;
import berth.render.Manifest;
import berth.yaml.Nodes;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/**
 * Renders the Argo CD Applications or Flux Kustomizations of the regions that ask for them. Unless
 * told otherwise they prune nothing, and deleting one leaves its app running.
 */
public final class SyncFiles {
  private static final int LONGEST_NAME = 63;
  private static final String FILE = "apps.yaml";

  private final String out;
  private final Diagnostics diagnostics;
  private final Map<String, String> owners = new HashMap<>();

  private SyncFiles(String out, Diagnostics diagnostics) {
    this.out = out;
    this.diagnostics = diagnostics;
  }

  /**
   * The files, by path from the output folder.
   *
   * @param inRepository the project root's path from the top of its repository
   * @param out the output folder's path from the project root
   */
  public static Map<String, String> of(
      Plan plan, String inRepository, String out, Diagnostics diagnostics) {
    SyncFiles renderer = new SyncFiles(out, diagnostics);
    Map<String, String> files = new HashMap<>();
    for (RegionPlan region : plan.regions()) {
      Optional<Sync> sync = region.region().sync();
      // A `chart` app is deployed with `helm upgrade`.
      List<AppPlan> synced =
          sync.isEmpty()
              ? List.of()
              : region.apps().stream().filter(app -> app.base().isPresent()).toList();
      if (!synced.isEmpty()) {
        renderer.requirePath(sync.orElseThrow(), inRepository);
        List<String> objects = new ArrayList<>();
        for (AppPlan app : synced) {
          objects.add(YamlWriter.write(renderer.object(sync.orElseThrow(), region.name(), app)));
        }
        String folder = region.name() + "/" + Overlays.SYNC_FOLDER + "/";
        files.put(folder + FILE, Comments.HEADER + String.join("---\n", objects));
        files.put(
            folder + Overlays.KUSTOMIZATION,
            Overlays.stamped(
                region.name() + "/" + Overlays.SYNC_FOLDER,
                Comments.HEADER + YamlWriter.write(OverlayFiles.listing(List.of(FILE)))));
      }
    }
    return files;
  }

  /** The policy has to say it, so that a copy without Git compiles to the same bytes. */
  private void requirePath(Sync sync, String inRepository) {
    if (sync.path().isEmpty() && !inRepository.isEmpty()) {
      diagnostics.add(
          Diagnostic.of(
              Code.INVALID_SYNC,
              sync.position(),
              "the project is in `"
                  + inRepository
                  + "` of its repository, but the sync would look for it at the top",
              "Set `path: "
                  + inRepository
                  + "` under `argocd` or `flux`; or `path: .`, if the synced source has the project"
                  + " at its top."));
    }
  }

  /** An output folder outside the repository is taken for one that will be copied to its root. */
  private String pathOf(Sync sync, String region, String app) {
    String folder = FilenameUtils.normalize(String.join("/", ".", sync.path(), out), true);
    String found = folder == null ? sync.path() + "/" + FilenameUtils.getName(out) : folder;
    return FilenameUtils.normalize(String.join("/", ".", found, region, app), true);
  }

  private Object object(Sync sync, String region, AppPlan app) {
    String name = region + "-" + app.name();
    String other = owners.putIfAbsent(name, region + "/" + app.name());
    if (other != null || name.length() > LONGEST_NAME) {
      refuse(
          app,
          "the sync object's name `"
              + name
              + "` "
              + (other == null ? "is longer than a label can hold" : "is also that of " + other),
          "Rename the app or the region.");
    }
    String path = pathOf(sync, region, app.name());
    Map<String, Object> metadata = Nodes.map("name", name, "namespace", sync.namespace());
    return sync.tool() instanceof Sync.ArgoCd argo
        ? application(argo, sync.prune(), metadata, path, app)
        : kustomization((Sync.Flux) sync.tool(), sync.prune(), metadata, path, app);
  }

  /** It has no finalizer, so deleting it deletes nothing else. */
  private static Object application(
      Sync.ArgoCd argo, boolean prune, Map<String, Object> metadata, String path, AppPlan app) {
    Map<String, Object> destination =
        argo.destination().isEmpty()
            ? Nodes.map("server", "https://kubernetes.default.svc")
            : new LinkedHashMap<>(argo.destination());
    if (!app.app().namespace().isEmpty()) {
      destination.put("namespace", app.app().namespace());
    } else if (withoutNamespace(app).isPresent()) {
      // Argo CD has no default of its own, and this is where the policies take them to be.
      destination.put("namespace", "default");
    }
    Map<String, Object> spec =
        Nodes.map(
            "project", argo.project(),
            "source",
                Nodes.map(
                    "repoURL", argo.repoUrl(), "targetRevision", argo.revision(), "path", path),
            "destination", destination);
    if (argo.automated()) {
      spec.put("syncPolicy", Nodes.map("automated", Nodes.map("prune", prune)));
    }
    return Nodes.map(
        "apiVersion",
        "argoproj.io/v1alpha1",
        "kind",
        "Application",
        "metadata",
        metadata,
        "spec",
        spec);
  }

  private Object kustomization(
      Sync.Flux flux, boolean prune, Map<String, Object> metadata, String path, AppPlan app) {
    if (app.base().orElseThrow().tree().usesHelm()) {
      refuse(
          app,
          "Flux cannot build a base that has `helmCharts`",
          "Install the chart with a HelmRelease, or commit its rendered manifests.");
    }
    Map<String, Object> spec =
        Nodes.map(
            "interval",
            flux.interval(),
            "sourceRef",
            flux.sourceRef(),
            "path",
            "./" + path,
            "prune",
            prune,
            "deletionPolicy",
            "Orphan");
    targetNamespace(app).ifPresent(namespace -> spec.put("targetNamespace", namespace));
    return Nodes.map(
        "apiVersion",
        "kustomize.toolkit.fluxcd.io/v1",
        "kind",
        "Kustomization",
        "metadata",
        metadata,
        "spec",
        spec);
  }

  /** Flux has no default namespace, only one that moves every object. */
  private Optional<String> targetNamespace(AppPlan app) {
    String namespace = app.app().namespace();
    Optional<Manifest> elsewhere =
        app.loaded().objects().all().stream()
            .filter(
                object ->
                    object.is("", "Namespace")
                        ? !object.name().equals(namespace)
                        : !object.namespace().isEmpty() && !object.namespace().equals(namespace))
            .findFirst();
    if (!namespace.isEmpty() && elsewhere.isEmpty()) {
      return Optional.of(namespace);
    }
    withoutNamespace(app)
        .ifPresent(
            homeless ->
                refuse(
                    app,
                    "Flux has no namespace for "
                        + homeless
                        + (namespace.isEmpty()
                            ? ""
                            : ", as `targetNamespace` would also move " + elsewhere.orElseThrow()),
                    namespace.isEmpty()
                        ? "Set `namespace` on the app."
                        : "Give every object its namespace in the base."));
    return Optional.empty();
  }

  private static Optional<Manifest> withoutNamespace(AppPlan app) {
    return app.loaded().objects().all().stream()
        .filter(object -> object.namespace().isEmpty() && needsNamespace(object))
        .findFirst();
  }

  /** Certain for these kinds and groups; a custom kind may be cluster-wide. */
  private static boolean needsNamespace(Manifest object) {
    return object.group().isEmpty()
        ? !List.of("Namespace", "Node", "PersistentVolume").contains(object.kind())
        : List.of("apps", "batch", "autoscaling", "helm.toolkit.fluxcd.io").contains(object.group())
            || List.of("Role", "RoleBinding", "Ingress", "NetworkPolicy", "PodDisruptionBudget")
                .contains(object.kind());
  }

  private void refuse(AppPlan app, String message, String remedy) {
    diagnostics.add(Diagnostic.of(Code.INVALID_SYNC, app.app().position(), message, remedy));
  }
}
