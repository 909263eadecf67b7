package berth;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** A package may use only those before it. */
  private static final List<String> STAGES =
      List.of(
          "diagnostic",
          "yaml",
          "yaml.shape",
          "work",
          "model.scheduling",
          "model.workload",
          "model.policy",
          "inventory",
          "inventory.found",
          "inventory.cluster",
          "inventory.terraform",
          "inventory.input",
          "render",
          "render.kustomize",
          "render.helm",
          "load.charts",
          "load.sets",
          "load",
          "load.tree",
          "compile.resolve",
          "compile.patch",
          "compile.platform",
          "compile.check",
          "compile",
          "verify",
          "emit",
          "wiring",
          "git",
          "pipeline",
          "view",
          "view.diff",
          "against",
          "init",
          "source",
          "publish",
          "cli");

  private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");

  @Test
  void importsFlowOneWay() {
    for (JavaClass user : SOURCE) {
      assertThat(STAGES).contains(stageOf(user));
      for (Dependency dependency : user.getDirectDependenciesFromSelf()) {
        JavaClass used = dependency.getTargetClass().getBaseComponentType();
        if (used.getPackageName().startsWith("berth.")) {
          assertThat(STAGES.indexOf(stageOf(used)))
              .as(dependency.getDescription())
              .isLessThanOrEqualTo(STAGES.indexOf(stageOf(user)));
        }
      }
    }
  }

  private static String stageOf(JavaClass type) {
    return STAGES.stream()
        .filter(stage -> (type.getPackageName() + ".").startsWith("berth." + stage + "."))
        .max(Comparator.comparingInt(String::length))
        .orElse(type.getPackageName());
  }

  @Test
  void compilingTouchesNoFileProcessOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage("berth.model..", "berth.compile..", "berth.emit..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.file|time|net)\\..*|java\\.io\\.File.*|java\\.lang\\.(Process.*|System)|berth\\.(work\\..*|.*\\.(BaseReader|ProjectFiles|Kustomize|Helm|RegionCharts))")
        .check(SOURCE);
  }

  @Test
  void platformsKnowNothingOfEachOther() {
    for (String platform : List.of("jupyterhub", "onyxia", "nidhogg", "dask", "binder")) {
      noClasses()
          .that()
          .resideOutsideOfPackages(
              "berth.compile.platform." + platform, "berth.compile", "berth.init")
          .should()
          .dependOnClassesThat()
          .resideInAPackage("berth.compile.platform." + platform)
          .check(SOURCE);
    }
  }

  @Test
  void slowLibrariesStayWithTheCommandsThatNeedThem() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "berth.git..", "berth.source..", "berth.publish..", "berth.init..", "berth.load.tree")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.eclipse.jgit..", "com.fasterxml.jackson.databind..")
        .check(SOURCE);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(SOURCE.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }
}
