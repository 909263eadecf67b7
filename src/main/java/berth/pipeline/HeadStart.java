package berth.pipeline;

import berth.compile.Compiler;
import berth.yaml.JsonWriter;
import berth.yaml.YamlWriter;
import java.util.List;
import java.util.Map;

/**
 * A thread that loads the classes of the later stages while the command line and the policies are
 * read. Most of a short run goes into loading classes.
 */
public final class HeadStart extends Thread {
  private HeadStart() {
    setDaemon(true);
  }

  public static void begin() {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      new HeadStart().start();
    }
  }

  @Override
  public void run() {
    Compiler.prepare();
    Object sample = Map.of("key", List.of("text", 1));
    YamlWriter.write(sample);
    JsonWriter.write(sample);
  }
}
