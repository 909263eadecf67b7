apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: jhub, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: jhub}
  source:
    repoURL: https://hub.jupyter.org/helm-chart/
    chart: jupyterhub
    targetRevision: 4.1.0
    helm:
      valuesObject:
        singleuser:
          extraTolerations:
            - {key: notebooks, operator: Exists}
