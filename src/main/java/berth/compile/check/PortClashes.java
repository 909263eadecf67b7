package berth.compile.check;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.HostPort;
import berth.model.scheduling.Nodeset;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Checks that no DaemonSet holds a host port that another pod needs on the same node. */
final class PortClashes {
  private record Holder(Judged judged, List<HostPort> ports) {}

  private PortClashes() {}

  static void check(List<Judged> workloads, JudgedRegion region, Findings findings) {
    List<Holder> holders = new ArrayList<>();
    for (Judged judged : workloads) {
      List<HostPort> ports = HostPort.of(judged.pod());
      if (!ports.isEmpty()) {
        holders.add(new Holder(judged, ports));
      }
    }
    for (int i = 0; i < holders.size(); i++) {
      Holder holder = holders.get(i);
      List<Holder> rivals = new ArrayList<>();
      for (int j = 0; j < holders.size(); j++) {
        if (j != i
            && holders.get(j).judged().pod().daemon()
            && HostPort.clash(holder.ports(), holders.get(j).ports()).isPresent()) {
          rivals.add(holders.get(j));
        }
      }
      if (!rivals.isEmpty()) {
        check(holder, rivals, region, findings);
      }
      if (holder.judged().pod().daemon()) {
        checkSurge(holder, region, findings);
      }
    }
  }

  /** A DaemonSet needs every one of its nodes. Any other pod needs one that is free. */
  private static void check(
      Holder holder, List<Holder> rivals, JudgedRegion region, Findings findings) {
    Judged judged = holder.judged();
    boolean daemon = judged.pod().daemon();
    Set<String> keys = judged.labelKeys();
    rivals.forEach(rival -> keys.addAll(rival.judged().labelKeys()));
    Map<Holder, Set<String>> met = new LinkedHashMap<>();
    for (int i = 0; i < region.pools().size(); i++) {
      for (Nodeset nodes : judged.reachable(region.pools(), i, keys)) {
        boolean taken = false;
        for (Holder rival : rivals) {
          if (rival.judged().judge(nodes).isSure() && (!daemon || judged.judge(nodes).isSure())) {
            met.computeIfAbsent(rival, key -> new TreeSet<>()).add(region.pools().get(i).name());
            taken = true;
          }
        }
        if (!taken && !daemon) {
          return;
        }
      }
    }
    if (met.isEmpty()) {
      return;
    }
    HostPort first =
        HostPort.clash(holder.ports(), met.keySet().iterator().next().ports()).orElseThrow();
    Diagnostic error =
        judged.finding(
            Code.PORT_CLASH,
            first.position(),
            "a DaemonSet needs its host port "
                + first
                + (daemon ? " on the same nodes" : " on every node that takes it")
                + ", so one of the pods would stay Pending",
            "Change one of the ports, or send the two to different pools.");
    for (Map.Entry<Holder, Set<String>> rival : met.entrySet()) {
      error =
          error.note(
              rival.getKey().judged().placed()
                  + " takes "
                  + HostPort.clash(rival.getKey().ports(), holder.ports()).orElseThrow()
                  + " on "
                  + String.join(", ", rival.getValue()));
    }
    findings.disprove(judged, RoomyPools.noted(error, judged, region));
  }

  private static void checkSurge(Holder holder, JudgedRegion region, Findings findings) {
    Judged judged = holder.judged();
    Manifest source = region.sources().get(judged.placed().workload());
    if (source == null || !source.is("apps", "DaemonSet")) {
      return;
    }
    Node strategy = source.node().get("spec", "updateStrategy");
    Node surge = strategy.get("rollingUpdate", "maxSurge");
    if (surge.isPresent()
        && !strategy.get("type").text().equals("OnDelete")
        && surge.text().matches("[1-9][0-9]*%?")) {
      findings.report(
          judged,
          judged.finding(
              Code.ROLLOUT_STALLS,
              surge.position(),
              "a rollout would never finish: each new pod waits for the host port "
                  + holder.ports().get(0)
                  + " of the old one",
              "Give it `updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}`."));
    }
  }
}
