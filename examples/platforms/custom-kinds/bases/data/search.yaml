apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: search}
spec:
  version: 8.15.0
  nodeSets:
    - {name: default, count: 3}
