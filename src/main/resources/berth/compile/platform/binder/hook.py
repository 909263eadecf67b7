# Written by berth. Adds tolerations and node affinity to each build pod.
def _berth_place_builds(placement):
    from binderhub.build import KubernetesBuildExecutor

    def place(spec):
        spec["tolerations"] = spec.get("tolerations", []) + placement["tolerations"]
        if placement["required"] or placement["preferred"]:
            nodes = spec.setdefault("affinity", {}).setdefault("nodeAffinity", {})
            if placement["required"]:
                field = "requiredDuringSchedulingIgnoredDuringExecution"
                nodes[field] = {"nodeSelectorTerms": placement["required"]}
            if placement["preferred"]:
                field = "preferredDuringSchedulingIgnoredDuringExecution"
                nodes[field] = nodes.get(field, []) + placement["preferred"]

    class PlacingApi:
        def __init__(self, api):
            self._api = api

        def __getattr__(self, name):
            return getattr(self._api, name)

        def create_namespaced_pod(self, namespace, body, **options):
            pod = self._api.api_client.sanitize_for_serialization(body)
            place(pod["spec"])
            return self._api.create_namespaced_pod(namespace, pod, **options)

    submit = KubernetesBuildExecutor.submit

    # The executor makes the pod and sends it in one method, so its client is the only way in.
    def placing_submit(self):
        if not isinstance(self.api, PlacingApi):
            self.api = PlacingApi(self.api)
        return submit(self)

    KubernetesBuildExecutor.submit = placing_submit
