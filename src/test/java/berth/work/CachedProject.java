package berth.work;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A project with every kind of input to a render, and a log of the real programs' runs. Each slot
 * is a word such as {@code patch-0}, which comes out in the placement of some pod.
 */
final class CachedProject {
  static final String PASSWORD = "planted-hunter2-password";

  /** A word, and the file that holds it. */
  record Slot(String word, String file) {}

  final Workspace files;
  final List<Slot> slots = new ArrayList<>();
  final Path cache;
  private final Workspace bin;

  CachedProject(Path folder) {
    cache = folder.resolve("cache");
    bin = new Workspace(folder.resolve("bin"));
    files =
        new Workspace(folder.resolve("project"))
            .env("XDG_CACHE_HOME", cache.toString())
            .env("PATH", bin.root() + File.pathSeparator + System.getenv("PATH"));
    List.of("kustomize", "helm", "flux").forEach(program -> wrap(program, ""));
  }

  /** {@code script} runs before the real program. */
  void wrap(String program, String script) {
    bin.write(
        program,
        "#!/bin/sh\necho \"%s $1\" >>'%s/log'\n%s\nexec '%s' \"$@\"\n"
            .formatted(program, bin.root(), script, Programs.find(program)));
    assertThat(bin.root().resolve(program).toFile().setExecutable(true)).isTrue();
  }

  /** What {@code explain} says of every pod. */
  String explain() {
    bin.write("log", "");
    Workspace.Run run = files.run("explain", "--format", "json").succeeds();
    return run.out() + run.err();
  }

  String explainUncached() {
    files.env("BERTH_CACHE", "off");
    String said = explain();
    files.env("BERTH_CACHE", "");
    return said;
  }

  /** Those of the last {@link #explain}, such as "helm template". */
  List<String> renders() {
    return bin.read("log").lines().filter(line -> !line.endsWith("version")).toList();
  }

  private void write(String file, String text) {
    files.write(file, text.replace("PASSWORD", PASSWORD));
    Pattern.compile("\\b([a-z]+)-0\\b")
        .matcher(text)
        .results()
        .forEach(found -> slots.add(new Slot(found.group(1), file)));
  }

  private static String deployment(String name, String selector) {
    return """
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: %s
    spec:
      template:
        spec:
          containers: [{name: main, image: main}]
          nodeSelector:
    """
            .formatted(name)
        + selector.indent(8);
  }

  private static String patch(String key) {
    return "[{\"op\": \"add\", \"path\": \"/spec/template/spec/nodeSelector/%1$s\", \"value\": \"%1$s-0\"}]"
        .formatted(key);
  }

  private static String copyFrom(String kind, String key) {
    return """
    source: {kind: %s, name: settings, fieldPath: data.%2$s}
    targets:
    - select: {kind: Deployment}
      fieldPaths: [spec.template.spec.nodeSelector.%2$s]
      options: {create: true}
    """
        .formatted(kind, key);
  }

  /** The region {@code base}. */
  CachedProject withBase() {
    files.region("base", "apps: {web: {base: bases/top}}");
    write("bases/web/kustomization.yaml", "resources: [web.yaml]");
    write("bases/web/web.yaml", deployment("web", "a: resource-0"));
    write(
        "bases/top/kustomization.yaml",
        """
        resources: [../web]
        components: [../part]
        namePrefix: prefix-0-
        patches: [{path: patch.json, target: {kind: Deployment}}]
        transformers: [transformer.yaml]
        configMapGenerator: [{name: settings, files: [file=file.txt], envs: [settings.env]}]
        secretGenerator: [{name: login, literals: [password=PASSWORD]}]
        replacements: [{path: from-file.yaml}, {path: from-env.yaml}]
        """);
    write("bases/top/patch.json", patch("patch"));
    write("bases/top/file.txt", "file-0");
    write("bases/top/settings.env", "env=env-0");
    write("bases/top/from-file.yaml", copyFrom("ConfigMap", "file"));
    write("bases/top/from-env.yaml", copyFrom("ConfigMap", "env"));
    write(
        "bases/top/transformer.yaml",
        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: t}, path: named.json,"
            + " target: {kind: Deployment}}");
    write("bases/top/named.json", patch("transformer"));
    write(
        "bases/part/kustomization.yaml",
        "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, patches: [{target: {kind: Deployment}, patch: '%s'}]}"
            .formatted(patch("component")));
    return this;
  }

  /** The region {@code chart}, whose chart makes a new token each time. */
  CachedProject withChart() {
    write(
        "policies/chart.yaml",
        """
        apiVersion: berth/v1
        kind: Region
        metadata: {name: chart}
        spec:
          apps: {shop: {chart: shop, values: [shop.yaml], namespace: namespace-0, releaseName: release-0}}
          apiVersions: [api-0.example.com/v1]
          tolerations: [{key: rule-0, operator: Exists}]
        """);
    write("shop.yaml", "{given: given-0, password: PASSWORD}");
    write(
        "shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0, appVersion: metadata-0}");
    write("shop/values.yaml", "{own: default-0, tolerations: []}");
    write("shop/extra.txt", "extra-0");
    write("shop/charts/sub/Chart.yaml", "{apiVersion: v2, name: sub, version: 1.0.0}");
    write("shop/charts/sub/templates/_helpers.tpl", "{{ define \"sub\" }}subchart-0{{ end }}");
    write(
        "shop/templates/all.yaml",
        deployment(
                "shop",
                """
                a: template-0
                b: {{ .Values.given }}
                c: {{ .Values.own }}
                d: {{ .Chart.AppVersion }}
                e: {{ .Files.Get "extra.txt" }}
                f: {{ include "sub" . }}
                g: {{ .Release.Name }}.{{ .Release.Namespace }}
                h: {{ range .Capabilities.APIVersions }}{{ if contains "example" . }}{{ dir . }}{{ end }}{{ end }}
                """)
            + """
                  tolerations: {{ toJson .Values.tolerations }}
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: shop}
            data: {password: {{ b64enc .Values.password }}, token: {{ randAlpha 20 | b64enc }}}
            """);
    return this;
  }

  /**
   * The region {@code entry}, in which a password flows into Flux's variables and a chart's values.
   */
  CachedProject withEntry() {
    files.region("entry", "entry: cluster");
    write(
        "cluster/sync.yaml",
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps, namespace: flux-system}
        spec:
          path: ./apps
          sourceRef: {kind: GitRepository, name: flux-system}
          patches: [{target: {kind: Deployment}, patch: '%s'}]
          postBuild: {substituteFrom: [{kind: ConfigMap, name: variables}]}
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: variables, namespace: flux-system}
        data: {zone: variable-0, password: PASSWORD}
        """
            .formatted(patch("sync")));
    write("outside.yaml", deployment("api", "a: outside-0\nzone: ${zone}"));
    write(
        "apps/kustomization.yaml",
        "{namespace: flux-system, resources: [../outside.yaml, release.yaml]}");
    write(
        "apps/release.yaml",
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: db}
        spec:
          chart: {spec: {chart: ./db, sourceRef: {kind: GitRepository, name: flux-system}}}
          values: {inline: inline-0, password: "${password}"}
          valuesFrom: [{kind: Secret, name: db}]
          postRenderers: [{kustomize: {patches: [{target: {kind: Deployment}, patch: '%s'}]}}]
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: db}
        stringData: {values.yaml: "{from: secret-0, other: PASSWORD}"}
        """
            .formatted(patch("post")));
    write("db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}");
    write(
        "db/templates/all.yaml",
        deployment("db", "a: {{ .Values.inline }}\nb: {{ .Values.from }}")
            + "      subdomain: {{ .Values.password }}{{ .Values.other }}\n");
    return this;
  }
}
