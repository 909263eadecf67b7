package berth.cli;

import berth.compile.platform.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Runs the commands on a throwaway project, so that the launcher can archive the classes that they
 * load.
 */
public final class Warmup {
  private static final List<String> RUNS =
      List.of(
          "compile --region one",
          "compile --format json",
          "check --region one",
          "explain",
          "explain one hub hub",
          "check --region none",
          "--help");

  private Warmup() {}

  public static void main(String[] arguments) throws IOException {
    Path project = Files.createTempDirectory("berth-warmup-");
    try {
      write(
          project.resolve("policies/policies.yaml"),
          Resources.text(Warmup.class, "warmup/policies.yaml"));
      write(
          project.resolve("plain/manifests.yaml"),
          Resources.text(Warmup.class, "warmup/manifests.yaml"));
      write(project.resolve("plain/kustomization.yaml"), "resources: [manifests.yaml]\n");
      write(
          project.resolve("built/kustomization.yaml"), "resources: [../plain]\nnamespace: built\n");
      for (String run : RUNS) {
        Main.run(project, run.split(" ", -1));
      }
      PublishWarmup.in(project);
      Main.run(project, new String[] {"diff", "--from=HEAD", "--region=one"});
    } finally {
      FileUtils.deleteQuietly(project.toFile());
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
