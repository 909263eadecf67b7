apiVersion: apps/v1
kind: Deployment
metadata:
  name: hub
  labels: {app: jupyterhub, release: jhub, component: hub}
spec:
  selector:
    matchLabels: {app: jupyterhub, release: jhub, component: hub}
  template:
    metadata:
      labels: {app: jupyterhub, release: jhub, component: hub}
    spec:
      tolerations:
        - {key: hub.jupyter.org/dedicated, operator: Equal, value: core, effect: NoSchedule}
      containers:
        - name: hub
          image: jupyterhub/k8s-hub:4.1.0
          args: [jupyterhub, --config, /usr/local/etc/jupyterhub/jupyterhub_config.py]
          volumeMounts:
            - {name: secret, mountPath: /usr/local/etc/jupyterhub/secret/}
      volumes:
        - name: secret
          secret: {secretName: hub}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: proxy
  labels: {app: jupyterhub, release: jhub, component: proxy}
spec:
  selector:
    matchLabels: {app: jupyterhub, release: jhub, component: proxy}
  template:
    metadata:
      labels: {app: jupyterhub, release: jhub, component: proxy}
    spec:
      tolerations:
        - {key: hub.jupyter.org/dedicated, operator: Equal, value: core, effect: NoSchedule}
      containers:
        - name: chp
          image: jupyterhub/configurable-http-proxy:4.6.2
---
apiVersion: batch/v1
kind: Job
metadata:
  name: hook-image-awaiter
  labels: {app: jupyterhub, release: jhub, component: image-puller}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-weight: "10"
spec:
  template:
    metadata:
      labels: {app: jupyterhub, release: jhub, component: image-puller}
    spec:
      tolerations:
        - {key: hub.jupyter.org/dedicated, operator: Equal, value: core, effect: NoSchedule}
      restartPolicy: Never
      containers:
        - name: awaiter
          image: jupyterhub/k8s-image-awaiter:4.1.0
