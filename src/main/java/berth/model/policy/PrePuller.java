package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Choice;
import berth.yaml.shape.Shape.ListOf;
import berth.yaml.shape.Shape.ScalarOr;
import berth.yaml.shape.Shape.Whole;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One document's {@code prePuller} block.
 *
 * @param shared whether a Policy holds it, so that it may find nothing to act on in a region
 */
public record PrePuller(
    List<SourcedSetting> extraTolerations,
    Optional<Match> match,
    List<Allowance> alsoTolerated,
    Optional<Gate> gate,
    boolean shared,
    Position position) {

  private static final Choice CONTROLLER = Choice.of("nidhogg");

  private static final Shape GATE =
      new ScalarOr(
          CONTROLLER,
          new Fields()
              .optional("controller", CONTROLLER, "What removes the taint: nidhogg.")
              .optional(
                  "taintNamePrefix",
                  KubernetesShapes.DNS_NAME,
                  "The default is what nidhogg's base says, or else nidhogg.uswitch.com.")
              .optional(
                  "taintEffect",
                  Choice.of(Taint.NO_SCHEDULE, Taint.NO_EXECUTE),
                  "Only NoSchedule is accepted. It replaces what nidhogg's base says.")
              .optional(
                  "taintRemovalDelayInSeconds",
                  new Whole(0, Integer.MAX_VALUE),
                  "How long nidhogg waits once the puller is ready.")
              .optional(
                  "keepDaemonSets",
                  CommonShapes.FLAG,
                  "Keep the other DaemonSets in nidhogg's base, awaited on the gated pools only."));

  static final Shape SHAPE =
      new Fields()
          .optional(
              "extraTolerations",
              KubernetesShapes.TOLERATIONS,
              "Given to the pullers. Nothing else in the region may tolerate these taints.")
          .neverBlank("match", Match.SHAPE, "Other pullers, outside JupyterHub.")
          .optional(
              "alsoTolerated",
              new ListOf(
                  Match.SHAPE
                      .neverBlank("keys", CommonShapes.GLOBS, "Only these taint keys, as globs.")
                      .agreeing(PrePuller::checkAllowance),
                  true),
              "Node agents that may tolerate the exclusive taints.")
          .optional("gate", GATE, "Derive the exclusive taint, and configure nidhogg for it.")
          .agreeing(PrePuller::check);

  /** Workloads that may tolerate the exclusive taints, or those with some keys. */
  public record Allowance(Match match, List<Glob> keys) {
    public boolean covers(Match.Subject subject, String key) {
      return match.picks(subject) && (keys.isEmpty() || Glob.anyMatches(keys, List.of(key)));
    }
  }

  /** A request for a nidhogg gate. The prefix and the effect are empty where it does not say. */
  public record Gate(
      String prefix,
      String effect,
      OptionalLong removalDelay,
      boolean keepDaemonSets,
      String origin,
      boolean shared,
      Position position) {}

  static PrePuller read(Node node, Position position, String document, boolean shared) {
    List<Allowance> allowances = new ArrayList<>();
    for (Node entry : node.get("alsoTolerated").items()) {
      allowances.add(new Allowance(Match.read(entry), Glob.readAll(entry.get("keys"))));
    }
    Node gate = node.get("gate");
    return new PrePuller(
        SourcedSetting.tolerations(node.get("extraTolerations"), "prePuller of " + document),
        Match.readIfPresent(node.get("match")),
        allowances,
        gate.isNull()
            ? Optional.empty()
            : Optional.of(
                new Gate(
                    gate.get("taintNamePrefix").text(),
                    gate.get("taintEffect").text(),
                    Requirement.integer(gate.get("taintRemovalDelayInSeconds").text()),
                    gate.get("keepDaemonSets").isTrue(),
                    "prePuller.gate of " + document,
                    shared,
                    node.positionOf("gate"))),
        shared,
        position);
  }

  /** Whether the block gives the pullers anything. */
  public boolean needsPullers() {
    return !extraTolerations.isEmpty() || gate.isPresent();
  }

  private static void check(Node node, Place place) {
    for (Node toleration : node.get("extraTolerations").items()) {
      if (toleration.get("key").text().isEmpty()) {
        place.report(
            Code.MISSING_FIELD,
            toleration,
            "an exclusive toleration needs a `key`, or nothing else could tolerate any taint",
            "Name the gate's taint. To let the pullers tolerate everything, use a rule with"
                + " `match: {roles: [prePuller]}`.");
      }
    }
  }

  private static void checkAllowance(Node node, Place place) {
    if (node.fields().size() == (node.get("keys").isPresent() ? 1 : 0)) {
      place.invalid(
          node,
          "this entry would let every workload past the gate",
          "Name the node agent with `apps`, `kinds` or `names`.");
    }
  }
}
