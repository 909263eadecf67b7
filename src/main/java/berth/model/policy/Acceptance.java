package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.model.policy.Match.Subject;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One entry of {@code spec.accept}: findings that a team has decided to live with. */
public final class Acceptance {
  /** The errors that say no more than that berth cannot see or place a workload. */
  private static final List<Code> ERRORS =
      List.of(Code.CANNOT_PLACE, Code.HIDDEN_VALUES, Code.UNKNOWN_KIND, Code.UNSUPPORTED_VERSION);

  private static final List<Code> SAFEGUARDS =
      List.of(Code.NOT_EXCLUSIVE, Code.PLAINTEXT_SECRET, Code.PRIVATE_FILE, Code.INEXACT_PATCH);

  private static final List<Code> OF_A_DOCUMENT = List.of(Code.UNUSED_POLICY, Code.UNMATCHED_NAME);

  static final Shape SHAPE =
      new Fields()
          .required("code", new AcceptableCode(), "A diagnostic's code, such as unseen-placement.")
          .neverBlank(
              "match", Match.SHAPE, "The workloads concerned. Without it, the whole region.")
          .required("reason", CommonShapes.LINE, "Why the finding may stay.")
          .agreeing(Acceptance::check);

  private final Node node;
  private final Node document;
  private final Code code;
  private final Optional<Match> match;

  Acceptance(Node node, Node document) {
    this.node = node;
    this.document = document;
    this.code = codeNamed(node.get("code")).orElseThrow();
    this.match = Match.readIfPresent(node.get("match"));
  }

  /** Offers editors the codes that can be accepted, and tells why another cannot. */
  private static final class AcceptableCode implements Shape {
    @Override
    public void check(Node value, Place place) {
      Optional<Code> code = codeNamed(value);
      if (code.isEmpty()) {
        choice().check(value, place);
      } else if (!isAcceptable(code.get())) {
        place.invalid(
            value,
            "`" + value.text() + "` cannot be accepted: " + whyNot(code.get()),
            "Remove this entry, and follow the finding's own remedy.");
      }
    }

    @Override
    public Map<String, Object> schema() {
      return choice().schema();
    }

    private static Shape choice() {
      return new Shape.Choice(
          Stream.of(Code.values()).filter(Acceptance::isAcceptable).map(Code::id).toList());
    }
  }

  private static Optional<Code> codeNamed(Node id) {
    return Stream.of(Code.values()).filter(code -> code.id().equals(id.text())).findFirst();
  }

  private static boolean isAcceptable(Code code) {
    return code.isError() ? ERRORS.contains(code) : code != Code.UNUSED_ACCEPT && !isOfOneRun(code);
  }

  private static boolean isOfOneRun(Code code) {
    return code == Code.OVERLAY_REMOVED
        || code.topic() == Code.Topic.GIT
        || code.topic() == Code.Topic.INIT;
  }

  private static String whyNot(Code code) {
    if (SAFEGUARDS.contains(code)) {
      return "no entry covers the gate's exclusivity, a leak or an inexact patch";
    } else if (code.isError()) {
      return "the only errors that can are "
          + String.join(", ", ERRORS.stream().map(Code::id).toList());
    }
    return isOfOneRun(code) ? "it tells what one run did" : "it is about `accept` itself";
  }

  private static void check(Node node, Place place) {
    if (node.get("match").isPresent()
        && OF_A_DOCUMENT.contains(codeNamed(node.get("code")).orElseThrow())) {
      place.invalid(
          node.get("match"),
          "`" + node.get("code").text() + "` is about no workload, so no match could pick it",
          "Remove `match`, and keep the entry in the document that has the finding.");
    }
  }

  public Code code() {
    return code;
  }

  public Optional<Match> match() {
    return match;
  }

  public String reason() {
    return node.get("reason").text();
  }

  public Position position() {
    return node.position();
  }

  public boolean picks(Subject subject) {
    return match.isEmpty() || match.get().picks(subject);
  }

  /** Whether its findings are about a policy's text, and so belong to no region. */
  public boolean isAboutADocument() {
    return OF_A_DOCUMENT.contains(code);
  }

  public boolean sharesDocumentWith(Position place) {
    List<Position> places = new ArrayList<>();
    Nodes.walk(
        document,
        (path, part) -> {
          places.add(part.position());
          part.keys().forEach(key -> places.add(key.position()));
        });
    return places.contains(place);
  }
}
