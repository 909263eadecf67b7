package berth.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/**
 * Results on disk, each encrypted under a digest of its inputs that is stored nowhere.
 *
 * <p>A Secret's data can come out anywhere in a render, in any encoding, so no filter could remove
 * it. This way, only who holds all the inputs, and so could render them, can read a result. A
 * damaged or misplaced entry fails to decrypt, and counts as absent.
 */
final class SealedStore {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  /** By a name's first digit. Each is trimmed on its own, so that a write lists few files. */
  private static final int SHARDS = 16;

  private final CacheFolder folder;

  SealedStore(CacheFolder folder) {
    this.folder = folder;
  }

  Optional<byte[]> read(byte[] inputs) {
    Path file = fileOf(inputs);
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > mostBytesOfShard()) {
        return Optional.empty();
      }
      byte[] sealed = Files.readAllBytes(file);
      if (sealed.length < NONCE_BYTES + TAG_BITS / 8) {
        return Optional.empty();
      }
      byte[] packed =
          cipher(Cipher.DECRYPT_MODE, inputs, Arrays.copyOf(sealed, NONCE_BYTES))
              .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
      CacheFolder.markUsed(file);
      return Optional.of(inflated(packed));
    } catch (IOException | GeneralSecurityException damaged) {
      return Optional.empty();
    }
  }

  /** The entry appears by a rename. On a full or read-only disk, nothing happens. */
  void write(byte[] inputs, byte[] content) {
    Path file = fileOf(inputs);
    Path shard = file.resolveSibling("");
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    Path fresh = shard.resolve("new-" + HexFormat.of().formatHex(nonce));
    try {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new DeflaterOutputStream(packed)) {
        out.write(content);
      }
      if (packed.size() > mostBytesOfShard()) {
        return;
      }
      Files.createDirectories(shard);
      try (OutputStream out = Files.newOutputStream(fresh)) {
        out.write(nonce);
        out.write(cipher(Cipher.ENCRYPT_MODE, inputs, nonce).doFinal(packed.toByteArray()));
      }
      Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
      Eviction.trim(shard, mostBytesOfShard(), Duration.ZERO);
    } catch (IOException | GeneralSecurityException unwritable) {
      FileUtils.deleteQuietly(fresh.toFile());
    }
  }

  private static byte[] inflated(byte[] packed) throws IOException {
    Inflater inflater = new Inflater();
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(packed), inflater, packed.length)) {
      return in.readAllBytes();
    } finally {
      inflater.end();
    }
  }

  private long mostBytesOfShard() {
    return folder.mostBytes() / SHARDS;
  }

  private Path fileOf(byte[] inputs) {
    String name = HexFormat.of().formatHex(derived("name", inputs));
    return folder.path().resolve(name.substring(0, 1)).resolve(name);
  }

  private static Cipher cipher(int mode, byte[] inputs, byte[] nonce)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(derived("key", inputs), "AES"),
        new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  private static byte[] derived(String purpose, byte[] inputs) {
    return DigestUtils.updateDigest(DigestUtils.getSha256Digest(), purpose.getBytes(UTF_8))
        .digest(inputs);
  }
}
