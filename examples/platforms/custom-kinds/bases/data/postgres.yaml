apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: catalog}
spec:
  instances: 3
  storage: {size: 10Gi}
