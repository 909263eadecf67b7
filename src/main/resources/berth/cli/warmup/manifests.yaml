apiVersion: apps/v1
kind: Deployment
metadata: {name: hub, labels: {app: jupyterhub, component: hub}, annotations: {weight: 1}}
spec:
  template:
    spec:
      tolerations: [{key: own, operator: Exists}]
      containers: [{name: hub, image: hub, volumeMounts: [{name: secret, mountPath: /secret}]}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: puller, labels: {component: continuous-image-puller}}
spec: {template: {spec: {containers: [{name: pause, image: pause}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec: {template: {spec: {nodeSelector: {pool: a}, containers: [{name: job, image: job}]}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nidhogg}
spec:
  template:
    spec:
      containers: [{name: nidhogg, image: nidhogg, volumeMounts: [{name: config, mountPath: /config}]}]
      volumes: [{name: config, configMap: {name: config}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config}
data: {config.json: "{}"}
---
apiVersion: v1
kind: Secret
metadata: {name: hub}
stringData:
  values.yaml: |
    singleuser:
      profileList:
        - {display_name: GPU, kubespawner_override: {extra_resource_limits: {example.com/gpu: 1}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce]}
