package berth.compile.platform.kinds;

import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** How the templates of Argo Workflows call each other, within an object and across objects. */
final class Workflows {
  private static final Set<String> KINDS =
      Set.of("Workflow", "CronWorkflow", "WorkflowTemplate", "ClusterWorkflowTemplate");
  private static final String REFERENCE = "workflowTemplateRef";

  /** A manifest may hold variables, so it is searched and not parsed. */
  private static final Pattern POD_WORDS = Pattern.compile("containers|image|[Tt]emplate");

  private Workflows() {}

  static boolean is(Manifest manifest) {
    return manifest.group().equals("argoproj.io") && KINDS.contains(manifest.kind());
  }

  static Pointer specOf(Manifest workflow) {
    return workflow.kind().equals("CronWorkflow")
        ? Pointer.of("spec", "workflowSpec")
        : Pointer.of("spec");
  }

  /** The steps and tasks of a template. */
  static List<Node> tasksOf(Node template) {
    List<Node> tasks = new ArrayList<>(template.get("dag", "tasks").items());
    template.get("steps").items().forEach(group -> tasks.addAll(group.items()));
    return tasks;
  }

  /** Whether this part only passes its fields on, to pods that are judged as other workloads. */
  static boolean onlyPassesOn(Manifest workflow, Pointer at, Manifests objects) {
    Node spec = workflow.node().at(specOf(workflow));
    if (!at.equals(specOf(workflow)) && !at.equals(specOf(workflow).then("templateDefaults"))) {
      Node template = workflow.node().at(at);
      return template.get("suspend").isPresent()
          || (Lineage.calls(template) && !startsOtherPods(template));
    }
    List<Node> templates = spec.get("templates").items();
    return spec.get(REFERENCE).isPresent()
        ? templateOf(workflow, objects).isPresent()
        : !templates.isEmpty() && templates.stream().noneMatch(Workflows::startsOtherPods);
  }

  /** Another object's template takes its caller's fields, and Argo's agent the workflow's. */
  private static boolean startsOtherPods(Node template) {
    return template.get("http").isPresent()
        || template.get("plugin").isPresent()
        || tasksOf(template).stream().anyMatch(task -> task.get("templateRef").isPresent());
  }

  /** Whether a {@code resource} template makes an object that seems to run pods. */
  static boolean createsPods(Node template) {
    Node resource = template.get("resource");
    return Set.of("create", "apply", "replace").contains(resource.get("action").text())
        && (resource.get("manifestFrom").isPresent()
            || POD_WORDS.matcher(resource.get("manifest").text()).find());
  }

  /** Whether it runs the templates of an object that berth cannot join with it. */
  static boolean runsUnseenTemplates(Manifest workflow, Manifests objects) {
    return is(workflow)
        && workflow.node().at(specOf(workflow)).get(REFERENCE).isPresent()
        && templateOf(workflow, objects).isEmpty();
  }

  private static Optional<Manifest> templateOf(Manifest caller, Manifests objects) {
    return objects.all().stream().filter(other -> runs(caller, other)).findFirst();
  }

  /** The workflows of the base that run this template. */
  static List<Manifest> callersOf(Manifest template, Manifests objects) {
    return is(template) && template.kind().endsWith("Template")
        ? objects.all().stream().filter(other -> is(other) && runs(other, template)).toList()
        : List.of();
  }

  /**
   * A caller's own {@code templateDefaults} would be merged in too, which berth does not follow.
   */
  private static boolean runs(Manifest caller, Manifest template) {
    Node spec = caller.node().at(specOf(caller));
    boolean clusterWide = spec.get(REFERENCE, "clusterScope").isTrue();
    return template.is("argoproj.io", clusterWide ? "ClusterWorkflowTemplate" : "WorkflowTemplate")
        && spec.get(REFERENCE, "name").text().equals(template.name())
        && (clusterWide || Dormancy.mayShareNamespace(caller, template))
        && spec.get("templateDefaults").isNull();
  }
}
