"""A stand-in for BinderHub's executor, on the real Kubernetes client."""

import json
import sys

from kubernetes import client


class KubernetesBuildExecutor:
    def __init__(self, selector):
        self.selector = selector
        self.api = client.CoreV1Api()
        self.api.api_client.call_api = lambda *_, body, **__: json.dump(
            self.api.api_client.sanitize_for_serialization(body), sys.stdout
        )

    def submit(self):
        tolerations = [
            client.V1Toleration(key=key, operator="Equal", value="user", effect="NoSchedule")
            for key in ("hub.jupyter.org/dedicated", "hub.jupyter.org_dedicated")
        ]
        spec = client.V1PodSpec(
            containers=[],
            tolerations=tolerations,
            node_selector=self.selector,
            affinity=client.V1Affinity(pod_anti_affinity=client.V1PodAntiAffinity()),
        )
        self.api.create_namespaced_pod("demo", client.V1Pod(spec=spec), _request_timeout=1)


def build(values):
    """Prints the pod. The executor's own selector outranks the older setting."""
    for _, code in sorted(values["extraConfig"].items()):
        exec(code, {}, {})
    config = values["config"]
    older = config["BinderHub"]["build_node_selector"]
    selector = config.get("KubernetesBuildExecutor", {}).get("node_selector", older)
    KubernetesBuildExecutor(selector).submit()
