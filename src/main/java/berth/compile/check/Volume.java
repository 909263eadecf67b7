package berth.compile.check;

import berth.compile.check.DeployedObjects.Deployed;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A volume of a pod, as far as the region's objects tell.
 *
 * @param driver the CSI driver that mounts it; empty if there is none
 * @param object its PersistentVolume, or else the StorageClass that will make one
 */
public record Volume(String driver, Optional<Manifest> object) {
  private static final String CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

  /** Kubernetes hands its old built-in provisioners' volumes to these drivers. */
  private static final Map<String, String> MIGRATED =
      Map.of(
          "kubernetes.io/aws-ebs", "ebs.csi.aws.com",
          "kubernetes.io/gce-pd", "pd.csi.storage.gke.io",
          "kubernetes.io/azure-disk", "disk.csi.azure.com",
          "kubernetes.io/azure-file", "file.csi.azure.com",
          "kubernetes.io/cinder", "cinder.csi.openstack.org",
          "kubernetes.io/vsphere-volume", "csi.vsphere.vmware.com");

  public static List<Volume> of(Judged judged, JudgedRegion region) {
    DeployedObjects objects = region.objects();
    List<Volume> volumes = new ArrayList<>();
    if (judged.placed().workload().pod().isEmpty()) {
      return volumes;
    }
    List<Node> templates = claimTemplates(judged, region);
    for (Node volume : judged.spec().get("volumes").items()) {
      if (volume.get("csi").isPresent()) {
        volumes.add(new Volume(volume.get("csi", "driver").text(), Optional.empty()));
      }
      templates.add(volume.get("ephemeral", "volumeClaimTemplate"));
      String name = volume.get("persistentVolumeClaim", "claimName").text();
      for (Deployed claim :
          name.isEmpty() ? List.<Deployed>of() : objects.ofKind("", "PersistentVolumeClaim")) {
        if (claim.manifest().name().equals(name) && judged.isIn(claim.namespace(), claim.app())) {
          reservedFor(claim, objects)
              .or(() -> ofClaim(claim.node(), objects))
              .ifPresent(volumes::add);
        }
      }
    }
    for (Node template : templates) {
      if (template.get("spec").isPresent()) {
        ofClaim(template, objects).ifPresent(volumes::add);
      }
    }
    return volumes;
  }

  private static List<Node> claimTemplates(Judged judged, JudgedRegion region) {
    List<Node> templates = new ArrayList<>();
    Manifest source = region.sources().get(judged.placed().workload());
    if (source != null && source.is("apps", "StatefulSet")) {
      templates.addAll(source.node().get("spec", "volumeClaimTemplates").items());
    } else if (source != null && source.group().equals("monitoring.coreos.com")) {
      // The operator takes the first of these that is set.
      Node storage = source.node().get("spec", "storage");
      if (storage.get("emptyDir").isNull()) {
        Node ephemeral = storage.get("ephemeral");
        templates.add((ephemeral.isPresent() ? ephemeral : storage).get("volumeClaimTemplate"));
      }
    }
    return templates;
  }

  private static Optional<Volume> reservedFor(Deployed claim, DeployedObjects objects) {
    if (!claim.node().get("spec", "volumeName").text().isEmpty()) {
      return Optional.empty();
    }
    for (Deployed volume : objects.ofKind("", "PersistentVolume")) {
      Node reserved = volume.node().get("spec", "claimRef");
      // Where nothing names the claim's namespace, the volume says where it is synced to.
      if (reserved.get("name").text().equals(claim.manifest().name())
          && (claim.namespace().isEmpty()
              ? volume.app().equals(claim.app())
              : reserved.get("namespace").text().equals(claim.namespace()))) {
        return Optional.of(existing(volume));
      }
    }
    return Optional.empty();
  }

  /** A claim that names no volume gets one from its class. */
  private static Optional<Volume> ofClaim(Node claim, DeployedObjects objects) {
    String volumeName = claim.get("spec", "volumeName").text();
    if (!volumeName.isEmpty()) {
      return objects.named("", "PersistentVolume", volumeName).map(Volume::existing);
    }
    Node annotated = claim.get("metadata", "annotations", CLASS_ANNOTATION);
    Node name = annotated.isPresent() ? annotated : claim.get("spec", "storageClassName");
    return (name.isNull()
            ? defaultClass(objects)
            : objects.named("storage.k8s.io", "StorageClass", name.text()))
        .map(Volume::provisioned);
  }

  /** Of several, the newest counts, which no manifest shows. */
  private static Optional<Deployed> defaultClass(DeployedObjects objects) {
    List<Deployed> defaults = new ArrayList<>();
    for (Deployed one : objects.ofKind("storage.k8s.io", "StorageClass")) {
      Node annotations = one.node().get("metadata", "annotations");
      if (annotations.get("storageclass.kubernetes.io/is-default-class").isTrue()) {
        defaults.add(one);
      }
    }
    return defaults.size() == 1 ? Optional.of(defaults.get(0)) : Optional.empty();
  }

  private static Volume existing(Deployed volume) {
    return new Volume(
        volume.node().get("spec", "csi", "driver").text(), Optional.of(volume.manifest()));
  }

  private static Volume provisioned(Deployed storageClass) {
    String provisioner = storageClass.node().get("provisioner").text();
    return new Volume(
        MIGRATED.getOrDefault(provisioner, provisioner), Optional.of(storageClass.manifest()));
  }
}
