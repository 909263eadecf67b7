# Where each kind keeps its pod settings. An entry is the spec of a WorkloadKind document.
- {group: "", kinds: [Pod], pods: [{at: spec}]}
- {group: "", kinds: [PodTemplate], pods: [{at: template.spec}]}
- {group: "", kinds: [ReplicationController], pods: &template [{at: spec.template.spec}]}
- {group: apps, kinds: [Deployment, StatefulSet, ReplicaSet], pods: *template}
- {group: apps, kinds: [DaemonSet], pods: [{at: spec.template.spec, daemonSet: true}]}
- {group: batch, kinds: [Job], pods: *template}
- {group: batch, kinds: [CronJob], pods: [{at: spec.jobTemplate.spec.template.spec}]}

# A Rollout with a workloadRef has no template: the Deployment that it names is placed.
- {group: argoproj.io, kinds: [Rollout], pods: *template}
- group: argoproj.io
  kinds: [Experiment]
  pods: [{at: spec.templates.*, nameFrom: name, podSpec: template.spec}]
- group: argoproj.io
  kinds: [AnalysisTemplate, ClusterAnalysisTemplate, AnalysisRun]
  pods: [{at: spec.metrics.*, nameFrom: name, onlyWith: provider.job, podSpec: provider.job.spec.template.spec}]
- group: argoproj.io
  kinds: [Workflow, WorkflowTemplate, ClusterWorkflowTemplate]
  pods:
    - {at: spec, labels: podMetadata.labels, patchedBy: podSpecPatch}
    - {at: spec.templateDefaults, name: template-defaults, <<: &step {labels: metadata.labels, patchedBy: podSpecPatch, inherits: true}}
    - {at: spec.templates.*, nameFrom: name, <<: *step}
    - {at: spec.templates.*.steps.*.*.inline, name: inline, <<: *step}
    - {at: spec.templates.*.dag.tasks.*.inline, name: inline, <<: *step}
- group: argoproj.io
  kinds: [CronWorkflow]
  pods:
    - {at: spec.workflowSpec, labels: podMetadata.labels, patchedBy: podSpecPatch}
    - {at: spec.workflowSpec.templateDefaults, name: template-defaults, <<: *step}
    - {at: spec.workflowSpec.templates.*, nameFrom: name, <<: *step}
    - {at: spec.workflowSpec.templates.*.steps.*.*.inline, name: inline, <<: *step}
    - {at: spec.workflowSpec.templates.*.dag.tasks.*.inline, name: inline, <<: *step}

- group: monitoring.coreos.com
  kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  pods: [{podSpec: spec, labels: spec.podMetadata.labels}]

- group: postgresql.cnpg.io
  kinds: [Cluster]
  pods: [{at: spec, podSpec: affinity, nodeAffinity: nodeAffinity, labels: inheritedMetadata.labels}]
- group: postgresql.cnpg.io
  kinds: [Pooler]
  pods: [{at: spec, podSpec: template.spec, needsContainers: true}]

- group: ray.io
  kinds: [RayCluster]
  pods:
    - {at: spec.headGroupSpec, name: head, podSpec: template.spec}
    - {at: spec.workerGroupSpecs.*, nameFrom: groupName, podSpec: template.spec}
- group: ray.io
  kinds: [RayService]
  pods:
    - {at: spec.rayClusterConfig.headGroupSpec, name: head, podSpec: template.spec}
    - {at: spec.rayClusterConfig.workerGroupSpecs.*, nameFrom: groupName, podSpec: template.spec}
- group: ray.io
  kinds: [RayJob]
  pods:
    - {at: spec.rayClusterSpec.headGroupSpec, name: head, podSpec: template.spec}
    - {at: spec.rayClusterSpec.workerGroupSpecs.*, nameFrom: groupName, podSpec: template.spec}
    - {at: spec, name: submitter, podSpec: submitterPodTemplate.spec}
- group: ray.io
  kinds: [RayCronJob]
  pods:
    - {at: spec.jobTemplate.rayClusterSpec.headGroupSpec, name: head, podSpec: template.spec}
    - {at: spec.jobTemplate.rayClusterSpec.workerGroupSpecs.*, nameFrom: groupName, podSpec: template.spec}
    - {at: spec.jobTemplate, name: submitter, podSpec: submitterPodTemplate.spec}

# Strimzi's pod template has no nodeSelector, so a selector becomes required affinity.
- group: kafka.strimzi.io
  kinds: [Kafka]
  pods:
    - {at: spec.kafka, name: kafka, <<: &strimzi {podSpec: template.pod, nodeSelector: none, labels: template.pod.metadata.labels}}
    - {at: spec.zookeeper, name: zookeeper, <<: *strimzi}
    - {at: spec.entityOperator, name: entity-operator, <<: *strimzi}
    - {at: spec.cruiseControl, name: cruise-control, <<: *strimzi}
    - {at: spec.kafkaExporter, name: kafka-exporter, <<: *strimzi}
# A pool's own pod template replaces the Kafka's whole, so berth never creates one.
- {group: kafka.strimzi.io, kinds: [KafkaNodePool], pods: [{at: spec, onlyWith: template.pod, <<: *strimzi}]}
- {group: kafka.strimzi.io, kinds: [KafkaBridge], pods: [{at: spec, <<: *strimzi}]}
- {group: kafka.strimzi.io, kinds: [KafkaMirrorMaker2], pods: [{at: spec, <<: *strimzi}]}
- group: kafka.strimzi.io
  kinds: [KafkaConnect]
  pods:
    - {at: spec, <<: *strimzi}
    - {at: spec, onlyWith: build, name: build, podSpec: template.buildPod, nodeSelector: none}

- {group: keda.sh, kinds: [ScaledJob], pods: [{at: spec.jobTargetRef.template.spec}]}
- {group: serving.knative.dev, kinds: [Service, Configuration], pods: *template}

# An issuer starts a pod for each HTTP-01 challenge.
- group: cert-manager.io
  kinds: [Issuer, ClusterIssuer]
  pods:
    - {at: spec.acme.solvers.*.http01.ingress, name: solver, podSpec: podTemplate.spec}
    - {at: spec.acme.solvers.*.http01.gatewayHTTPRoute, name: solver, podSpec: podTemplate.spec}

# The driver and the executors have defaults, so each runs without a section of its own.
- group: sparkoperator.k8s.io
  kinds: [SparkApplication]
  pods:
    - {at: spec, <<: &driver {name: driver, podSpec: driver, labels: driver.labels}}
    - {at: spec, <<: &executor {name: executor, podSpec: executor, labels: executor.labels}}
- group: sparkoperator.k8s.io
  kinds: [ScheduledSparkApplication]
  pods: [{at: spec.template, <<: *driver}, {at: spec.template, <<: *executor}]
- group: sparkoperator.k8s.io
  kinds: [SparkConnect]
  pods:
    - {at: spec, name: server, podSpec: server.template.spec, needsContainers: true}
    - {at: spec, name: executor, podSpec: executor.template.spec, needsContainers: true}

- group: serving.kserve.io
  kinds: [InferenceService]
  pods:
    - {at: spec.predictor, name: predictor, labels: labels}
    - {at: spec.predictor.workerSpec, name: worker, labels: labels}
    - {at: spec.transformer, name: transformer, labels: labels}
    - {at: spec.explainer, name: explainer, labels: labels}
    - {at: spec.canary.*.predictor, name: canary, nameFrom: name, labels: labels}
    - {at: spec.canary.*.predictor.workerSpec, name: canary-worker, labels: labels}
- {group: serving.kserve.io, kinds: [InferenceGraph], pods: [{at: spec}]}
# A runtime starts no pod. What it says of placement is checked with each predictor that uses it.
- {group: serving.kserve.io, kinds: [ServingRuntime, ClusterServingRuntime], pods: []}

- group: gateway.envoyproxy.io
  kinds: [EnvoyProxy]
  pods:
    - podSpec: spec.provider.kubernetes.envoyDeployment.pod
      labels: spec.provider.kubernetes.envoyDeployment.pod.labels
      patchedBy: spec.provider.kubernetes.envoyDeployment.patch
    - {at: spec.provider.kubernetes.envoyDaemonSet, podSpec: pod, labels: pod.labels, patchedBy: patch, daemonSet: true}

- group: argoproj.io
  kinds: [EventBus]
  pods:
    - {at: spec.jetstream, name: jetstream, labels: metadata.labels}
    - {at: spec.nats.native, name: nats, labels: metadata.labels}
- group: argoproj.io
  kinds: [EventSource, Sensor]
  pods: [{at: spec, podSpec: template, labels: template.metadata.labels}]

- group: elasticsearch.k8s.elastic.co
  kinds: [Elasticsearch]
  pods: [{at: spec.nodeSets.*, nameFrom: name, podSpec: podTemplate.spec}]
- {group: kibana.k8s.elastic.co, kinds: [Kibana], pods: &elasticApp [{at: spec, podSpec: podTemplate.spec}]}
- {group: apm.k8s.elastic.co, kinds: [ApmServer], pods: *elasticApp}
- {group: logstash.k8s.elastic.co, kinds: [Logstash], pods: *elasticApp}
- {group: enterprisesearch.k8s.elastic.co, kinds: [EnterpriseSearch], pods: *elasticApp}
- {group: maps.k8s.elastic.co, kinds: [ElasticMapsServer], pods: *elasticApp}
- {group: packageregistry.k8s.elastic.co, kinds: [PackageRegistry], pods: *elasticApp}
- {group: autoops.k8s.elastic.co, kinds: [AutoOpsAgentPolicy], pods: *elasticApp}
- group: beat.k8s.elastic.co
  kinds: [Beat]
  pods: &elasticAgent
    - {at: spec.daemonSet, daemonSet: true, podSpec: podTemplate.spec}
    - {at: spec.deployment, podSpec: podTemplate.spec}
    - {at: spec.statefulSet, podSpec: podTemplate.spec}
- {group: agent.k8s.elastic.co, kinds: [Agent], pods: *elasticAgent}
