package berth.diagnostic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what a run finds. Not for use from several threads at once. */
public final class Diagnostics {
  private static final int MOST_FAULTS = 10_000;

  private final List<Diagnostic> found = new ArrayList<>();

  /** By the index of the diagnostic. */
  private final Map<Integer, Scope> scopes = new HashMap<>();

  private int errors;

  public void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    errors += diagnostic.isError() ? 1 : 0;
  }

  /** For a fault that each value of a file may have. Too many of them end the reading. */
  public void addOrGiveUp(Diagnostic diagnostic) {
    if (isFlooded()) {
      throw new Failure(
          List.of(
              found.get(0),
              Diagnostic.of(
                  Code.LIMIT_EXCEEDED,
                  "the input has more than " + MOST_FAULTS + " faults",
                  "Correct the first; the others are likely of its sort.")));
    }
    add(diagnostic);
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

  /** Does some work, and notes the scope of what it reports here or fails with. */
  public void within(Supplier<Scope> scope, Runnable work) {
    int first = found.size();
    try {
      work.run();
    } catch (Failure failure) {
      addAll(failure.diagnostics());
    }
    if (first < found.size()) {
      Scope known = scope.get();
      for (int i = first; i < found.size(); i++) {
        scopes.putIfAbsent(i, known);
      }
    }
  }

  /** Each diagnostic as it was added, with its scope. */
  public void forEach(BiConsumer<Diagnostic, Optional<Scope>> action) {
    for (int i = 0; i < found.size(); i++) {
      action.accept(found.get(i), Optional.ofNullable(scopes.get(i)));
    }
  }

  public boolean isFlooded() {
    return errors >= MOST_FAULTS;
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

  /** Errors first. A fault that regions or workloads share is listed once, with all of them. */
  public List<Diagnostic> list() {
    if (found.isEmpty()) {
      return List.of();
    }
    Map<String, List<Diagnostic>> alike = new LinkedHashMap<>();
    Map<String, Map<String, Integer>> places = new HashMap<>();
    for (Diagnostic diagnostic : found) {
      // Regions have the same fault at lines of their own, but two lines in one are two faults.
      String identity = identity(diagnostic);
      Map<String, Integer> seen =
          places.computeIfAbsent(diagnostic.regions() + identity, k -> new HashMap<>());
      seen.putIfAbsent(String.valueOf(diagnostic.position()), seen.size());
      String key = seen.get(String.valueOf(diagnostic.position())) + identity;
      alike.computeIfAbsent(key, k -> new ArrayList<>()).add(diagnostic);
    }
    List<Diagnostic> merged = new ArrayList<>();
    for (List<Diagnostic> group : alike.values()) {
      merged.add(merge(group));
    }
    merged.sort(Comparator.comparing(one -> !one.isError()));
    return merged;
  }

  /** The diagnostics of a group differ only in their places, regions and workloads. */
  private static Diagnostic merge(List<Diagnostic> group) {
    Diagnostic first = group.get(0);
    Set<String> regions = new TreeSet<>();
    Set<String> workloads = new TreeSet<>();
    Places places = new Places();
    for (Diagnostic one : group) {
      regions.addAll(one.regions());
      workloads.addAll(one.workloads());
      places.add(one.position(), one.elsewhere());
    }
    List<Diagnostic.Note> notes = new ArrayList<>();
    for (int i = 0; i < first.notes().size(); i++) {
      Places ofNote = new Places();
      for (Diagnostic one : group) {
        ofNote.add(one.notes().get(i).position(), one.notes().get(i).elsewhere());
      }
      Diagnostic.Note note = first.notes().get(i);
      notes.add(new Diagnostic.Note(note.text(), note.position(), ofNote.besides(note.position())));
    }
    return new Diagnostic(
        first.code(),
        first.message(),
        first.position(),
        places.besides(first.position()),
        List.copyOf(notes),
        first.remedy(),
        List.copyOf(regions),
        List.copyOf(workloads));
  }

  /** Positions in the order of their finding, each once. */
  private static final class Places {
    private final Map<String, Position> byName = new LinkedHashMap<>();

    void add(@Nullable Position position, List<Position> more) {
      if (position != null) {
        byName.putIfAbsent(position.toString(), position);
      }
      for (Position other : more) {
        byName.putIfAbsent(other.toString(), other);
      }
    }

    List<Position> besides(@Nullable Position position) {
      byName.remove(String.valueOf(position));
      return List.copyOf(byName.values());
    }
  }

  private static String identity(Diagnostic diagnostic) {
    StringBuilder key = new StringBuilder(diagnostic.code().name()).append(diagnostic.message());
    // A remedy that names one workload would leave the others at fault.
    key.append(diagnostic.remedy()).append(diagnostic.regions().isEmpty());
    for (Diagnostic.Note note : diagnostic.notes()) {
      key.append('\n').append(note.text());
    }
    return key.toString();
  }
}
