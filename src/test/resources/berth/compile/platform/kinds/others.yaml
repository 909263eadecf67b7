# The kinds that the corpus lacks.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: flow}
spec:
  templates:
    - name: main
      steps:
        - - name: first
            inline: {container: {image: example}, tolerations: [{key: a}], nodeSelector: {a: b}}
      dag:
        tasks:
          - name: second
            inline: {container: {image: example}, tolerations: [{key: a}], nodeSelector: {a: b}}
    - {name: inherits, container: {image: example}}
    - {name: own, container: {image: example}, tolerations: [{key: a}], nodeSelector: {a: b}}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: nightly}
spec:
  workflowSpec:
    templateDefaults: {tolerations: [{key: a}], nodeSelector: {a: b}}
    templates: [{name: main, container: {image: example}}]
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: library}
spec: {tolerations: [], nodeSelector: null}
---
apiVersion: monitoring.coreos.com/v1
kind: ThanosRuler
metadata: {name: ruler}
spec: {replicas: 2}
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: PrometheusAgent
metadata: {name: agent}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: consumer}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: main, image: example}]}}}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web}
spec: {template: {spec: {containers: [{image: example}]}}}
---
apiVersion: v1
kind: Service
metadata: {name: core}
spec: {ports: [{port: 80}]}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: not-postgres}
spec: {paused: true}
---
apiVersion: postgresql.cnpg.io/v1
kind: Pooler
metadata: {name: sidecars}
spec: {template: {spec: {containers: [{name: pgbouncer, image: example}]}}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata: {name: own}
spec: {template: {pod: {priorityClassName: high}}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaMirrorMaker2
metadata: {name: mirror}
spec: {replicas: 1}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata: {name: built}
spec: {build: {output: {type: docker}}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: over-http}
spec: {submissionMode: HTTPMode, clusterSelector: {ray.io/cluster: shared}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: own-submitter}
spec:
  clusterSelector: {ray.io/cluster: shared}
  submitterPodTemplate: {spec: {containers: [{name: submit, image: example}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: main, image: example}]}}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec: {containers: [{name: main, image: example}]}
