"""Configures a spawner as JupyterHub's chart does, and prints the pods of each user's spawns."""

import asyncio
import copy
import json
import sys
from types import SimpleNamespace

from kubespawner import VERSION, KubeSpawner
from traitlets.config import Config

job = json.load(sys.stdin)


def value(path, default):
    found = job["values"]
    for key in path.split("."):
        found = (found or {}).get(key)
    return found or default


c = Config()
c.JupyterHub.spawner_class = KubeSpawner
spawner = c.KubeSpawner
spawner.tolerations = value("scheduling.userPods.tolerations", []) + value(
    "singleuser.extraTolerations", []
)
spawner.node_selector = value("singleuser.nodeSelector", {})
spawner.node_affinity_required = value("singleuser.extraNodeAffinity.required", [])
spawner.node_affinity_preferred = value("singleuser.extraNodeAffinity.preferred", [])
spawner.extra_pod_config = value("singleuser.extraPodConfig", {})
spawner.extra_resource_limits = value("singleuser.extraResource.limits", {})
spawner.profile_list = value("singleuser.profileList", [])
if value("scheduling.userPods.nodeAffinity.matchNodePurpose", "") == "prefer":
    purpose = {"key": "hub.jupyter.org/node-purpose", "operator": "In", "values": ["user"]}
    spawner.node_affinity_preferred += [{"weight": 100, "preference": {"matchExpressions": [purpose]}}]
for section, traits in value("hub.config", {}).items():
    c[section].update(traits)

namespace = {"c": c}
for _, code in sorted(job["files"].items()) + sorted(value("hub.extraConfig", {}).items()):
    exec(code, namespace)


async def spawn_all(spawns):
    spawner = c.JupyterHub.spawner_class(config=copy.deepcopy(c))
    pods = []
    for options in spawns:
        groups = [SimpleNamespace(name=name) for name in options.pop("groups", [])]
        spawner.user = SimpleNamespace(name="user", groups=groups)
        spawner.user_options = options
        # The charts with an older KubeSpawner have a JupyterHub without group overrides.
        if VERSION >= (7, 0):
            await spawner.apply_group_overrides()
        spawner.run_pre_spawn_hook()
        pods.append(await spawner.start())
    return pods


json.dump([asyncio.run(spawn_all(spawns)) for spawns in job["users"]], sys.stdout)
