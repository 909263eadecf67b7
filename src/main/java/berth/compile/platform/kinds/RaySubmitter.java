package berth.compile.platform.kinds;

import berth.compile.patch.Patch;
import berth.compile.platform.Delivery;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;

/**
 * The pod that submits a RayJob. KubeRay makes up a template when the job has none, and uses a
 * given one as it is, so placing that pod takes a whole template.
 */
final class RaySubmitter {
  private static final Pointer HEAD_IMAGE =
      Pointer.parse("rayClusterSpec.headGroupSpec.template.spec.containers.0.image");

  private RaySubmitter() {}

  private static boolean is(Manifest manifest, PodSlot slot) {
    return manifest.group().equals("ray.io")
        && slot.template().podSpec().startsWith(Pointer.of("submitterPodTemplate"));
  }

  /** The other modes submit without a pod. */
  static boolean isUnused(Manifest manifest, PodSlot slot) {
    String mode = manifest.node().at(slot.at()).get("submissionMode").text();
    return is(manifest, slot) && !mode.isEmpty() && !mode.equals("K8sJobMode");
  }

  /** Writes out KubeRay's default, if this is the submitter and it has no template. */
  static void spellOut(Manifest manifest, PodSlot slot, SourcedSetting change, Delivery delivery) {
    if (!is(manifest, slot) || manifest.node().at(slot.podSpec()).isPresent()) {
      return;
    }
    Pointer image = slot.at().then(HEAD_IMAGE);
    if (manifest.node().at(image).isNull()) {
      delivery.refuse(
          delivery.placed(slot.workload()),
          change,
          "the submitter needs a template, and the job does not show its cluster's image",
          "Give the job a `submitterPodTemplate`, or exclude the submitter.");
      return;
    }
    Patch patch =
        delivery.edits().of(manifest).because("KubeRay's default submitter, written out").patch();
    patch.expect(image);
    Object container =
        Nodes.map(
            "name", "ray-job-submitter",
            "image", manifest.node().at(image).text(),
            "resources",
                Nodes.map(
                    "limits", Nodes.map("cpu", "1", "memory", "1Gi"),
                    "requests", Nodes.map("cpu", "500m", "memory", "200Mi")));
    patch.put(
        slot.podSpec(), Nodes.map("restartPolicy", "Never", "containers", List.of(container)));
  }
}
