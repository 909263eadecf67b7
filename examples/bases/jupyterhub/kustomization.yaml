# Shaped like the output of JupyterHub's Helm chart, and cut down to what bears on placement.
# It shows what berth does; for a hub that runs, render the chart.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - core.yaml
  - users.yaml
  - values.yaml
