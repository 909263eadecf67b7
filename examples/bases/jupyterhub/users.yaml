apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: user-placeholder
  labels: {app: jupyterhub, release: jhub, component: user-placeholder}
spec:
  replicas: 2
  serviceName: user-placeholder
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: jupyterhub, release: jhub, component: user-placeholder}
  template:
    metadata:
      labels: {app: jupyterhub, release: jhub, component: user-placeholder}
    spec:
      tolerations:
        - {key: hub.jupyter.org/dedicated, operator: Equal, value: user, effect: NoSchedule}
      containers:
        - name: pause
          image: rancher/mirrored-pause:3.6
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: continuous-image-puller
  labels: {app: jupyterhub, release: jhub, component: continuous-image-puller}
spec:
  selector:
    matchLabels: {app: jupyterhub, release: jhub, component: continuous-image-puller}
  template:
    metadata:
      labels: {app: jupyterhub, release: jhub, component: continuous-image-puller}
    spec:
      tolerations:
        - {key: hub.jupyter.org/dedicated, operator: Equal, value: user, effect: NoSchedule}
      initContainers:
        - name: pull
          image: jupyter/base-notebook:hub-4.0.2
          command: ["true"]
      containers:
        - name: pause
          image: rancher/mirrored-pause:3.6
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: hook-image-puller
  labels: {app: jupyterhub, release: jhub, component: hook-image-puller}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-weight: "-10"
spec:
  selector:
    matchLabels: {app: jupyterhub, release: jhub, component: hook-image-puller}
  template:
    metadata:
      labels: {app: jupyterhub, release: jhub, component: hook-image-puller}
    spec:
      tolerations:
        - {key: hub.jupyter.org/dedicated, operator: Equal, value: user, effect: NoSchedule}
      initContainers:
        - name: pull
          image: jupyter/base-notebook:hub-4.0.2
          command: ["true"]
      containers:
        - name: pause
          image: rancher/mirrored-pause:3.6
