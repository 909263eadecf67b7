package berth.model.scheduling;

import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Terms of which a node must meet one. Without terms, every node will do. */
public record RequiredAffinity(List<Term> terms) implements Setting {
  public static final String FIELD = "requiredDuringSchedulingIgnoredDuringExecution";
  public static final String TERMS = "nodeSelectorTerms";
  public static final RequiredAffinity NONE = new RequiredAffinity(List.of());

  /** The most terms that {@link #and} should be asked to make. */
  public static final int MOST_TERMS = 1024;

  public static RequiredAffinity read(Node terms) {
    List<Term> read = new ArrayList<>();
    for (Node term : terms.items()) {
      read.add(Term.read(term));
    }
    return new RequiredAffinity(read);
  }

  public boolean isEmpty() {
    return terms.isEmpty();
  }

  /** Both must hold. Terms are alternatives, so appending would loosen; this multiplies. */
  public RequiredAffinity and(RequiredAffinity other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    Set<Term> product = new LinkedHashSet<>();
    boolean narrowed = false;
    for (Term mine : terms) {
      if (other.terms.stream().anyMatch(mine::implies)) {
        product.add(mine);
        continue;
      }
      narrowed = true;
      for (Term theirs : other.terms) {
        product.add(mine.and(theirs));
      }
    }
    return narrowed ? new RequiredAffinity(List.copyOf(product)) : this;
  }

  public List<Map<String, Object>> toValue() {
    return terms.stream().map(Term::toValue).toList();
  }

  @Override
  public Field field() {
    return Field.REQUIRED_AFFINITY;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" or ");
    for (Term term : terms) {
      boolean compound = terms.size() > 1 && term.labels().size() + term.fields().size() > 1;
      text.add(compound ? "(" + term + ")" : term.toString());
    }
    return text.toString();
  }
}
