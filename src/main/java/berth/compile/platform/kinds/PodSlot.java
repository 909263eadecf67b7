package berth.compile.platform.kinds;

import berth.model.policy.PodFields;
import berth.model.policy.WorkloadKind.Template;
import berth.model.workload.Workload;
import berth.yaml.Pointer;
import java.util.Optional;

/**
 * One pod template of an object.
 *
 * @param parent the template that gives it the fields that it leaves out
 */
record PodSlot(
    Workload workload, Template template, Pointer at, Operator operator, Optional<PodSlot> parent) {
  Pointer podSpec() {
    return at.then(template.podSpec());
  }

  PodFields fields() {
    return operator.fields();
  }
}
