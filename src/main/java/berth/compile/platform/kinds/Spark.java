package berth.compile.platform.kinds;

import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.PodFields;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The driver or the executors of a Spark application. The operator's webhook lays their fields over
 * what Spark makes of their {@code template} and the application's settings.
 */
final class Spark extends Operator {
  private static final String SETTINGS = "spark.kubernetes.";
  private static final Pattern MEMORY = Pattern.compile("(\\d+)([MGT])B?");

  private final Node application;

  Spark(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
    this.application = manifest.node().at(at);
  }

  @Override
  PodFields fields() {
    PodFields usual = super.fields();
    // The webhook refuses a selector at both levels, and replaces a template's affinity whole.
    boolean inTemplate =
        own().get("affinity").isNull() && own().get("template", "spec", "affinity").isPresent();
    return new PodFields(
        usual.tolerations(),
        usual.nodeSelector().filter(any -> application.get("nodeSelector").isNull()),
        inTemplate
            ? Optional.of(podSpec().then("template", "spec", "affinity", "nodeAffinity"))
            : usual.nodeAffinity());
  }

  @Override
  List<SourcedSetting> added() {
    Node spec = own().get("template", "spec");
    List<SourcedSetting> added =
        SourcedSetting.tolerations(spec.get("tolerations"), "its template");
    added.addAll(SourcedSetting.selector(spec.get("nodeSelector"), "its template"));
    added.addAll(configured(SETTINGS + "node.selector."));
    added.addAll(SourcedSetting.selector(application.get("nodeSelector"), "the application"));
    added.addAll(configured(SETTINGS + template.name() + ".node.selector."));
    return unlessSelected(added);
  }

  private List<SourcedSetting> configured(String prefix) {
    return application.get("sparkConf").fields().entrySet().stream()
        .filter(setting -> setting.getKey().startsWith(prefix))
        .map(
            setting ->
                new SourcedSetting(
                    new Selection(
                        setting.getKey().substring(prefix.length()), setting.getValue().text()),
                    "`sparkConf`",
                    setting.getValue().position()))
        .toList();
  }

  /** Spark adds an overhead to the memory, so these requests are the least that it makes. */
  @Override
  Optional<Pod> pod() {
    Map<String, Object> requests = Nodes.map();
    Matcher memory = MEMORY.matcher(own().get("memory").text().toUpperCase(Locale.ROOT));
    if (memory.matches()) {
      requests.put("memory", memory.group(1) + memory.group(2) + "i");
    }
    String cores = own().get("coreRequest").textOr(own().get("cores").text());
    if (!cores.isEmpty()) {
      requests.put("cpu", cores);
    }
    Node gpu = own().get("gpu");
    Map<String, String> devices =
        gpu.isNull() ? Map.of() : Map.of(gpu.get("name").text(), gpu.get("quantity").text());
    requests.putAll(devices);
    return Optional.of(podWith(Nodes.map("requests", requests, "limits", devices)));
  }

  @Override
  void check(Placed placed, Delivery delivery) {
    for (String key : List.of("tolerations", "affinity")) {
      if (!Nodes.isEmpty(application.get(key))) {
        delivery
            .diagnostics()
            .add(
                Diagnostic.of(
                        Code.IGNORED_PLACEMENT,
                        application.positionOf(key),
                        "Spark's operator does not read `" + at.then(key).dotted() + "`",
                        "Move it into `driver` and `executor`.")
                    .concerning(placed.toString()));
      }
    }
    Node file = application.get("sparkConf", SETTINGS + template.name() + ".podTemplateFile");
    if (file.isPresent()) {
      delivery.reportUnseen(
          placed,
          Diagnostic.of(
              Code.UNSEEN_PLACEMENT,
              file.position(),
              "its `podTemplateFile` can hold placement that berth cannot read",
              "Move that template into its `template`."));
    }
  }
}
