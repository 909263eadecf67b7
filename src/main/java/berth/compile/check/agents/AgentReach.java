package berth.compile.check.agents;

import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.resolve.RegionPool;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Obstacle;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.render.Manifest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What keeps a DaemonSet off a pool, and the rule that lets it on. */
record AgentReach(JudgedRegion region) {
  /** The pool's lasting taints that it does not tolerate, if its selectors surely pick the pool. */
  List<Taint> repellingTaints(Judged agent, int pool) {
    List<Taint> taints = taintsInTheWay(agent, pool);
    return taints.isEmpty() || verdict(agent, pool, List.of()).isDoubtful() ? List.of() : taints;
  }

  /** The same, if its selectors may pick the pool, as by a label that a feature scanner sets. */
  List<Taint> taintsInTheWay(Judged agent, int pool) {
    List<Taint> taints = untolerated(agent.verdicts().get(pool));
    return taints.isEmpty() || verdict(agent, pool, List.of()).mayRun() ? taints : List.of();
  }

  /** Those of these taints that would keep it off the pool's nodes. */
  List<Taint> untolerated(Judged agent, int pool, List<Taint> taints) {
    return untolerated(verdict(agent, pool, taints));
  }

  private static List<Taint> untolerated(Verdict verdict) {
    List<Taint> taints = new ArrayList<>();
    for (Obstacle obstacle : verdict.obstacles()) {
      if (obstacle instanceof Obstacle.Untolerated untolerated) {
        taints.add(untolerated.taint());
      }
    }
    return taints;
  }

  private Verdict verdict(Judged agent, int pool, List<Taint> taints) {
    RegionPool real = region.pools().get(pool);
    Nodeset nodes = real.open().tainted(taints);
    return agent.judge(nodes);
  }

  /** {@code purpose} keeps apart the names of the rules that two findings print for one agent. */
  String tolerationRule(Judged agent, String purpose, Collection<Taint> taints) {
    String app = agent.placed().app();
    String name = agent.placed().workload().id().name();
    boolean puller = agent.placed().platformRole().isPuller();
    List<String> tolerations = new ArrayList<>();
    for (Taint taint : taints) {
      String value =
          taint.value().isEmpty() ? "operator: Exists" : "value: \"" + taint.value() + "\"";
      tolerations.add(
          "{key: \"" + taint.key() + "\", " + value + ", effect: " + taint.effect() + "}");
    }
    Manifest source = region.sources().get(agent.placed().workload());
    List<Manifest> sharers =
        puller || source == null
            ? List.of()
            : region.objects().sharingTolerations(source).stream()
                .filter(region.sources()::containsValue)
                .toList();
    Set<String> kinds = new LinkedHashSet<>(List.of(agent.placed().workload().id().kind()));
    Set<String> names = new LinkedHashSet<>(List.of('"' + name + '"'));
    for (Manifest sharer : sharers) {
      kinds.add(sharer.kind());
      names.add('"' + sharer.name() + '"');
    }
    // A chart gives all its pullers the same tolerations.
    String match = puller ? "roles: [prePuller]" : "kinds: " + kinds + ", names: " + names;
    return "Add the rule `{name: %s, match: {apps: [\"%s\"], %s}, tolerations: [%s]}`.%s"
        .formatted(
            ruleName(app, name, purpose),
            app,
            match,
            String.join(", ", tolerations),
            sharers.isEmpty() ? "" : " The chart has one list of tolerations for all of these.");
  }

  private static String ruleName(String app, String agent, String purpose) {
    String name = (agent.startsWith(app) ? agent : app + "-" + agent) + "-on-" + purpose;
    String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    return plain.length() <= 63
        ? plain
        : plain.substring(0, 54) + "-" + Integer.toHexString(name.hashCode());
  }
}
