package berth.git;

import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/**
 * Keeps JGit from exploring the machine. Left alone, it runs {@code git} to find the system's
 * config, spends seconds measuring the file system's clock, and saves the result in the home
 * folder. {@link GitConfig} asks Git for the user's settings instead.
 */
final class JGitSetup extends SystemReader.Delegate {
  private JGitSetup() {
    super(SystemReader.getInstance());
  }

  static synchronized void install() {
    if (!(SystemReader.getInstance() instanceof JGitSetup)) {
      System.setProperty("org.eclipse.jgit.util.sha1.implementation", "jdkNative");
      SystemReader.setInstance(new JGitSetup());
    }
  }

  @Override
  public FileBasedConfig openUserConfig(Config parent, FS fs) {
    return new Fixed(fs);
  }

  @Override
  public FileBasedConfig openSystemConfig(Config parent, FS fs) {
    return new Fixed(fs);
  }

  @Override
  public FileBasedConfig openJGitConfig(Config parent, FS fs) {
    return new Fixed(fs);
  }

  /** No housekeeping, and the coarsest clock that a file system has, which is safe on all. */
  private static final class Fixed extends FileBasedConfig {
    Fixed(FS fs) {
      super(null, null, fs);
      // After a fetch or a push to a folder, JGit would collect garbage on a thread that the exit
      // cuts short, leaving its lock behind.
      setBoolean("receive", null, "autogc", false);
      setBoolean("gc", null, "autoDetach", false);
      setInt("gc", null, "auto", 0);
      setInt("gc", null, "autoPackLimit", 0);
    }

    @Override
    public @Nullable String getString(String section, @Nullable String subsection, String name) {
      return section.equals("filesystem") && name.equals("timestampResolution")
          ? "2 seconds"
          : super.getString(section, subsection, name);
    }

    @Override
    public void load() {}

    @Override
    public void save() {}

    @Override
    public boolean isOutdated() {
      return false;
    }
  }
}
