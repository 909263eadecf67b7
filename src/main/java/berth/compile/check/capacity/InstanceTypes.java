package berth.compile.check.capacity;

import static berth.model.scheduling.Quantities.CPU;
import static berth.model.scheduling.Quantities.MEBIBYTE;
import static berth.model.scheduling.Quantities.MEMORY;
import static berth.model.scheduling.Quantities.PODS;

import berth.model.scheduling.InstanceType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Estimates what a node of a machine type has for pods under EKS, GKE or AKS. The high end of the
 * memory follows from the reservations that the cloud publishes. The low end also allows for what
 * the kernel keeps, which no cloud publishes.
 */
final class InstanceTypes {
  /** The kubelet's default. */
  static final long USUAL_PODS = 110;

  private static final long EVICTION_MIB = 100;
  private static final List<String> GPUS = List.of("nvidia.com/gpu", "amd.com/gpu");
  private static final Map<String, Map<String, Span>> ESTIMATED = new ConcurrentHashMap<>();

  private InstanceTypes() {}

  /** By resource; empty for a type that the table lacks. */
  static Map<String, Span> estimate(String type) {
    return ESTIMATED.computeIfAbsent(
        type.toLowerCase(Locale.ROOT),
        name -> InstanceType.find(name).map(InstanceTypes::of).orElse(Map.of()));
  }

  private static Map<String, Span> of(InstanceType row) {
    Map<String, Span> size =
        new HashMap<>(
            switch (row.cloud()) {
              case "aws" -> eks(row);
              case "gcp" -> gke(row);
              default -> aks(row);
            });
    // An N1 takes attached GPUs, and the table's counts for Azure's N series have gaps.
    boolean mayHaveGpus = row.name().startsWith("n1-") || row.name().startsWith("standard_n");
    for (String gpu : GPUS) {
      if (gpu.startsWith(row.maker()) && !row.gpus().equals("?") && !row.gpus().equals("0")) {
        // Time-slicing and MIG offer one GPU as several.
        size.put(gpu, new Span(Long.parseLong(row.gpus()), Span.UNBOUNDED));
      } else if (row.gpus().equals("0") && !mayHaveGpus) {
        size.put(gpu, Span.ZERO);
      }
    }
    return size;
  }

  private static Map<String, Span> eks(InstanceType row) {
    long addresses = Long.parseLong(row.pods());
    long cap = row.cores() < 30 ? USUAL_PODS : 250;
    long fewest = Math.min(addresses, cap);
    double free = row.mib() - 255.0 - EVICTION_MIB;
    double kernel = 320 + 0.034 * row.mib();
    return Map.of(
        CPU, Span.exactly(millicores(row.cores())),
        MEMORY, mebibytes(free - 11 * addresses - kernel, free - 11 * fewest),
        PODS, new Span(fewest, Math.max(addresses, cap)));
  }

  private static Map<String, Span> gke(InstanceType row) {
    long mib = row.mib();
    double published = mib - (mib < 1024 ? 255 : tiers(mib)) - EVICTION_MIB;
    double kernel = 100 + 0.018 * mib;
    long cpu = millicores(row.cores());
    boolean sharesCores = List.of("e2-micro", "e2-small", "e2-medium").contains(row.name());
    return Map.of(
        CPU, new Span(sharesCores ? 940 : cpu, cpu),
        MEMORY, mebibytes(published - kernel, published),
        PODS, Span.exactly(USUAL_PODS));
  }

  /** The reservation depends on the cluster's version, and on its network's 30 to 250 pods. */
  private static Map<String, Span> aks(InstanceType row) {
    long cores = row.cores();
    long mib = row.mib();
    double most = Math.max(tiers(mib) + 750, Math.min(20 * 250 + 50, mib / 4.0) + EVICTION_MIB);
    double least = Math.min(20 * 30 + 50, mib / 4.0) + EVICTION_MIB;
    double kernel = 100 + 0.025 * mib;
    long reservedCpu = cores == 1 ? 60 : cores < 4 ? 100 : 100 + 10 * cores;
    return Map.of(
        CPU, Span.exactly(1000 * cores - reservedCpu),
        // The table rounds Azure's memory down to whole GiB.
        MEMORY, mebibytes(mib - most - kernel, mib + 1023 - least),
        PODS, new Span(30, 250));
  }

  /** EKS and GKE reserve 6% of one core, 1% of the next, 0.5% of two more and 0.25% of the rest. */
  private static long millicores(long cores) {
    long reserved = 60 + 10 * part(cores, 1, 2) + 5 * part(cores, 2, 4);
    return 1000 * cores - reserved - 5 * part(cores, 4, cores) / 2;
  }

  private static double tiers(long mib) {
    return 0.25 * part(mib, 0, 4096)
        + 0.2 * part(mib, 4096, 8192)
        + 0.1 * part(mib, 8192, 16384)
        + 0.06 * part(mib, 16384, 131072)
        + 0.02 * part(mib, 131072, mib);
  }

  /** How much of an amount lies between two marks. */
  private static long part(long amount, long from, long to) {
    return Math.max(0, Math.min(amount, to) - from);
  }

  private static Span mebibytes(double low, double high) {
    return new Span(
        Math.max(0, Math.round(low)) * MEBIBYTE, Math.max(0, Math.round(high)) * MEBIBYTE);
  }
}
