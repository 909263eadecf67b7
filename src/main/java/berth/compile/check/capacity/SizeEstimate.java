package berth.compile.check.capacity;

import static berth.model.scheduling.Quantities.CPU;
import static berth.model.scheduling.Quantities.MEBIBYTE;
import static berth.model.scheduling.Quantities.MEMORY;
import static berth.model.scheduling.Quantities.PODS;

import berth.model.policy.KubeletSettings;
import berth.model.scheduling.InstanceType;
import berth.model.scheduling.Machine;
import berth.model.scheduling.Quantities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Estimates what a node of a machine type has for pods under EKS, GKE or AKS. The high end of the
 * memory follows from the reservations that the cloud publishes. The low end also allows for what
 * the kernel keeps, which no cloud publishes.
 */
final class SizeEstimate {
  /** The kubelet's default. */
  static final long USUAL_PODS = 110;

  private static final long EVICTION_MIB = 100;
  private static final List<String> GPUS = List.of("nvidia.com/gpu", "amd.com/gpu");
  private static final Map<Sort, Map<String, Span>> ESTIMATED = new ConcurrentHashMap<>();

  private record Sort(String type, KubeletSettings kubelet, boolean byKarpenter) {}

  private SizeEstimate() {}

  /** By resource; empty for a type that the table lacks. */
  static Map<String, Span> of(String type) {
    return of(type, KubeletSettings.DEFAULT, false);
  }

  /** Karpenter builds a node only if the pod fits its own, lower estimate too. */
  static Map<String, Span> of(String type, KubeletSettings kubelet, boolean byKarpenter) {
    return ESTIMATED.computeIfAbsent(
        new Sort(type, kubelet, byKarpenter),
        sort -> InstanceType.find(type).map(row -> of(row, sort)).orElse(Map.of()));
  }

  private static Map<String, Span> of(InstanceType row, Sort sort) {
    Map<String, Span> size =
        new HashMap<>(
            switch (row.cloud()) {
              case "aws" -> eks(row, sort);
              case "gcp" -> gke(row);
              default -> aks(row);
            });
    // An N1 takes attached GPUs, and the table's counts for Azure's N series have gaps.
    boolean mayHaveGpus = row.name().startsWith("n1-") || row.name().startsWith("standard_n");
    for (String gpu : GPUS) {
      if (gpu.startsWith(row.maker()) && !row.gpus().equals("?") && !row.gpus().equals("0")) {
        // Time-slicing and MIG offer one GPU as several, which Karpenter does not count on.
        long gpus = Long.parseLong(row.gpus());
        size.put(gpu, new Span(gpus, sort.byKarpenter() ? gpus : Span.UNBOUNDED));
      } else if (gpu.startsWith(row.maker()) && row.gpus().equals("?") && sort.byKarpenter()) {
        // On AWS these have a fraction of a GPU.
        size.put(gpu, new Span(0, 1));
      } else if ((row.gpus().equals("0") && !mayHaveGpus)
          || (sort.byKarpenter()
              && !gpu.startsWith(row.maker())
              && !row.maker().equals(Machine.UNKNOWN))) {
        size.put(gpu, Span.ZERO);
      }
    }
    return size;
  }

  private static Map<String, Span> eks(InstanceType row, Sort sort) {
    KubeletSettings kubelet = sort.kubelet();
    long addresses = Long.parseLong(row.pods());
    long cap = sort.byKarpenter() ? addresses : row.cores() < 30 ? USUAL_PODS : 250;
    long fewest = kubelet.maxPods().orElse(Math.min(addresses, cap));
    long most = kubelet.maxPods().orElse(Math.max(addresses, cap));
    // The reservation grows with the pods, and images differ in which number they take.
    double reservedLow = mib(kubelet.kubeReserved(), 255 + 11.0 * Math.min(addresses, fewest));
    double reservedHigh = mib(kubelet.kubeReserved(), 255 + 11.0 * Math.max(addresses, fewest));
    double free =
        row.mib()
            - mib(kubelet.systemReserved(), 0)
            - evictionMib(kubelet.evictionMemory(), row.mib());
    double kernel = 320 + 0.034 * row.mib();
    if (sort.byKarpenter()) {
      kernel =
          Math.max(kernel, Math.ceil(0.075 * row.mib()) + (row.arch().equals("arm64") ? 64 : 0));
    }
    long cpu =
        1000 * row.cores()
            - kubelet.kubeReserved().getOrDefault(CPU, 1000 * row.cores() - millicores(row.cores()))
            - kubelet.systemReserved().getOrDefault(CPU, 0L);
    return Map.of(
        CPU,
        Span.exactly(Math.max(0, cpu)),
        MEMORY,
        mebibytes(free - reservedHigh - kernel, free - reservedLow),
        PODS,
        new Span(fewest, most));
  }

  private static double mib(Map<String, Long> amounts, double otherwise) {
    Long bytes = amounts.get(MEMORY);
    return bytes == null ? otherwise : (double) bytes / MEBIBYTE;
  }

  /** The threshold is a quantity, or a percentage of the node's memory. */
  private static double evictionMib(String threshold, long mib) {
    boolean share = threshold.endsWith("%");
    return Quantities.parseText(share ? threshold.substring(0, threshold.length() - 1) : threshold)
        .map(amount -> amount.doubleValue() * (share ? mib / 100.0 : 1.0 / MEBIBYTE))
        .orElse((double) EVICTION_MIB);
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
