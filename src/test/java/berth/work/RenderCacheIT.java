package berth.work;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.work.CachedProject.Slot;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache in front of the real Kustomize, Helm and Flux. */
class RenderCacheIT {
  private static final String TOP = "bases/top/kustomization.yaml";

  @TempDir Path folder;
  private CachedProject project;

  @BeforeEach
  void start() {
    project = new CachedProject(folder);
  }

  /** Each edit keeps the file's size and time. Some are undone, which brings old entries back. */
  @ParameterizedTest
  @ValueSource(strings = {"base", "chart", "entry"})
  void afterAnyEditItGivesWhatAnUncachedRunGives(String region) throws IOException {
    switch (region) {
      case "base" -> project.withBase();
      case "chart" -> project.withChart();
      default -> project.withEntry();
    }
    Random random = new Random(Long.getLong("berth.seed", 1));
    Collections.shuffle(project.slots, random);
    String before = project.explain();
    for (Slot slot : project.slots) {
      edit(slot, "-0", "-1");
      String after = project.explain();
      assertThat(after)
          .as(slot.toString())
          .contains(slot.word() + "-1")
          .isEqualTo(project.explainUncached());
      if (random.nextBoolean()) {
        edit(slot, "-1", "-0");
        assertThat(project.explain()).as(slot.toString()).isEqualTo(before);
        assertThat(project.renders()).isEmpty();
      } else {
        before = after;
      }
    }
  }

  private void edit(Slot slot, String from, String to) throws IOException {
    Path file = project.files.root().resolve(slot.file());
    var time = Files.getLastModifiedTime(file);
    project.files.edit(slot.file(), slot.word() + from, slot.word() + to);
    Files.setLastModifiedTime(file, time);
  }

  /** Random bytes now and then pass for a header, and then give nothing. */
  private static byte[] inflated(byte[] bytes, int start) {
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(bytes, start, bytes.length))) {
      return in.readAllBytes();
    } catch (IOException notCompressed) {
      return new byte[0];
    }
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> paths = Files.walk(project.cache)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  @Test
  void allRendersAreKeptWithoutSecretsAndMadeAnewIfDamaged() throws IOException {
    String said = project.withBase().withChart().withEntry().explain();
    List<String> renders = project.renders();
    assertThat(renders).contains("kustomize build", "helm template", "flux build");
    assertThat(project.explain()).isEqualTo(said);
    assertThat(project.renders()).isEmpty();

    List<String> spellings = new ArrayList<>(List.of(CachedProject.PASSWORD));
    for (int skipped = 0; skipped < 3; skipped++) {
      byte[] part = CachedProject.PASSWORD.substring(skipped, skipped + 12).getBytes(UTF_8);
      spellings.add(Base64.getEncoder().encodeToString(part));
    }
    assertThat(entries()).isNotEmpty();
    for (Path entry : entries()) {
      byte[] bytes = Files.readAllBytes(entry);
      assertThat(new String(bytes, ISO_8859_1)).doesNotContain(spellings);
      for (int header : List.of(0, 12)) {
        assertThat(inflated(bytes, header)).isEmpty();
      }
      Files.write(entry, Arrays.copyOf(bytes, bytes.length / 2));
    }
    assertThat(project.explain()).isEqualTo(said);
    assertThat(project.renders()).containsExactlyInAnyOrderElementsOf(renders);
  }

  @Test
  void anotherProgramVersionOrSettingRendersAnew() throws IOException {
    Path version = Files.writeString(folder.resolve("version"), "v5.0.0");
    String shim = "[ $1 != version ] || exec cat '" + version + "'";
    project.withBase().wrap("kustomize", shim);
    project.explain();
    Files.writeString(version, "v5.0.1");
    assertRenders();
    project.wrap("kustomize", shim + " # another build");
    assertRenders();
    project.files.env("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL", "on");
    assertRenders();
    Files.writeString(version, "{Version:kustomize/v4.5.7}");
    assertRenders();
    assertRenders();
  }

  private void assertRenders() {
    project.explain();
    assertThat(project.renders()).isNotEmpty();
  }

  @Test
  void anEditDuringABuildIsNotKeptForTheOldFiles() throws IOException {
    Path file = project.files.root().resolve("bases/top/file.txt");
    Path once = Files.writeString(folder.resolve("once"), "file-1");
    project
        .withBase()
        .wrap(
            "kustomize",
            "[ $1 != build ] || [ ! -f '%1$s' ] || mv '%1$s' '%2$s'".formatted(once, file));
    project.explain();
    project.files.edit("bases/top/file.txt", "file-1", "file-0");
    assertThat(project.explain()).contains("file-0");
  }

  @Test
  void aLinkThatIsTurnedIsFollowed() throws IOException {
    project
        .withBase()
        .files
        .edit(TOP, "file=file.txt", "file=link, a.txt, b.txt")
        .write("bases/top/a.txt", "from-a")
        .write("bases/top/b.txt", "from-b");
    Path link = project.files.root().resolve("bases/top/link");
    for (String name : List.of("a", "b")) {
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, Path.of(name + ".txt"));
      assertThat(project.explain()).contains("from-" + name);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {TOP, "bases/top/transformer.yaml"})
  void whatIsFetchedIsNeverKept(String file) throws IOException {
    AtomicReference<String> served = new AtomicReference<>("");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          try (exchange) {
            exchange.getResponseBody().write(served.get().getBytes(UTF_8));
          }
        });
    server.start();
    try {
      String url = "'http://127.0.0.1:" + server.getAddress().getPort() + "/patch'";
      project.withBase().files.edit(file, file.equals(TOP) ? "patch.json" : "named.json", url);
      for (String word : List.of("served-1", "served-2")) {
        served.set(
            project
                .files
                .read("bases/top/patch.json")
                .replace("patch", "remote")
                .replace("remote-0", word));
        assertThat(project.explain()).contains(word);
      }
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.yaml", "shop/values.yaml", "shop/extra.txt"})
  void aChartThatReadsTheClockIsNeverKept(String file) throws IOException {
    Slot slot =
        project.withChart().slots.stream()
            .filter(one -> one.file().equals(file))
            .findFirst()
            .orElseThrow();
    project
        .files
        .edit(file, slot.word() + "-0", "\"{{ now | date `2006` }}\"")
        .edit("shop/templates/all.yaml", "{{ .Values.given }}", "{{ tpl .Values.given . | quote }}")
        .edit("shop/templates/all.yaml", "{{ .Values.own }}", "{{ tpl .Values.own . | quote }}")
        .edit(
            "shop/templates/all.yaml",
            ".Files.Get \"extra.txt\"",
            "tpl (.Files.Get \"extra.txt\") .");
    assertRenders();
    assertThat(entries()).isEmpty();
  }

  @Test
  void aSchemasRefusalIsKeptUntilTheSchemaChanges() {
    String refusing = "{\"required\": [\"absent\"]}";
    String said = project.withChart().explainUncached();
    project.files.write("shop/values.schema.json", refusing);
    assertThat(project.explain()).isEqualTo(said);
    assertThat(project.explain()).isEqualTo(said);
    assertThat(project.renders()).isEmpty();
    project.files.write(
        "shop/values.schema.json", "{\"properties\": {\"tolerations\": {\"maxItems\": 0}}}");
    for (int run = 0; run < 2; run++) {
      project.files.compile().isRefused("cannot-place");
    }
  }

  @Test
  void aCacheThatCannotBeMadeIsDoneWithout() throws IOException {
    Files.writeString(project.cache, "a file");
    assertThat(project.withBase().explain()).isEqualTo(project.explainUncached());
  }
}
