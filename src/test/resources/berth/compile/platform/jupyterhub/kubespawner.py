"""A stand-in for KubeSpawner: the steps of a spawn that bear on placement, in their order.

KUBESPAWNER_VERSION says which release to behave as. Each use of VERSION is a difference that the
real releases showed.
"""

import asyncio
import copy
import inspect
import os

from jupyterhub.spawner import Spawner
from kubernetes import client
from slugify import slugify
from traitlets import Callable, Dict, List, Union

VERSION = tuple(map(int, os.environ["KUBESPAWNER_VERSION"].split(".")))


def python_name(model, key):
    return {wire: name for name, wire in model.attribute_map.items()}.get(key, key)


def as_models(model, entries):
    return [model(**{python_name(model, k): v for k, v in one.items()}) for one in listed(entries)]


def listed(entries):
    return [entries[key] for key in sorted(entries)] if isinstance(entries, dict) else entries


def list_trait(*others, dict_from):
    return Union([List(), *others] + ([Dict()] if VERSION >= dict_from else []), config=True)


def merge(target, changes):
    for key, value in changes.items():
        if value is None:
            target.pop(key, None)
        elif isinstance(value, dict):
            merge(target.setdefault(key, {}), value)
        else:
            target[key] = value


def by_default(candidates):
    marked = [one for one in candidates if one.get("default")]
    return marked[0 if VERSION >= (6, 1) else -1] if marked else candidates[0]


async def result_of(value):
    awaited = inspect.isawaitable(value) if VERSION >= (4, 3) else asyncio.isfuture(value)
    return await value if awaited else value


class KubeSpawner(Spawner):
    tolerations = list_trait(dict_from=(7, 0))
    node_selector = Dict(config=True)
    node_affinity_required = list_trait(dict_from=(7, 0))
    node_affinity_preferred = list_trait(dict_from=(7, 0))
    extra_pod_config = Dict(config=True)
    extra_resource_limits = Dict(config=True)
    profile_list = list_trait(Callable(), dict_from=(7, 1))
    modify_pod_hook = Callable(None, allow_none=True, config=True)

    def override(self, entry):
        for name, value in copy.deepcopy(entry.get("kubespawner_override", {})).items():
            if callable(value):
                value = value(self)
            dicts = isinstance(value, dict) and isinstance(getattr(self, name, None), dict)
            if dicts and VERSION >= (5, 0):
                merge(getattr(self, name), value)
            else:
                setattr(self, name, value)

    def apply_profile(self, slug, profiles):
        profile = next(p for p in profiles if p["slug"] == slug) if slug else by_default(profiles)
        self.override(profile)
        for name, option in profile.get("profile_options", {}).items():
            if VERSION >= (6, 1) and self.user_options.get(name + "--unlisted-choice"):
                self.override(option["unlisted_choice"])
            elif self.user_options.get(name):
                self.override(option["choices"][self.user_options[name]])
            elif VERSION >= (6, 0):
                self.override(by_default(list(option["choices"].values())))
            else:
                raise ValueError("an option has no default")

    if VERSION >= (6, 1):

        def _load_profile(self, slug, profile_list):
            self.apply_profile(slug, profile_list)

    else:

        async def _load_profile(self, slug, user_options):
            self.apply_profile(slug, self._profile_list)

    async def load_user_options(self):
        given = self.profile_list
        profiles = await result_of(given(self)) if callable(given) else listed(given)
        profiles = [{"slug": slugify(p.get("display_name", "")), **p} for p in profiles]
        slug = self.user_options.get("profile")
        if profiles and VERSION >= (6, 1):
            self._load_profile(slug, profiles)
        elif profiles:
            self._profile_list = profiles
            await self._load_profile(slug, self.user_options)

    def make_pod(self):
        resources = client.V1ResourceRequirements(limits=self.extra_resource_limits)
        spec = client.V1PodSpec(containers=[client.V1Container(name="user", resources=resources)])
        spec.tolerations = as_models(client.V1Toleration, self.tolerations) or None
        spec.node_selector = dict(self.node_selector) or None
        terms = as_models(client.V1NodeSelectorTerm, self.node_affinity_required)
        liked = as_models(client.V1PreferredSchedulingTerm, self.node_affinity_preferred)
        if terms or liked:
            required = client.V1NodeSelector(terms) if terms else None
            spec.affinity = client.V1Affinity(client.V1NodeAffinity(liked or None, required))
        for key, value in copy.deepcopy(self.extra_pod_config).items():
            setattr(spec, python_name(client.V1PodSpec, key), value)
        return client.V1Pod(spec=spec)

    def start(self):
        return self._start()

    async def _start(self):
        await self.load_user_options()
        pod = self.make_pod()
        if self.modify_pod_hook:
            pod = await result_of(self.modify_pod_hook(self, pod))
        spec = client.ApiClient().sanitize_for_serialization(pod.spec)
        for key, value in (spec.get("nodeSelector") or {}).items():
            # As the API server stores it.
            spec["nodeSelector"][key] = value or ""
        return spec

    async def stop(self, now=False):
        pass

    async def poll(self):
        return None
