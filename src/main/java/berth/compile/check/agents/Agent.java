package berth.compile.check.agents;

import berth.compile.check.Judged;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Taint;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A DaemonSet, and what its PodSpec shows that it does for a node. */
final class Agent {
  /** Parts of a device plugin's image, by the start of the names of its resources. */
  private static final Map<String, List<String>> DEVICE_PLUGINS =
      Map.of(
          "nvidia.com/",
              List.of(
                  "nvidia/k8s-device-plugin", "nvidia-gpu-device-plugin", "nvidia-device-plugin"),
          "amd.com/", List.of("rocm/k8s-device-plugin"),
          "gpu.intel.com/", List.of("intel-gpu-plugin"),
          "aws.amazon.com/neuron", List.of("neuron-device-plugin"),
          "vpc.amazonaws.com/efa", List.of("efa-k8s-device-plugin"));

  /** The DaemonSets' usual names, and ends of their images, by the taint that they lift. */
  private static final Map<String, List<String>> LIFTERS =
      Map.of(
          "node.cilium.io/agent-not-ready", List.of("cilium", "cilium-agent"),
          "cni.istio.io/not-ready", List.of("istio-cni-node", "install-cni"));

  private final Judged judged;
  private final List<String> images = new ArrayList<>();

  /** Its commands, arguments, variables and host paths. */
  private final List<String> settings = new ArrayList<>();

  Agent(Judged judged) {
    this.judged = judged;
    workload().pod().flatMap(Pod::spec).ifPresent(this::read);
  }

  private void read(Node spec) {
    for (String list : List.of("containers", "initContainers")) {
      for (Node container : spec.get(list).items()) {
        images.add(container.get("image").text());
        settings.addAll(container.get("command").texts());
        settings.addAll(container.get("args").texts());
        for (Node variable : container.get("env").items()) {
          settings.add(variable.get("value").text());
        }
      }
    }
    for (Node volume : spec.get("volumes").items()) {
      settings.add(volume.get("hostPath", "path").text());
    }
    // A plugin for Windows has the same folders.
    settings.replaceAll(text -> text.replace('\\', '/'));
  }

  Judged judged() {
    return judged;
  }

  Workload workload() {
    return judged.placed().workload();
  }

  boolean isCsiPlugin() {
    return mentions(settings, "kubelet-registration-path")
        || mentions(images, "node-driver-registrar");
  }

  /** A CSI plugin registers a socket in a folder of the kubelet's that is named for its driver. */
  boolean servesVolumesOf(String driver) {
    return isCsiPlugin() && mentions(settings, "/plugins/" + driver + "/");
  }

  boolean isDevicePlugin() {
    return DEVICE_PLUGINS.keySet().stream().anyMatch(this::hasImageFor);
  }

  /** NVIDIA's image also runs two helpers, each as a DaemonSet of its own. */
  boolean advertises(String resource) {
    return hasImageFor(resource)
        && !settings.contains("mps-control-daemon")
        && !settings.contains("gpu-feature-discovery");
  }

  private boolean hasImageFor(String resource) {
    for (Map.Entry<String, List<String>> plugin : DEVICE_PLUGINS.entrySet()) {
      if (resource.startsWith(plugin.getKey())
          && plugin.getValue().stream().anyMatch(image -> mentions(images, image))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the startup taint goes once this agent runs on the node. */
  boolean lifts(Taint taint) {
    String key = taint.key();
    WorkloadId id = workload().id();
    for (String name : LIFTERS.getOrDefault(key, List.of())) {
      if (id.name().equals(name) || mentions(images, "/" + name + ":")) {
        return true;
      }
    }
    return key.endsWith("/" + id.namespaceOrDefault() + "." + id.name())
        || (key.endsWith("/agent-not-ready") && servesVolumesOf(key.substring(0, key.indexOf('/'))))
        || (key.contains("/") && mentions(settings, key));
  }

  private static boolean mentions(List<String> texts, String part) {
    for (String text : texts) {
      if (text.contains(part)) {
        return true;
      }
    }
    return false;
  }
}
