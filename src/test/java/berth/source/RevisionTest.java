package berth.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.diagnostic.Failure;
import berth.git.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RevisionTest {
  @TempDir Path root;
  @TempDir Path target;

  @Test
  void exportsOneFolderOfAProjectInASubfolderAsItWas() throws Exception {
    Sandbox repo = Sandbox.init(root);
    RevCommit old = repo.write("p/a/deep/x", "old").write("p/b/y", "y").write("z", "z").commit();
    repo.write("p/a/deep/x", "new").commit();
    try (Revision revision = Revision.open(root.resolve("p"), "HEAD~1")) {
      for (String folder : new String[] {"a/deep", "a", "./a/", "absent", "..", "../z"}) {
        revision.export(folder, target);
      }
      assertThat(revision.commit()).isEqualTo(old.name());
    }
    assertThat(target.resolve("a/deep/x")).hasContent("old");
    assertThat(target.toFile().list()).containsExactly("a");
  }

  @Test
  void exportsAFilteredFileInClearIfTheWorkTreeHasThatVersion() throws Exception {
    Sandbox repo = Sandbox.init(root).write("p/same", "abc").write("p/edited", "abc");
    repo.write(".gitattributes", "p/* filter=hide\n");
    repo.run("config", "filter.hide.clean", "tr a-z n-za-m");
    repo.run("add", "-A");
    repo.run("commit", "-m", "Add");
    repo.write("p/edited", "new");
    try (Revision revision = Revision.open(root.resolve("p"), "HEAD")) {
      revision.export("", target);
    }
    assertThat(target.resolve("same")).hasContent("abc");
    assertThat(target.resolve("edited")).hasContent("nop");
  }

  @Test
  void keepsLinksAndBringsWhatTheyLeadTo() throws Exception {
    Sandbox repo = Sandbox.init(root).write("real/app/x", "x").write("real/other/y", "y");
    repo.link("bases", "real").link("real/app/out", "../../../out").link("loop", "loop/a").commit();
    try (Revision revision = Revision.open(root, "main")) {
      revision.export("bases/app", target);
      revision.export("loop", target);
    }
    assertThat(target.resolve("bases")).isSymbolicLink();
    assertThat(target.resolve("bases/app/x")).hasContent("x");
    assertThat(Files.readSymbolicLink(target.resolve("real/app/out"))).hasToString("../../../out");
    assertThat(target.resolve("real/other")).doesNotExist();
  }

  @Test
  void neverWritesThroughALinkInTheTarget(@TempDir Path elsewhere) throws Exception {
    Sandbox.init(root).write("a/x", "x").commit();
    Files.createSymbolicLink(target.resolve("a"), elsewhere);
    try (Revision revision = Revision.open(root, "HEAD")) {
      assertThatThrownBy(() -> revision.export("a", target)).isInstanceOf(Failure.class);
    }
    assertThat(elsewhere).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "nope", "HEAD~5", "a b", "HEAD:x", "0123456789012345678901234567890123456789"})
  void refusesWhatNamesNoCommit(String ref) throws Exception {
    Sandbox.init(root).write("x", "x").commit();
    assertThatThrownBy(() -> Revision.open(root, ref))
        .hasMessageEndingWith("names no commit of this repository");
  }

  @ParameterizedTest
  @ValueSource(strings = {"@~1", "@^", "@{u}", "main@{u}"})
  void readsGitsShortForms(String ref) throws Exception {
    Sandbox origin = Sandbox.init(target);
    RevCommit pushed = origin.write("x", "1").commit();
    origin.cloneTo(root).write("x", "2").commit();
    try (Revision revision = Revision.open(root, ref)) {
      assertThat(revision.commit()).isEqualTo(pushed.name());
    }
  }

  @Test
  void saysThatTheCloneIsShallow() throws Exception {
    Sandbox repo = Sandbox.init(root);
    repo.write("x", "1").commit();
    RevCommit tip = repo.write("x", "2").commit();
    repo.git().getRepository().getObjectDatabase().setShallowCommits(Set.of(tip));
    assertThatThrownBy(() -> Revision.open(root, "HEAD~1")).hasMessageContaining("shallow clone");
  }

  @Test
  void saysThatThereIsNoRepository() {
    assertThatThrownBy(() -> Revision.open(root, "HEAD"))
        .hasMessageContaining("is not in a Git repository");
  }
}
