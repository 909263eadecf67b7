package berth.testbed;

import java.util.HashMap;
import java.util.Map;

/** The cache folder of one run of the tests, so that they never use the developer's. */
public final class TestCache {
  private static final Scratch FOLDER = new Scratch("berth-test-cache");

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(FOLDER::close));
  }

  private TestCache() {}

  public static Map<String, String> variables() {
    return Map.of(
        "XDG_CACHE_HOME", FOLDER.root().toString(), "BERTH_CACHE", "", "BERTH_CACHE_MIB", "");
  }

  /** The test's own environment, with those variables. */
  public static Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables());
    return environment;
  }
}
