package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import berth.yaml.Nodes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of an operator's Python leaves the user servers proved. */
class HubCodeTest {
  private static final String SUBCLASS =
      """
      from kubespawner import KubeSpawner
      bases = [KubeSpawner]
      class Own(*bases):
          '''Leaves tolerations alone.'''
          def start(self):
              self.environment["A"] = "#"  # and the node_selector
              return super().start()
      c.JupyterHub.spawner_class = Own
      """;

  private final Workspace project;

  HubCodeTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Run compile(Map<String, Object> hub) {
    Map<String, Object> custom =
        Map.of("note", "hello", "more", List.of(Map.of("node_selector", Map.of())));
    String values = Yaml.tree(Map.of("hub", hub, "custom", custom)).toString();
    return project
        .base("demo", Route.helmRelease("jupyterhub", "values: " + values))
        .region("eu", Route.APP + "pools: {all: {labels: {pool: all}}}")
        .compile()
        .succeeds();
  }

  private Run withCode(String code) {
    return compile(Map.of("extraConfig", Map.of("own", code)));
  }

  private static void isProved(Run run) {
    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains("Every workload has a pool.");
  }

  private static void isUnproved(Run run, String why) {
    assertThat(run.says(why).codes()).containsExactly("unseen-placement");
    assertThat(run.out()).contains("Unproved: 1;");
    assertThat(run.err()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SUBCLASS,
        "c.JupyterHub.spawner_class = 'kubespawner.KubeSpawner'",
        """
        import copy, functools as f
        from z2jh import get_config
        from hunter2 import Authenticator
        c.JupyterHub.authenticator_class = Authenticator
        def allowed(profiles, spawner):
            print(get_config("custom.note"))
            return [p for p in profiles if spawner.user.admin or "admins" not in p]
        c.KubeSpawner.profile_list = f.partial(allowed, copy.deepcopy(c.KubeSpawner.profile_list))
        """,
        """
        import os
        from kubernetes_asyncio.client.models import (
            V1VolumeMount,
        )
        def mount(spawner, pod):
            pod.spec.containers[0].volume_mounts.append(V1VolumeMount(name=os.environ["A"]))
            return pod
        c.KubeSpawner.modify_pod_hook = mount
        """,
        "c.Spawner.group_overrides = {'a': {'groups': ['a'], 'spawner_override': {'volume_mounts':"
            + " {}}}}",
        "from jupyterhub_fancy_profiles import setup_ui\nsetup_ui(c)"
      })
  void codeThatCannotMoveAPodIsQuiet(String code) {
    isProved(withCode(code));
    isProved(withCode(code.replace("\n", "\r\n")));
  }

  static Stream<Arguments> doubtful() {
    return Stream.of(
        Arguments.of(SUBCLASS.replace("environment", "node_selector"), "mentions `node_selector`"),
        Arguments.of("s = '#'; c.KubeSpawner.tolerations = hunter2", "mentions `tolerations`"),
        Arguments.of(
            "c.KubeSpawner.profile_list = [{'kubespawner_override': {'mem_guarantee': '9G'}}]",
            "`mem_guarantee`"),
        Arguments.of("c.JupyterHub.spawner_class = 'hunter2.Spawner'", "`spawner_class`"),
        Arguments.of(
            "from hunter2 import Own as Other\nc.JupyterHub.spawner_class = Other",
            "`spawner_class`"),
        Arguments.of(
            "from hunter2 import Mixin\n"
                + SUBCLASS.replace("class Own", "if True:\n  bases.insert(0, Mixin)\nclass Own"),
            "`spawner_class` uses a module"),
        Arguments.of(
            "import hunter2.hooks\nc.KubeSpawner.modify_pod_hook = hunter2.hooks.pod",
            "`modify_pod_hook` uses a module"),
        Arguments.of(
            "def hook(s):\n  from hunter2 import a\n  a(s)\nc.Spawner.pre_spawn_hook = hook",
            "`pre_spawn_hook` uses a module"),
        Arguments.of(
            "def hook(s, state):\n  setattr(s, *state)\nc.Spawner.auth_state_hook = hook",
            "`setattr`"),
        Arguments.of(
            "import requests\n"
                + "def load(s):\n"
                + "  return requests.get(u).json()\n"
                + "c.KubeSpawner.profile_list = load",
            "made from data"),
        Arguments.of("c.KubeSpawner.profile_list += get_config('custom.more')", "made from data"),
        Arguments.of(
            "with open('/hunter2') as f:\n  more = parse(f)\nc.Spawner.group_overrides = more",
            "made from data"),
        Arguments.of("from hunter2 import setup\nsetup(c)", "cannot read"),
        Arguments.of("c.KubeSpawner.extra_containers = [{'resources': big}]", "`resources`"),
        Arguments.of("from hunter2 import *", "cannot read"),
        Arguments.of("load_subconfig('/hunter2.py')", "cannot read"));
  }

  @ParameterizedTest
  @MethodSource("doubtful")
  void codeThatMayMoveAPodLeavesTheUserServersUnproved(String code, String why) {
    isUnproved(withCode(code), why);
  }

  @Test
  void readsTheSpawnerClassOfTheValues() {
    isUnproved(
        compile(Map.of("config", Map.of("JupyterHub", Map.of("spawner_class", "hunter2")))),
        "`spawner_class`");
    isProved(
        compile(Map.of("config", Map.of("JupyterHub", Map.of("spawner_class", "kubespawner")))));

    project.edit("bases/demo/manifests.yaml", "\"kubespawner\"", "\"own.Spawner\"");
    project.edit(
        "policies/eu.yaml",
        "  pools:",
        "  accept: [{code: unseen-placement, match: {apps: [demo]}, reason: r}]\n  pools:");
    assertThat(project.run("check", "--strict").succeeds().out()).contains("Unproved: 1;");
  }

  @Test
  void readsOnlyThePythonAmongTheFiles() {
    Function<String, Run> mountedAt =
        path ->
            compile(
                Map.of(
                    "extraFiles",
                    Map.of("own", Map.of("mountPath", path, "stringData", "a.tolerations = b"))));

    isProved(mountedAt.apply("/templates/page.html"));
    isUnproved(mountedAt.apply("/config.d/own.py"), "`hub.extraFiles` mentions `tolerations`");
  }

  @Test
  void anyTextCanBeRead() {
    List<String> pieces =
        List.of(
            "'",
            "\"\"\"",
            "\\",
            "\n",
            "\n  ",
            "(",
            ")",
            ",",
            ".",
            "#",
            "@",
            ";",
            "*",
            " = ",
            " c",
            " as ",
            "from ",
            " import ",
            "async ",
            "def ",
            "class ",
            " get_config(",
            "'a..b'",
            " profile_list",
            " f");
    Position nowhere = Source.derivedFrom("values.yaml", "").start();
    Random random = new Random(13);
    for (int i = 0; i < 2000; i++) {
      String code =
          random.ints(12, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
      Map<String, Object> config =
          Nodes.map("junk", code, "last", "c.KubeSpawner.profile_list = a");
      HubCode read =
          new HubCode(
              HubValues.complete(
                  Nodes.of(Map.of("hub", Map.of("extraConfig", config)), nowhere), nowhere));

      assertThat(read.mentions("profile_list")).as(code).isTrue();
      assertThat(read.doubt().orElse("")).as(code).doesNotContain("mentions");
    }
  }
}
