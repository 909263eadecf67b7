package berth.compile.platform.kinds;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Node pools without a pod template, which run from their Kafka's. A template made for one would
 * replace the Kafka's whole, so a pool gets only what its Kafka's brokers get, and is judged with
 * them.
 */
record KafkaPools(Carrier kafka, List<Workload> pools) implements Carrier {
  static final String GROUP = "kafka.strimzi.io";

  /** Adds to a Kafka's carrier the pools that follow it. */
  static Carrier around(Carrier carrier, Manifest manifest, Survey survey) {
    if (follows(manifest)
        && survey.objects().all().stream().noneMatch(other -> owns(other, manifest))) {
      return new UnseenPods(
          UnseenPods.workload(manifest, survey, List.of()),
          "it runs from the pod template of a Kafka that is not in its base",
          "Keep the two in one base, or give the pool a `template.pod`.");
    }
    if (!manifest.is(GROUP, "Kafka") || carrier.workloads().isEmpty()) {
      return carrier;
    }
    List<Workload> pools = new ArrayList<>();
    for (Manifest pool : survey.objects().all()) {
      if (follows(pool) && owns(manifest, pool)) {
        pools.add(
            new Workload(
                    new WorkloadId(pool.kind(), survey.namespaceOf(pool), pool.name(), ""),
                    pool.labelsWith(
                        manifest
                            .node()
                            .get("spec", "kafka", "template", "pod", "metadata", "labels")),
                    PlatformRole.NONE,
                    Profile.NONE,
                    Optional.empty(),
                    List.of(),
                    pool.node().position())
                .dormant());
      }
    }
    return new KafkaPools(carrier, pools);
  }

  private static boolean follows(Manifest pool) {
    return pool.is(GROUP, "KafkaNodePool") && pool.node().get("spec", "template", "pod").isNull();
  }

  static boolean owns(Manifest kafka, Manifest pool) {
    return kafka.is(GROUP, "Kafka")
        && kafka.namespace().equals(pool.namespace())
        && kafka.name().equals(pool.node().get("metadata", "labels", "strimzi.io/cluster").text());
  }

  @Override
  public List<Workload> workloads() {
    return Stream.concat(kafka.workloads().stream(), pools.stream()).toList();
  }

  @Override
  public List<Site> sites() {
    return kafka.sites();
  }

  @Override
  public void write(Delivery delivery) {
    kafka.write(delivery);
    Placed brokers = delivery.placed(kafka.workloads().get(0));
    for (Placed pool : delivery.placed(pools)) {
      for (SourcedSetting change : pool.changes()) {
        if (!brokers.wanted().contains(change.setting())) {
          delivery.refuse(
              pool,
              change,
              "the pool runs from the pod template of " + brokers.workload().id(),
              "Match the Kafka too, or give the pool a `template.pod` in the base.");
        }
      }
    }
  }
}
