# berth knows JupyterHub's chart. It renders the other, for Flux and for `helm upgrade`.
apiVersion: berth/v1
kind: Region
metadata: {name: staging}
spec:
  vendoredCharts: charts
  apps:
    hub: {base: bases/hub}
    shop: {base: bases/shop}
    preview: {chart: charts/shop, values: [config/preview.yaml], namespace: preview}
  nodeSelector: {tier: staging}
  tolerations:
    - {key: spot, operator: Exists, effect: NoSchedule}
