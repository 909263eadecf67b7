package berth.inventory;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.model.policy.Pool;
import berth.model.policy.Provenance;
import berth.model.policy.Provenance.Kind;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns eksctl's ClusterConfigs and Karpenter's NodePools into pools. */
public final class PoolReader {
  private PoolReader() {}

  /** Whether the document defines pools, or says more of those that another defines. */
  public static boolean recognizes(Node document) {
    return NodeGroups.isClusterConfig(document)
        || NodePools.isNodePool(document)
        || NodePools.isNodeClass(document);
  }

  /** A file's documents, with the items of a {@code List} in its place. */
  public static List<Node> documents(Source file) {
    List<Node> documents = new ArrayList<>();
    for (Node document : YamlReader.documents(file)) {
      boolean list = document.get("kind").text().endsWith("List");
      documents.addAll(list ? document.get("items").items() : List.of(document));
    }
    if (documents.stream().noneMatch(PoolReader::recognizes)) {
      boolean retired =
          documents.stream()
              .anyMatch(one -> one.get("apiVersion").text().equals("karpenter.sh/v1alpha5"));
      throw new Failure(
          Code.INVALID_IMPORT,
          file.start(),
          file.name()
              + (retired
                  ? " has Provisioners, which NodePools replaced"
                  : " has no ClusterConfig of eksctl and no NodePool of Karpenter"),
          retired
              ? "Convert them to `karpenter.sh/v1`."
              : "Name such a file. `berth init --pools FILE` writes pools from a node list or from"
                  + " Terraform.");
    }
    return documents;
  }

  /** The pools of one file, by name. Throws a {@link Failure} with what is wrong with it. */
  public static List<Pool> read(Source file) {
    return read(documents(file), List.of(), name -> true);
  }

  /**
   * The pools of one cluster, by name. Throws a {@link Failure} with what is wrong with them.
   *
   * @param filed the documents of its files; those of other kinds are passed over
   * @param deployed what it deploys. That replaces a filed object of the same name, which a patch
   *     may have changed on the way.
   * @param counts whether to read the pool of this name
   */
  public static List<Pool> read(List<Node> filed, List<Node> deployed, Predicate<String> counts) {
    Diagnostics faults = new Diagnostics();
    NodePools karpenter =
        new NodePools(Stream.concat(deployed.stream(), filed.stream()).toList(), faults);
    Map<String, Pool> groups = new TreeMap<>();
    Map<String, Pool> nodePools = new TreeMap<>();
    Map<String, Pool> deployedPools = new TreeMap<>();
    requireOneCluster(filed, faults);
    for (Node document : filed) {
      if (NodeGroups.isClusterConfig(document)) {
        new NodeGroups(document, faults).read(counts).forEach(pool -> add(pool, groups, faults));
        karpenter
            .builtInto(document, counts)
            .forEach(pool -> nodePools.putIfAbsent(pool.name(), pool));
      }
      karpenter
          .read(document, Kind.NODE_POOL, counts)
          .ifPresent(pool -> add(pool, nodePools, faults));
    }
    for (Node object : deployed) {
      karpenter
          .read(object, Kind.DEPLOYED_NODE_POOL, counts)
          .ifPresent(pool -> add(pool, deployedPools, faults));
    }
    faults.failOnErrors();
    nodePools.putAll(deployedPools);

    Map<String, Pool> pools = new TreeMap<>(groups);
    for (Pool pool : nodePools.values()) {
      String name = nameOfNodePool(pool.name(), groups.keySet());
      if (counts.test(name)) {
        add(pool.named(name), pools, faults);
      }
    }
    faults.failOnErrors();
    return List.copyOf(pools.values());
  }

  /** A cluster may well have a node group and a NodePool of one name. */
  public static String nameOfNodePool(String name, Collection<String> nodeGroups) {
    return nodeGroups.contains(name) ? "nodepool." + name : name;
  }

  /** A NodePool that was read without its node class, read again with those among these objects. */
  public static Pool withClassAmong(List<Node> objects, Pool pool) {
    Provenance from = pool.provenance();
    return from.gaps().contains(NodePool.WITHOUT_CLASS)
        ? new NodePools(objects, new Diagnostics())
            .read(from.definition(), from.kind(), name -> true)
            .orElse(pool)
        : pool;
  }

  private static void add(Pool pool, Map<String, Pool> pools, Diagnostics faults) {
    Pool other = pools.putIfAbsent(pool.name(), pool);
    if (other != null
        && !Objects.equals(
            other.provenance().definition().value(), pool.provenance().definition().value())) {
      faults.add(
          Diagnostic.of(
                  Code.POOL_CONFLICT,
                  pool.position(),
                  "pool " + pool.name() + " is defined twice, and differently",
                  "Rename one, or remove it.")
              .note("the other is here", other.position()));
    }
  }

  /** Another cluster's nodes would take pods that this one has no place for. */
  private static void requireOneCluster(List<Node> documents, Diagnostics faults) {
    List<Node> names =
        documents.stream()
            .filter(NodeGroups::isClusterConfig)
            .map(one -> one.get("metadata", "name"))
            .toList();
    for (Node name : names) {
      if (!name.text().equals(names.get(0).text())) {
        faults.add(
            Diagnostic.of(
                    Code.POOL_CONFLICT,
                    name.position(),
                    "the pools are of two clusters, and a region is one",
                    "Give each cluster a Region of its own.")
                .note("the other is here", names.get(0).position()));
      }
    }
  }
}
