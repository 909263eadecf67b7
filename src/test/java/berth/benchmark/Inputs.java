package berth.benchmark;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The projects that the benchmark times. */
final class Inputs {
  static final List<String> FLEET_BASES =
      List.of("z2jh", "onyxia-vscode", "microservices-demo", "argo-cd-ha", "podinfo");

  /** Other bases, with profiles and operators, so that no tuning on the fleet's can help. */
  private static final List<String> PLATFORM_BASES =
      List.of("z2jh-profiles", "nidhogg", "kuberay", "strimzi", "cloudnative-pg");

  private Inputs() {}

  static Workspace oneRegion(Path root) {
    return regions(root, 1, List.of("z2jh"));
  }

  static Workspace fleet(Path root, int regions) {
    return regions(root, regions, FLEET_BASES);
  }

  /** Each region has values of its own, pools, and a gate. */
  private static Workspace regions(Path root, int count, List<String> bases) {
    Workspace project = new Workspace(root);
    bases.forEach(project::corpus);
    for (int i = 0; i < count; i++) {
      project.region(
          "r" + i,
          apps(bases)
              + """
              nodeSelector: {topology.kubernetes.io/region: region-#}
              tolerations: [{key: tenant, value: t#, effect: NoSchedule}]
              pools:
                general:
                  labels: {pool: general-#, topology.kubernetes.io/region: region-#}
                  taints: [{key: tenant, value: t#, effect: NoSchedule}]
                users:
                  labels: {pool: users-#, topology.kubernetes.io/region: region-#}
                  selectBy: [pool]
                  taints: [{key: hub.jupyter.org/dedicated, value: user, effect: NoSchedule}]
                  gated: true
              rules:
                - {name: users, match: {roles: [user]}, pools: [users]}
                - name: stateful
                  match: {kinds: [StatefulSet]}
                  tolerations: [{key: storage, value: s#, effect: NoSchedule}]
              prePuller:
                extraTolerations:
                  - {key: nidhogg.uswitch.com/z2jh.continuous-image-puller, operator: Exists, effect: NoSchedule}
              """
                  .replace("#", Integer.toString(i)));
    }
    return project;
  }

  /** As {@link #fleet}, with each app behind a kustomization of its region's that adds a label. */
  static Workspace ownKustomizations(Path root, int regions) {
    Workspace project = fleet(root, regions);
    for (int i = 0; i < regions; i++) {
      project.edit("policies/r" + i + ".yaml", "base: bases/", "base: clusters/r" + i + "/");
      for (String base : FLEET_BASES) {
        project.write(
            "clusters/r%d/%s/kustomization.yaml".formatted(i, base),
            "resources: [../../../bases/%s]\nlabels: [{pairs: {cluster: r%d}}]\n"
                .formatted(base, i));
      }
    }
    return project;
  }

  private static String apps(List<String> bases) {
    return "apps:\n"
        + lines(
            bases.size(),
            i -> "  %1$s: {base: bases/%1$s, namespace: %1$s}".formatted(bases.get(i)));
  }

  /** Hubs with profiles, nidhogg, Onyxia, operators and sync objects, under shared rules. */
  static Workspace platforms(Path root, int count) {
    Workspace project = new Workspace(root);
    PLATFORM_BASES.forEach(project::corpus);
    project.base(
        "onyxia",
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: onyxia}, spec:"
            + " {chart: {spec: {chart: onyxia}}}}");
    project.policy(
        "fleet",
        """
        prePuller: {gate: nidhogg}
        sync: {argocd: {repoURL: "https://git.example.com/fleet.git"}}
        rules:
          - {name: core, pools: [core], priority: -1, exclude: {kinds: ["Ray*"]}}
          - {name: ray, match: {kinds: ["Ray*"]}, tolerations: [{key: ray, operator: Exists}]}
          - {name: users, match: {roles: [user]}, pools: [users]}
          - {name: gpu, match: {profiles: [gpu]}, pools: [gpu], priority: 1}
          - {name: pullers, match: {roles: [prePuller]}, pools: [users, gpu], priority: 1}
        """);
    for (int i = 0; i < count; i++) {
      project.region(
          "r" + i,
          apps(PLATFORM_BASES)
              + """
                onyxia: {base: bases/onyxia, namespace: onyxia}
              pools:
                core: {labels: {pool: core-#}}
                users: {labels: {pool: users-#, zone: [a, b, c]}, selectBy: [pool], gated: true}
                gpu: {labels: {pool: gpu-#, nvidia.com/gpu.present: "true"}, selectBy: [pool], gated: true}
                ray:
                  labels:
                    cloud.google.com/gke-tpu-accelerator: [tpu-v4-podslice, tpu-v6e-slice]
                    cloud.google.com/gke-tpu-topology: [2x2, 2x2x1, 2x4]
                    cloud.google.com/gke-spot: "true"
                    cloud.google.com/gke-accelerator: nvidia-tesla-a100
                    cloud.google.com/machine-family: N4
                  taints: [{key: ray, effect: NoSchedule}]
              """
                  .replace("#", Integer.toString(i)));
    }
    return project;
  }

  /**
   * One app of Deployments with their Services, a region-wide edit, and rules that name one each.
   */
  static Workspace wide(Path root, int workloads, int rules) {
    String manifests =
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: app-#}
        spec:
          selector:
            matchLabels: {app: app-#}
          template:
            metadata:
              labels: {app: app-#}
            spec:
              containers:
                - {name: main, image: "app:#", ports: [{containerPort: 80}]}
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: app-#}
        spec: {selector: {app: app-#}, ports: [{port: 80}]}
        ---\
        """;
    return new Workspace(root)
        .base("app", lines(workloads, i -> manifests.replace("#", Integer.toString(i))))
        .region(
            "r0",
            """
            apps: {app: {base: bases/app}}
            pools: {general: {labels: {pool: general}}}
            nodeSelector: {pool: general}
            tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
            rules:
            """
                + lines(
                    rules,
                    i ->
                        "  - {name: r%d, match: {names: [app-%d]}, tolerations: [{key: k%d}]}"
                            .formatted(i, i % workloads, i)));
  }

  /** What people write by hand for the same edit as {@link #wide} without rules. */
  static void handWrittenOverlay(Workspace project, int workloads) {
    String patch =
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: app-%d}
        spec:
          template:
            spec:
              nodeSelector: {pool: general}
              tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
        """;
    IntStream.range(0, workloads)
        .forEach(i -> project.write("by-hand/" + i + ".yaml", patch.formatted(i)));
    project.write(
        "by-hand/kustomization.yaml",
        "resources: [../bases/app]\npatches:\n" + lines(workloads, i -> "- path: " + i + ".yaml"));
  }

  /** What {@code kubectl get nodes -o json} prints, cut down. */
  static String nodes(int count) {
    String node =
        """
        {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n%1$d", "labels": {"kubernetes.io/hostname": "n%1$d", \
        "cloud.google.com/gke-nodepool": "pool-%2$d", "topology.kubernetes.io/zone": "z%3$d"}}, "spec": {}, \
        "status": {"images": [%4$s{"names": ["last"]}]}}\
        """;
    String images =
        "{\"names\": [\"example/image@sha256:0123456789abcdef\"], \"sizeBytes\": 1},".repeat(30);
    return IntStream.range(0, count)
        .mapToObj(i -> node.formatted(i, i % 7, i % 3, images))
        .collect(
            Collectors.joining(
                ",\n", "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [\n", "]}"));
  }

  static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count)
        .mapToObj(i -> line.apply(i) + "\n")
        .collect(Collectors.joining());
  }

  /** One region of {@code chart} apps, each with values of its own. */
  static Workspace chartApps(Path root, int count) {
    Workspace project =
        new Workspace(root).copy(Path.of("src/test/resources/berth/verify/charts/habits"), "chart");
    for (int i = 0; i < count; i++) {
      project.write("values/" + i + ".yaml", "components: {c" + i + ": {replicas: 1}}");
    }
    return project.region(
        "r0",
        "apps:\n"
            + lines(
                count, i -> "  a%d: {chart: chart, values: [values/%d.yaml]}\n".formatted(i, i)));
  }
}
