package berth.model.policy;

import static berth.model.policy.CommonShapes.FLAG;
import static berth.model.policy.CommonShapes.PATH;

import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.ListOf;
import berth.yaml.shape.Shape.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where the objects of some kinds keep their pods' settings. */
public record WorkloadKind(
    String group, List<String> kinds, List<Template> pods, Position position) {
  private static final String NONE = "none";

  static final Shape SHAPE =
      new Fields()
          .required(
              "group",
              Text.of("an API group", "[a-z0-9.-]*", 253, "Give `apiVersion` up to its slash."),
              "The API group; `\"\"` for the core one.")
          .required(
              "kinds",
              new ListOf(Text.of("a kind", "[A-Za-z][A-Za-z0-9]*", 63, "Give `kind`."), false),
              "The kinds, which have the same layout.")
          .required(
              "pods",
              new ListOf(
                  new Fields()
                      .optional(
                          "at", PATH, "What must exist for the pod to exist. `*` is each item.")
                      .optional("onlyWith", PATH, "What else must exist, from `at`.")
                      .optional("podSpec", PATH, "The pod's spec, from `at`. Created if absent.")
                      .optional("name", KubernetesShapes.PLAIN_NAME, "Tells several pods apart.")
                      .optional("nameFrom", PATH, "Where an item has its name, from `at`.")
                      .optional("labels", PATH, "The pod's labels, from `at`.")
                      .optional("tolerations", PATH, "From `podSpec`, or `none`.")
                      .optional("nodeSelector", PATH, "From `podSpec`, or `none`.")
                      .optional("nodeAffinity", PATH, "From `podSpec`, or `none`.")
                      .optional("patchedBy", PATH, "Text that is patched over the pod, from `at`.")
                      .optional("daemonSet", FLAG, "Whether a DaemonSet runs the pod.")
                      .optional(
                          "needsContainers", FLAG, "Whether a created spec needs `containers: []`.")
                      .optional(
                          "inherits",
                          FLAG,
                          "Whether fields it leaves out come from the entry above."),
                  true),
              "One entry for each pod template. `[]` says that the kind runs no pods.");

  /**
   * One pod template, or one for each item of a list.
   *
   * @param fields from the pod's spec
   */
  public record Template(
      Pointer at,
      Pointer onlyWith,
      Pointer podSpec,
      String name,
      Optional<Pointer> nameFrom,
      Optional<Pointer> labels,
      PodFields fields,
      Optional<Pointer> patchedBy,
      boolean daemon,
      boolean needsContainers,
      boolean inherits) {}

  public static WorkloadKind read(Node spec) {
    List<Template> pods = new ArrayList<>();
    for (Node pod : spec.get("pods").items()) {
      pods.add(
          new Template(
              Pointer.parse(pod.get("at").text()),
              Pointer.parse(pod.get("onlyWith").text()),
              Pointer.parse(pod.get("podSpec").text()),
              pod.get("name").text(),
              field(pod.get("nameFrom"), Optional.empty()),
              field(pod.get("labels"), Optional.empty()),
              new PodFields(
                  field(pod.get("tolerations"), PodFields.STANDARD.tolerations()),
                  field(pod.get("nodeSelector"), PodFields.STANDARD.nodeSelector()),
                  field(pod.get("nodeAffinity"), PodFields.STANDARD.nodeAffinity())),
              field(pod.get("patchedBy"), Optional.empty()),
              pod.get("daemonSet").isTrue(),
              pod.get("needsContainers").isTrue(),
              pod.get("inherits").isTrue()));
    }
    return new WorkloadKind(
        spec.get("group").text(), spec.get("kinds").texts(), pods, spec.positionOf("kinds"));
  }

  private static Optional<Pointer> field(Node path, Optional<Pointer> byDefault) {
    if (path.isNull()) {
      return byDefault;
    }
    return path.text().equals(NONE) ? Optional.empty() : Optional.of(Pointer.parse(path.text()));
  }
}
