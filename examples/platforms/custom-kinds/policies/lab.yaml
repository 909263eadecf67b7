apiVersion: berth/v1
kind: Region
metadata: {name: lab}
spec:
  apps:
    data: {base: bases/data, namespace: data}
  pools:
    general:
      labels: {pool: general}
    storage:
      labels: {pool: storage}
      taints: [{key: storage, effect: NoSchedule}]
    gpu:
      labels: {pool: gpu}
      taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
  recreate: {kinds: [Job], names: [migrate]}
  rules:
    - {name: general, pools: [general], priority: -1}
    - {name: databases, match: {kinds: [Cluster, Elasticsearch]}, pools: [storage]}
    - {name: gpu-workers, match: {names: [training/gpu]}, pools: [gpu]}
