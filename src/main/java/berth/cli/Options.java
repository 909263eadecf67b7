package berth.cli;

import java.util.List;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Shorthand for declaring options. */
final class Options {
  static final String UPDATE_CHARTS = "--update-charts";
  static final String CLUSTER = "--cluster";

  private Options() {}

  static OptionSpec flag(String name, String description) {
    return OptionSpec.builder(name).type(boolean.class).description(description).build();
  }

  static OptionSpec.Builder value(String name, String label, String description) {
    return OptionSpec.builder(name).type(String.class).paramLabel(label).description(description);
  }

  /** An option that may be given several times. */
  static OptionSpec.Builder values(String name, String label, String description) {
    return value(name, label, description).type(List.class).auxiliaryTypes(String.class);
  }

  static PositionalParamSpec optionalParameter(int index, String label, String description) {
    return PositionalParamSpec.builder()
        .index(Integer.toString(index))
        .arity("0..1")
        .required(false)
        .type(String.class)
        .paramLabel(label)
        .description(description)
        .build();
  }

  static OptionSpec updateCharts() {
    return flag(UPDATE_CHARTS, "Resolve chart versions anew, whatever charts.lock pins.");
  }

  static OptionSpec cluster() {
    return value(
            CLUSTER,
            "NAME",
            "The cluster, or Terraform module, whose pools to take from a file with several.")
        .build();
  }
}
