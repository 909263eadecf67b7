package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.pipeline.Project;
import berth.render.kustomize.Base;
import berth.render.kustomize.BaseReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns base folders into named apps. */
final class Apps {
  /** Folder names that say how a repository is laid out, not what is in them. */
  private static final Set<String> LAYOUT =
      Set.of(
          "base",
          "bases",
          "overlay",
          "overlays",
          "app",
          "apps",
          "deploy",
          "manifests",
          "k8s",
          "kubernetes",
          "kustomize",
          "default",
          "prod",
          "production",
          "staging",
          "dev");

  private final Project project;
  private final BaseReader reader;

  Apps(Project project) {
    this.project = project;
    this.reader = new BaseReader(project.files(), project.environment(), Set.of("Deployment"));
  }

  List<AppDraft> read(Request request, Diagnostics diagnostics) {
    List<AppDraft> apps = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String argument : request.bases()) {
      AppDraft app = given(argument);
      if (!app.name().isEmpty() && !taken.add(app.name())) {
        throw new Failure(
            Code.USAGE, "two apps are named `" + app.name() + "`", "Give each a name of its own.");
      }
      if (apps.stream()
          .noneMatch(one -> one.name().equals(app.name()) && one.path().equals(app.path()))) {
        apps.add(app);
      }
    }
    if (apps.isEmpty()) {
      apps.addAll(found(diagnostics));
    }
    apps.replaceAll(app -> app.name().isEmpty() ? named(app, taken) : app);
    request.namespaces().forEach(argument -> setNamespace(apps, argument));
    apps.sort(Comparator.comparing(AppDraft::name));
    return apps;
  }

  private AppDraft given(String argument) {
    int equals = Files.isDirectory(project.root().resolve(argument)) ? -1 : argument.indexOf('=');
    String name = equals < 0 ? "" : Names.checked(argument.substring(0, equals), "an app");
    Path folder = project.root().resolve(argument.substring(equals + 1)).normalize();
    String path = project.files().name(folder);
    try {
      if (project.out().startsWith(folder) && folder.startsWith(project.root())) {
        throw new Failure(
            Code.USAGE,
            "`" + argument + "` would hold its own overlay, which Kustomize takes for a cycle",
            "Run `berth init` from the folder above, or move the base into a folder of its own.");
      }
      reader.tree(path, InitInputs.at(path, 1, 1));
    } catch (Failure failure) {
      Diagnostic fault = failure.diagnostics().get(0);
      // A fault with a place of its own is in the base; the others are in the argument.
      if (fault.position() == null || fault.position().file().equals(path)) {
        throw new Failure(fault.code(), fault.message(), fault.remedy());
      }
    }
    return load(name, path);
  }

  private AppDraft load(String name, String path) {
    project.progress().accept("reading " + path);
    try {
      Base base = reader.read(path, InitInputs.at(path, 1, 1));
      return new AppDraft(name, path, Namespaces.of(base), Optional.of(base));
    } catch (Failure reportedByTheCheck) {
      return new AppDraft(name, path, "", Optional.empty());
    }
  }

  private List<AppDraft> found(Diagnostics diagnostics) {
    Variants variants = new Variants(project.regions());
    List<AppDraft> candidates = new ArrayList<>();
    for (String path : variants.withoutOtherClusters(BaseSearch.run(project, reader))) {
      candidates.add(load("", path));
    }
    return variants.oneOfEach(candidates, diagnostics);
  }

  private AppDraft named(AppDraft app, Set<String> taken) {
    List<String> folders = new ArrayList<>(List.of(app.path().split("/", -1)));
    String last = folders.get(folders.size() - 1);
    folders.removeIf(folder -> LAYOUT.contains(folder) || project.regions().contains(folder));
    String name = Names.from(folders.isEmpty() ? last : folders.get(folders.size() - 1), "app");
    if (taken.contains(name) && !name.equals(Names.from(last, "app"))) {
      name = Names.from(name + "-" + last, "app");
    }
    return new AppDraft(Names.claim(name, taken), app.path(), app.namespace(), app.base());
  }

  private static void setNamespace(List<AppDraft> apps, String argument) {
    List<String> names = apps.stream().map(AppDraft::name).toList();
    int equals = argument.indexOf('=');
    if (equals < 0 && apps.size() != 1) {
      throw new Failure(
          Code.USAGE, "`--namespace` does not say for which app", "Write `--namespace APP=NAME`.");
    }
    String app = equals < 0 ? names.get(0) : argument.substring(0, equals);
    if (!names.contains(app)) {
      throw new Failure(
          Code.USAGE, "there is no app `" + app + "`", Suggestions.didYouMean(app, names));
    }
    String namespace = Names.checked(argument.substring(equals + 1), "a namespace");
    apps.set(names.indexOf(app), apps.get(names.indexOf(app)).inNamespace(namespace));
  }
}
