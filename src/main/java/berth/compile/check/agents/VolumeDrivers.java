package berth.compile.check.agents;

import berth.compile.check.DeployedObjects.Deployed;
import berth.compile.check.JudgedRegion;
import berth.model.scheduling.Pod;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds the CSI drivers that mount a workload's volumes, as far as the region's objects tell. */
final class VolumeDrivers {
  private static final String DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class";

  private final Map<Workload, Manifest> sources;
  private final Map<String, Node> claims = new HashMap<>();
  private final Map<String, String> ofVolumes = new HashMap<>();
  private final Map<String, String> ofClasses = new HashMap<>();
  private final Set<String> ofDefaultClasses = new HashSet<>();

  VolumeDrivers(JudgedRegion region) {
    sources = region.sources();
    for (Deployed claim : region.objects().ofKind("", "PersistentVolumeClaim")) {
      String namespace = claim.namespace().isEmpty() ? "default" : claim.namespace();
      claims.put(namespace + "/" + claim.manifest().name(), claim.node().get("spec"));
    }
    for (Deployed volume : region.objects().ofKind("", "PersistentVolume")) {
      ofVolumes.put(volume.manifest().name(), volume.node().get("spec", "csi", "driver").text());
    }
    for (Deployed storage : region.objects().ofKind("storage.k8s.io", "StorageClass")) {
      String driver = storage.node().get("provisioner").text();
      ofClasses.put(storage.manifest().name(), driver);
      if (storage.node().get("metadata", "annotations", DEFAULT_CLASS).isTrue()) {
        ofDefaultClasses.add(driver);
      }
    }
  }

  SortedSet<String> of(Workload workload) {
    SortedSet<String> drivers = new TreeSet<>();
    List<Node> volumes =
        workload
            .pod()
            .flatMap(Pod::spec)
            .map(spec -> spec.get("volumes").items())
            .orElse(List.of());
    for (Node volume : volumes) {
      drivers.add(volume.get("csi", "driver").text());
      String claimName = volume.get("persistentVolumeClaim", "claimName").text();
      drivers.add(
          ofClaim(
              claims.getOrDefault(
                  workload.id().namespaceOrDefault() + "/" + claimName,
                  volume.get("ephemeral", "volumeClaimTemplate", "spec"))));
    }
    Manifest source = sources.get(workload);
    if (source != null && source.is("apps", "StatefulSet")) {
      for (Node template : source.node().get("spec", "volumeClaimTemplates").items()) {
        drivers.add(ofClaim(template.get("spec")));
      }
    }
    drivers.remove("");
    return drivers;
  }

  private String ofClaim(Node claim) {
    if (claim.isNull()) {
      return "";
    }
    if (!claim.get("volumeName").text().isEmpty()) {
      return ofVolumes.getOrDefault(claim.get("volumeName").text(), "");
    }
    if (claim.get("storageClassName").isPresent()) {
      return ofClasses.getOrDefault(claim.get("storageClassName").text(), "");
    }
    return ofDefaultClasses.size() == 1 ? ofDefaultClasses.iterator().next() : "";
  }
}
