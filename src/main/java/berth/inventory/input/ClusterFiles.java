package berth.inventory.input;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.inventory.PoolReader;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.ClusterPod;
import berth.inventory.cluster.PodCollector;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.FoundPool;
import berth.inventory.terraform.TerraformFile;
import berth.yaml.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the files of {@code init --pools} or {@code check --against} hold.
 *
 * @param pods empty if none of the files lists any
 */
public record ClusterFiles(
    List<String> names,
    List<ClusterNode> nodes,
    List<ClusterPod> pods,
    List<PoolDefinitions> definitions) {
  public static final String STANDARD_INPUT = "stdin";

  private static final String REMEDY =
      "Give what `kubectl get nodes -o json` or `terraform show -json` prints, or an eksctl or"
          + " Karpenter file.";

  /** Paths are from the root, and {@code -} is the standard input. */
  public static ClusterFiles read(Path root, List<String> paths, InputStream standardInput) {
    List<String> names = new ArrayList<>();
    Map<String, ClusterNode> nodes = new LinkedHashMap<>();
    PodCollector pods = new PodCollector();
    List<PoolDefinitions> definitions = new ArrayList<>();
    Map<String, List<Node>> poolFiles = new LinkedHashMap<>();
    for (String path : new LinkedHashSet<>(paths)) {
      String name = path.equals("-") ? STANDARD_INPUT : path;
      names.add(name);
      Set<String> kinds = new HashSet<>();
      List<Node> poolObjects = new ArrayList<>();
      int definedBefore = definitions.size();
      ObjectStream.read(
          path.equals("-") ? standardInput : open(root, path),
          name,
          REMEDY,
          object -> {
            String kind =
                object.get("metadata", "name").text().isEmpty() ? "" : object.get("kind").text();
            kinds.add(kind);
            if (kind.equals("Node")) {
              nodes.put(object.get("metadata", "name").text(), ClusterNode.of(object));
            } else if (kind.equals("Pod")) {
              pods.add(object);
            } else if (TerraformFile.is(object)) {
              definitions.add(PoolDefinitions.of(name, TerraformFile.read(object)));
            } else if (PoolReader.recognizes(object)) {
              poolObjects.add(object);
            }
          });
      if (!poolObjects.isEmpty()) {
        poolFiles.put(name, poolObjects);
      } else if (definitions.size() == definedBefore
          && !kinds.contains("Node")
          && !kinds.contains("Pod")) {
        throw new Failure(
            Code.INVALID_IMPORT,
            ImportedFiles.at(name, 1, 1),
            name + " lists no node, and defines no pool",
            REMEDY);
      }
    }
    List<Node> classes =
        poolFiles.values().stream()
            .flatMap(List::stream)
            .filter(one -> one.get("kind").text().equals("EC2NodeClass"))
            .toList();
    poolFiles.forEach(
        (name, objects) -> definitions.add(PoolDefinitions.of(name, objects, classes)));
    if (nodes.isEmpty()
        && !paths.isEmpty()
        && pods.pods().isEmpty()
        && definitions.stream().allMatch(file -> file.pools().isEmpty())) {
      throw new Failure(Code.INVALID_IMPORT, "the files list no node, and define no pool", REMEDY);
    }
    if (nodes.isEmpty() && !pods.pods().isEmpty()) {
      throw new Failure(
          Code.INVALID_IMPORT,
          "pods are given without their nodes",
          "Give what `kubectl get nodes,pods -A -o json` prints.");
    }
    return new ClusterFiles(names, List.copyOf(nodes.values()), pods.pods(), definitions);
  }

  private static InputStream open(Path root, String path) {
    try {
      return Files.newInputStream(ImportedFiles.file(root, path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether some cluster or Terraform module has this name. */
  public boolean hasCluster(String name) {
    return definitions.stream()
        .flatMap(file -> file.pools().stream())
        .anyMatch(pool -> pool.isIn(name));
  }

  /**
   * The definitions of one cluster: the one that is named, or else the only one, or else the one
   * with the region's name. Throws a {@link Failure} if that leaves a doubt.
   */
  public List<PoolDefinitions> definitionsOf(Optional<String> cluster, String region) {
    List<DefinedPool> all = definitions.stream().flatMap(file -> file.pools().stream()).toList();
    long clusters =
        all.stream().map(DefinedPool::cluster).filter(name -> !name.isEmpty()).distinct().count();
    // A cluster's name is not among what berth shows of a Terraform file.
    if (cluster.isPresent() && !hasCluster(cluster.get())) {
      throw new Failure(
          Code.USAGE,
          "no file defines pools of a cluster `" + cluster.get() + "`",
          "Give `--cluster` the cluster's name in its cloud, or the address of its Terraform"
              + " module.");
    }
    if (cluster.isEmpty() && clusters > 1 && !hasCluster(region)) {
      throw new Failure(
          Code.USAGE,
          "the files define pools of " + clusters + " clusters, and none has the region's name",
          "Choose one with `--cluster NAME`.");
    }
    Optional<String> chosen = clusters > 1 ? cluster.or(() -> Optional.of(region)) : cluster;
    List<PoolDefinitions> own = new ArrayList<>();
    for (PoolDefinitions file : definitions) {
      PoolDefinitions part = chosen.map(file::within).orElse(file);
      // A file of node classes has no pools of its own.
      if (!part.pools().isEmpty() || file.pools().isEmpty()) {
        own.add(part);
      }
    }
    refuseNamesakes(own);
    return own;
  }

  private static void refuseNamesakes(List<PoolDefinitions> files) {
    Map<List<String>, FoundPool> seen = new HashMap<>();
    for (PoolDefinitions file : files) {
      for (DefinedPool one : file.pools()) {
        List<String> name = one.pool().labels().get(one.poolLabel());
        FoundPool first =
            name == null || one.fate() != DefinedPool.Fate.STAYS
                ? null
                : seen.putIfAbsent(List.of(one.poolLabel(), name.get(0)), one.pool());
        if (name != null && first != null) {
          throw new Failure(
              Diagnostic.of(
                      Code.POOL_CONFLICT,
                      one.pool().position(),
                      "the pool " + name.get(0) + " is defined twice",
                      "Give only one of the files. For clusters of one name, give `--cluster` the"
                          + " address of a Terraform module.")
                  .note("it is first defined here", first.position()));
        }
      }
    }
  }
}
