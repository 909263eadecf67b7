package berth.cli;

import berth.model.policy.PolicyShapes;
import berth.pipeline.Project;
import berth.yaml.JsonWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.ParseResult;

final class SchemaCommand implements Command {
  @Override
  public String name() {
    return "schema";
  }

  @Override
  public String summary() {
    return "Print the policies' JSON Schema, for editors.";
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    Map<String, Object> schema = PolicyShapes.jsonSchema();
    return new Outcome(new Printout(JsonWriter.write(schema), "schema", schema), List.of());
  }
}
