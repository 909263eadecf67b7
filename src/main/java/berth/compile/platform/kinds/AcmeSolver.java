package berth.compile.platform.kinds;

import berth.compile.platform.Survey;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.List;

/** cert-manager's HTTP-01 solver, which selects Linux unless its template says otherwise. */
final class AcmeSolver extends Operator {
  AcmeSolver(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
  }

  @Override
  List<SourcedSetting> added() {
    return unlessSelected(
        List.of(
            new SourcedSetting(
                new Selection("kubernetes.io/os", "linux"), "cert-manager", own().position())));
  }
}
