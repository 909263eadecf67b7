package berth.model.scheduling;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A preferred node affinity term. */
public record Preference(long weight, Term term) implements Setting {
  public static final String FIELD = "preferredDuringSchedulingIgnoredDuringExecution";

  public static Preference read(Node node) {
    return new Preference(
        Requirement.integer(node.get("weight").text()).orElse(0),
        Term.read(node.get("preference")));
  }

  public Map<String, Object> toValue() {
    return Nodes.map("weight", weight, "preference", term.toValue());
  }

  @Override
  public Field field() {
    return Field.PREFERRED_AFFINITY;
  }

  @Override
  public String toString() {
    return term + " (weight " + weight + ")";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Preference that
        && weight == that.weight
        && Objects.equals(term, that.term);
  }

  @Override
  public int hashCode() {
    return Objects.hash(weight, term);
  }
}
