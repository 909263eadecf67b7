package berth.install;

import berth.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The archive that {@code mvn package} made, unpacked. */
record Archive(Path home) {
  static final String VERSION = System.getProperty("berth.version");

  static Archive unpackIn(Path folder) throws IOException {
    Files.createDirectories(folder);
    Programs.command("tar", "-xzf", "target/berth-" + VERSION + ".tar.gz", "-C", folder).output();
    return new Archive(folder.resolve("berth-" + VERSION));
  }

  Path launcher() {
    return home.resolve("bin/berth");
  }

  /** A program that finds this berth on PATH. */
  Programs run(String program, Object... arguments) {
    return Programs.command(program, arguments)
        .env("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
  }
}
