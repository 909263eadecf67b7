package berth.work;

import berth.diagnostic.Position;
import berth.yaml.Fingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Keeps what Kustomize, Helm and Flux print from one run of berth to the next, by all that it is
 * made from. Failures are not kept. Safe for several threads.
 */
public final class RenderCache {
  /** A store, and what all renders of one program have in common. */
  private record Section(SealedStore store, String identity) {}

  private final Map<String, String> environment;
  private final Memo<String, Optional<Section>> sections = new Memo<>();

  public RenderCache(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Whether this program's renders are kept at all. */
  public boolean keeps(Program program, Position at) {
    return sectionOf(program, at).isPresent();
  }

  /**
   * What {@code render} gave for these inputs before, or else what it gives now.
   *
   * @param inputs the arguments, and every file that the program reads, as texts or digests in
   *     lists and maps
   */
  public byte[] get(Program program, Object inputs, Position at, Supplier<byte[]> render) {
    return get(program, inputs, at, render, () -> true);
  }

  /** {@code lasts} is asked after a new render, and tells whether it would hold on another day. */
  public byte[] get(
      Program program, Object inputs, Position at, Supplier<byte[]> render, BooleanSupplier lasts) {
    Optional<Section> section = sectionOf(program, at);
    if (section.isEmpty()) {
      return render.get();
    }
    byte[] key = DigestUtils.sha256(Fingerprint.of(List.of(section.get().identity(), inputs)));
    Optional<byte[]> kept = section.get().store().read(key);
    if (kept.isPresent()) {
      return kept.get();
    }
    byte[] output = render.get();
    if (lasts.getAsBoolean()) {
      section.get().store().write(key, output);
    }
    return output;
  }

  private Optional<Section> sectionOf(Program program, Position at) {
    return sections.get(
        program.file(),
        () ->
            CacheFolder.ofRenders(environment)
                .flatMap(
                    folder ->
                        ToolIdentity.of(program, at)
                            .map(identity -> new Section(new SealedStore(folder), identity))));
  }
}
