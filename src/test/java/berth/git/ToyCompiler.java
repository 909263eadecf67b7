package berth.git;

import berth.compile.Plan;
import berth.overlay.Drift;
import berth.overlay.Overlays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A compiler whose output is plain to see. {@code policies/REGION.yaml} has lines of {@code APP
 * VALUE}, each of which gives an overlay that holds the value, over the base {@code bases/APP}.
 *
 * @param meanwhile runs after each compile, to act as another program would before the commit
 */
record ToyCompiler(Path root, Set<String> regions, Runnable meanwhile) implements Compiler {
  static String overlay(String value) {
    return Overlays.HEADER + "\n" + value + "\n";
  }

  @Override
  public String policies() {
    return "policies";
  }

  @Override
  public String out() {
    return "overlays";
  }

  @Override
  public boolean isPolicy(String path) {
    return path.endsWith(".yaml");
  }

  @Override
  public Compiled compile(Path copy, Consumer<String> fetch) {
    SortedMap<String, String> files = new TreeMap<>();
    List<String> policies = new ArrayList<>();
    List<Base> bases = new ArrayList<>();
    fetch.accept("policies");
    for (Map.Entry<String, String> policy : Sandbox.read(copy.resolve("policies")).entrySet()) {
      policies.add("policies/" + policy.getKey());
      String region = policy.getKey().replace(".yaml", "");
      for (String line : policy.getValue().lines().toList()) {
        String[] words = line.split(" ", 2);
        if (regions.isEmpty() || regions.contains(region)) {
          files.put(region + "/" + words[0] + "/kustomization.yaml", overlay(words[1]));
          fetch.accept("bases/" + words[0]);
          String folder = real(copy, "bases/" + words[0]);
          Map<String, String> base = Sandbox.read(copy.resolve(folder));
          List<String> paths =
              base.keySet().stream().map(name -> real(copy, folder + "/" + name)).toList();
          bases.add(
              new Base(
                  folder,
                  paths,
                  List.of(folder),
                  () -> base.containsValue("kind: Secret") ? Set.of("login") : Set.<String>of()));
        }
      }
    }
    meanwhile.run();
    return new Compiled(
        new Plan(List.of()), new Overlays(files, regions), policies, bases, List.of());
  }

  private static String real(Path root, String path) {
    try {
      return root.relativize(root.resolve(path).toFile().getCanonicalFile().toPath()).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void requireWritable(Overlays overlays) {}

  @Override
  public void write(Overlays overlays) {
    Path out = root.resolve(out());
    Drift drift = Drift.between(Sandbox.read(out), overlays);
    try {
      for (String path : drift.outdated()) {
        Files.createDirectories(out.resolve(path).getParent());
        Files.writeString(out.resolve(path), overlays.files().get(path));
      }
      for (String path : drift.leftOver()) {
        Files.delete(out.resolve(path));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Message describe(Map<String, String> before, Overlays after) {
    return new Message("Update overlays", before.size() + " to " + after.files().size() + " ```");
  }
}
