# A kind that berth does not know by itself.
apiVersion: berth/v1
kind: WorkloadKind
metadata: {name: elasticsearch}
spec:
  group: elasticsearch.k8s.elastic.co
  kinds: [Elasticsearch]
  pods:
    - {at: spec.nodeSets.*, nameFrom: name, podSpec: podTemplate.spec}
