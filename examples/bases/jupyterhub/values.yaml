# The hub reads the chart's values from this Secret, and berth reads the profiles from it.
apiVersion: v1
kind: Secret
metadata:
  name: hub
  labels: {app: jupyterhub, release: jhub, component: hub}
stringData:
  values.yaml: |
    scheduling:
      userPods:
        tolerations:
          - {key: hub.jupyter.org/dedicated, operator: Equal, value: user, effect: NoSchedule}
    singleuser:
      profileList:
        - display_name: Standard
          default: true
        - display_name: GPU
          kubespawner_override:
            extra_resource_limits: {nvidia.com/gpu: "1"}
