"""A stand-in for KubeSpawner: the steps of a spawn that bear on placement, in their order."""

import copy
import inspect

from jupyterhub.spawner import Spawner
from kubernetes import client
from slugify import slugify
from traitlets import Callable, Dict, List


def python_name(model, key):
    return {wire: name for name, wire in model.attribute_map.items()}.get(key, key)


def as_model(model, fields):
    return model(**{python_name(model, key): value for key, value in fields.items()})


def merge(target, changes):
    for key, value in changes.items():
        if value is None:
            target.pop(key, None)
        elif isinstance(value, dict):
            merge(target.setdefault(key, {}), value)
        else:
            target[key] = value


def slug(profile):
    return profile.get("slug") or slugify(profile["display_name"])


def by_default(candidates):
    return next((one for one in candidates if one.get("default")), candidates[0])


class KubeSpawner(Spawner):
    tolerations = List(config=True)
    node_selector = Dict(config=True)
    node_affinity_required = List(config=True)
    node_affinity_preferred = List(config=True)
    extra_pod_config = Dict(config=True)
    profile_list = List(config=True)
    modify_pod_hook = Callable(None, allow_none=True, config=True)

    def override(self, entry):
        for name, value in copy.deepcopy(entry.get("kubespawner_override", {})).items():
            if isinstance(value, dict) and isinstance(getattr(self, name, None), dict):
                merge(getattr(self, name), value)
            else:
                setattr(self, name, value)

    def load_profile(self, options):
        if options.get("profile"):
            profile = next(one for one in self.profile_list if slug(one) == options["profile"])
        else:
            profile = by_default(self.profile_list)
        self.override(profile)
        for name, option in profile.get("profile_options", {}).items():
            if options.get(name + "--unlisted-choice"):
                self.override(option["unlisted_choice"])
            elif options.get(name):
                self.override(option["choices"][options[name]])
            else:
                self.override(by_default(list(option["choices"].values())))

    def make_pod(self):
        spec = client.V1PodSpec(containers=[client.V1Container(name="notebook")])
        spec.tolerations = [as_model(client.V1Toleration, t) for t in self.tolerations] or None
        spec.node_selector = dict(self.node_selector) or None
        terms = [as_model(client.V1NodeSelectorTerm, t) for t in self.node_affinity_required]
        liked = [as_model(client.V1PreferredSchedulingTerm, p) for p in self.node_affinity_preferred]
        if terms or liked:
            required = client.V1NodeSelector(terms) if terms else None
            spec.affinity = client.V1Affinity(client.V1NodeAffinity(liked or None, required))
        for key, value in copy.deepcopy(self.extra_pod_config).items():
            setattr(spec, python_name(client.V1PodSpec, key), value)
        return client.V1Pod(spec=spec)

    def start(self):
        return self._start()

    async def _start(self):
        if self.profile_list:
            self.load_profile(self.user_options)
        pod = self.make_pod()
        if self.modify_pod_hook:
            pod = self.modify_pod_hook(self, pod)
            if inspect.isawaitable(pod):
                pod = await pod
        return client.ApiClient().sanitize_for_serialization(pod)["spec"]

    async def stop(self, now=False):
        pass

    async def poll(self):
        return None
