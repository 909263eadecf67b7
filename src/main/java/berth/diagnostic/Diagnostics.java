package berth.diagnostic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Collects what a run finds. Not for use from several threads at once. */
public final class Diagnostics {
  private final List<Diagnostic> found = new ArrayList<>();
  private int errors;

  public void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    errors += diagnostic.isError() ? 1 : 0;
  }

  public void addAll(List<Diagnostic> diagnostics) {
    for (Diagnostic diagnostic : diagnostics) {
      add(diagnostic);
    }
  }

  /** Adds what was found while compiling one region. */
  public void addAll(List<Diagnostic> diagnostics, String region) {
    for (Diagnostic diagnostic : diagnostics) {
      add(diagnostic.inRegions(List.of(region)));
    }
  }

  public int errorCount() {
    return errors;
  }

  public boolean hasErrors() {
    return errors > 0;
  }

  /** Ends the run with everything found so far, if any of it is an error. */
  public void failOnErrors() {
    if (hasErrors()) {
      throw new Failure(list());
    }
  }

  /** Errors first. A fault that several regions share is listed once, with all of them. */
  public List<Diagnostic> list() {
    if (found.isEmpty()) {
      return List.of();
    }
    Map<String, Diagnostic> first = new LinkedHashMap<>();
    Map<String, Set<String>> regions = new LinkedHashMap<>();
    for (Diagnostic diagnostic : found) {
      String key = identity(diagnostic);
      first.putIfAbsent(key, diagnostic);
      regions.computeIfAbsent(key, k -> new TreeSet<>()).addAll(diagnostic.regions());
    }
    List<Diagnostic> merged = new ArrayList<>();
    first.forEach(
        (key, one) -> merged.add(one.inRegions(List.copyOf(regions.getOrDefault(key, Set.of())))));
    merged.sort(Comparator.comparing(one -> !one.isError()));
    return merged;
  }

  private static String identity(Diagnostic diagnostic) {
    StringBuilder key = new StringBuilder(diagnostic.code().name()).append(diagnostic.message());
    if (diagnostic.regions().isEmpty()) {
      key.append(diagnostic.position());
    }
    for (Diagnostic.Note note : diagnostic.notes()) {
      key.append(note.text());
    }
    return key.toString();
  }
}
