package berth.diagnostic;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fault or a warning: what is wrong, where, and what to do.
 *
 * @param message one sentence that does not name the region, so that regions can share it
 * @param position in a policy where there is one, because that is where pull requests show it
 * @param exit how it ends a run; that of its code, unless a command has raised it
 * @param elsewhere the other places that have the same fault
 */
public record Diagnostic(
    Code code,
    String message,
    @Nullable Position position,
    List<Position> elsewhere,
    List<Note> notes,
    String remedy,
    List<String> regions,
    List<String> workloads,
    Exit exit) {

  public Diagnostic(
      Code code,
      String message,
      @Nullable Position position,
      List<Position> elsewhere,
      List<Note> notes,
      String remedy,
      List<String> regions,
      List<String> workloads) {
    this(code, message, position, elsewhere, notes, remedy, regions, workloads, code.exit());
  }

  /** A warning as an error. Do this last: a copy with other details is a warning again. */
  public Diagnostic raised() {
    return new Diagnostic(
        code, message, position, elsewhere, notes, remedy, regions, workloads, Exit.REFUSED);
  }

  /** A detail, or another place that takes part in the fault. */
  public record Note(String text, @Nullable Position position, List<Position> elsewhere) {}

  public static Diagnostic of(
      Code code, @Nullable Position position, String message, String remedy) {
    return new Diagnostic(
        code, message, position, List.of(), List.of(), remedy, List.of(), List.of());
  }

  /** For a fault that has no place in a file. */
  public static Diagnostic of(Code code, String message, String remedy) {
    return of(code, null, message, remedy);
  }

  public Diagnostic note(String text) {
    return note(text, null);
  }

  public Diagnostic note(String text, @Nullable Position at) {
    List<Note> more = new ArrayList<>(notes);
    more.add(new Note(text, at, List.of()));
    return new Diagnostic(
        code, message, position, elsewhere, List.copyOf(more), remedy, regions, workloads);
  }

  /** At this place instead, if its own is in no file. */
  public Diagnostic orAt(Position place) {
    return position != null && position.source().isFile()
        ? this
        : new Diagnostic(code, message, place, elsewhere, notes, remedy, regions, workloads);
  }

  public Diagnostic inRegions(List<String> names) {
    return new Diagnostic(code, message, position, elsewhere, notes, remedy, names, workloads);
  }

  /** Names a workload apart from the message, so that one fault in many is reported once. */
  public Diagnostic concerning(String workload) {
    return new Diagnostic(
        code, message, position, elsewhere, notes, remedy, regions, List.of(workload));
  }

  /** The message, after the workloads that it is about. */
  public String headline() {
    return workloads.isEmpty() ? message : Words.some(workloads, 3) + ": " + message;
  }

  public boolean isError() {
    return exit != Exit.DONE;
  }
}
