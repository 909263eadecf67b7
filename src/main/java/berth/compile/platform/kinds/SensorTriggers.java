package berth.compile.platform.kinds;

import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.WorkloadKind.Template;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Set;

/** A Sensor of Argo Events, whose triggers may create objects that run pods. */
final class SensorTriggers extends Operator {
  SensorTriggers(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
  }

  @Override
  void check(Placed placed, Delivery delivery) {
    for (Node trigger : manifest.node().get("spec", "triggers").items()) {
      for (String sort : List.of("k8s", "argoWorkflow")) {
        Node action = trigger.get("template", sort);
        if (action.isPresent() && startsUnseenPods(action)) {
          delivery.reportUnseen(
              placed,
              Diagnostic.of(
                  Code.UNSEEN_PLACEMENT,
                  action.position(),
                  "a trigger starts pods that are neither placed nor checked",
                  "Have it submit a Workflow with only a `workflowTemplateRef`, and keep that"
                      + " template in the same base."));
        }
      }
    }
  }

  private boolean startsUnseenPods(Node action) {
    if (!Set.of("", "create", "submit").contains(action.get("operation").text())) {
      return false;
    }
    Node resource = action.get("source", "resource");
    Manifest made = Manifest.unmoved(resource, List.of());
    if (!Workflows.is(made)) {
      return resource.isNull() || PodSigns.holdsContainers(resource) || PodSigns.runsPods(made);
    }
    Node spec = resource.at(Workflows.specOf(made));
    return spec.get("workflowTemplateRef").isNull()
        || Workflows.runsUnseenTemplates(made, survey.objects())
        || Inheritance.KEYS.stream().anyMatch(key -> spec.get(key).isPresent())
        || spec.get("podSpecPatch").isPresent();
  }
}
