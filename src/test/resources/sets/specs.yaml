# Specs of ApplicationSets, by name. `name` and `shows` become the template's name and Helm values.
# Argo CD refuses those whose name begins with `refused`.
list:
  generators:
    - list:
        elements: [{app: a, values: {size: big}}, {app: b}]
        elementsYaml: "[{app: c, count: 3}]"
  name: "{{app}}"
  shows: {size: "{{ values.size }}", "{{app}}-key": "{{count}} {{ nothing }} {{}}", number: 3, gone: null}
folders:
  generators:
    - git:
        repoURL: REPOSITORY
        revision: HEAD
        directories: [{path: apps/old, exclude: true}, {path: "apps/*"}, {path: "./clusters/*"}, {path: "clusters/[^a-d]?"}]
        values: {where: "{{path[0]}}/{{path.basename}}"}
  name: "{{path.basenameNormalized}}"
  shows: {all: "{{path}} {{path[1]}} {{values.where}}"}
folders-go:
  goTemplate: true
  generators:
    - git: {repoURL: REPOSITORY, revision: HEAD, pathParamPrefix: app, directories: [{path: "*/*/*"}, {path: "*"}], values: {up: "{{ upper .app.path.basename }}"}}
  name: "{{ .app.path.path | normalize }}"
  shows: {all: "{{ toJson . }}", last: "{{ index .app.path.segments 0 }}"}
files:
  generators:
    - git:
        repoURL: REPOSITORY
        revision: HEAD
        pathParamPrefix: at
        files: [{path: "./clusters/*/config.*"}, {path: "clusters/us", exclude: true}]
  name: "{{cluster.name}}"
  shows:
    path: "{{at.path}} {{at.path[1]}} {{at.path.filename}} {{at.path.filenameNormalized}} {{at.path.basename}}"
    typed: "{{big}} {{small}} {{half}} {{open}} {{true}} {{none}} {{zones.1}} {{version}} {{octal}} {{tiny}}"
files-go:
  goTemplate: true
  generators:
    - git: {repoURL: REPOSITORY, revision: HEAD, files: [{path: "**/config.yaml"}, {path: "*.json"}]}
  name: "{{ .cluster.name }}"
  shows: {all: "{{ toYaml . }}", big: "{{ .big }} {{ .no.such.key }} {{ .none }}"}
clusters:
  generators:
    - clusters: {values: {at: "{{name}}@{{server}}"}}
  name: "{{nameNormalized}}"
  shows: {at: "{{values.at}} {{project}}"}
clusters-selected:
  generators:
    - clusters: {selector: {matchExpressions: [{key: env, operator: NotIn, values: [test]}]}}
  name: "{{nameNormalized}}"
  shows: {at: "{{metadata.labels.env}} {{metadata.annotations.example.com/owner}}"}
clusters-go:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster}}, values: {env: "{{ .metadata.labels.env }}"}}
  name: "{{ .nameNormalized }}"
  shows:
    all: "{{ toJson . }}"
    absent: '[{{ index .metadata.labels "no" }}] [{{ index .values "no" }}]'
    guarded: '{{ if and (hasKey . "no") .no }}yes{{ else if $.name }}{{ dig "a" "b" "none" . }}{{ end }}'
clusters-zero:
  goTemplate: true
  goTemplateOptions: [missingkey=zero]
  generators: [{clusters: {selector: {matchLabels: {env: prod}}}}]
  name: "{{ .nameNormalized }}"
  shows: {absent: "[{{ .metadata.labels.no }}]"}
clusters-flat:
  goTemplate: true
  generators: [{clusters: {flatList: true, selector: {matchLabels: {env: prod}}, values: {a: b}}}]
  name: all
  shows: {all: "{{ range .clusters }}{{ .name }} {{ .values.a }}{{ end }}"}
functions:
  goTemplate: true
  generators:
    - list:
        elements:
          - {app: a, text: "_Feature/Ünï..cödé--with a rather long name that goes on, and on and on", ratio: 1.5, json: "[1, 2]"}
          - {app: b, text: "abcdefghijklmnop", ratio: 20000000, json: "{}"}
  name: "{{ .app }}"
  shows:
    slugs: "{{ slugify .text }} {{ .text | slugify 12 }} {{ slugify 8 false .text }} {{ normalize .text }} {{ .text | slugify 7 true }}"
    words: '{{ "normalize .a.b }} env" }} normalize .a {{/* now */}}{{ `.x` }} {{ addf .ratio 0.5 }} {{ .ratio }}'
    data: '{{ fromJson .json }} {{ (fromYaml "a: {b: c}").a.b }} {{ fromYamlArray "[x]" }} {{ keys . | sortAlpha }}'
    variables: "{{- $v := semver \"1.2.3\" -}} {{ $v.Minor }} {{ with $x := .app }}{{ $x }}{{ $.app }}{{ end }} {{ .no | default 1 }} {{ index . \"no\" }}"
matrix:
  generators:
    - matrix:
        generators:
          - list: {elements: [{top: apps}, {top: clusters}]}
          - git: {repoURL: REPOSITORY, revision: HEAD, directories: [{path: "{{top}}/*"}], values: {own: "{{path.basename}}"}}
            selector: {matchExpressions: [{key: path.basename, operator: NotIn, values: [old]}]}
  name: "{{top}}-{{path.basenameNormalized}}"
  shows: {own: "{{values.own}}"}
matrix-go:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - git: {repoURL: REPOSITORY, revision: HEAD, files: [{path: clusters/eu/config.yaml}]}
          - matrix:
              generators:
                - list: {elements: [], elementsYaml: "{{ .addons | toJson }}"}
                - clusters: {values: {own: "{{ .server }}"}}
      selector: {matchExpressions: [{key: cluster.tier, operator: Exists}]}
  name: "{{ .addon }}-{{ .nameNormalized }}"
  shows: {all: "{{ toJson . }}"}
merge:
  generators:
    - merge:
        mergeKeys: [server]
        generators:
          - clusters: {values: {version: "1", chart: web}}
          - clusters: {selector: {matchLabels: {env: prod}}, values: {version: "2"}}
          - list: {elements: [{server: "https://kubernetes.default.svc", values.version: "3"}, {server: other}]}
  name: "{{nameNormalized}}"
  shows: {chart: "{{values.chart}} {{values.version}}"}
merge-go:
  goTemplate: true
  generators:
    - merge:
        mergeKeys: [app, id]
        generators:
          - matrix:
              generators:
                - list: {elements: [{app: a, deep: {one: 1, two: 2}, flag: true, list: [1], text: x}, {app: b}]}
                - list: {elements: [{id: 1}, {id: 2}]}
              # Argo CD shares nested maps between the rows of a matrix, so each app gets one row.
            selector: {matchLabels: {id: "1"}}
          - list: {elements: [{app: a, id: 1, deep: {two: 0, three: 3}, flag: false, list: [], text: ""}, {app: b, id: "1", wrong: true}]}
  name: "{{ .app }}"
  shows: {all: "{{ toJson . }}"}
own-template:
  generators:
    - list:
        elements: [{app: a}]
        template:
          metadata: {labels: {own: "{{app}}"}}
          spec: {project: "", destination: {namespace: own}, source: {repoURL: "", path: own, helm: {valuesObject: {own: true}}}}
    - list: {elements: [{app: b}]}
  name: "{{app}}"
  shows: {shared: true}
patch:
  goTemplate: true
  generators: [{list: {elements: [{app: a, files: [x.yaml, y.yaml]}, {app: b}]}}]
  templatePatch: |
    {{- if .files }}
    metadata: {namespace: other, labels: {patched: "yes"}}
    spec:
      project: other
      destination: {namespace: null}
      source:
        helm:
          skipCrds: yes
          valueFiles: {{ toJson .files }}
          valuesObject: {more: on}
    {{- else }}
    spec: {}
    {{- end }}
  name: "{{ .app }}"
  shows: {kept: true}
refused-twins:
  generators: [{list: {elements: [{app: a}]}}, {list: {elements: [{app: a}]}}]
  name: "{{app}}"
refused-number:
  generators: [{list: {elements: [{app: 1}]}}]
  name: "{{app}}"
refused-missing-key:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators: [{list: {elements: [{app: a}]}}]
  name: '{{ .other | default "a" }}'
refused-helm-function:
  goTemplate: true
  generators: [{list: {elements: [{app: a}]}}]
  name: '{{ required "app" .app }}'
refused-old-syntax:
  goTemplate: true
  generators: [{list: {elements: [{app: a}]}}]
  name: "{{app}}"
refused-unclosed:
  goTemplate: true
  generators: [{list: {elements: [{app: a}]}}]
  name: "{{ if .app }}a"
refused-disagreement:
  generators: [{matrix: {generators: [{list: {elements: [{app: a}]}}, {list: {elements: [{app: b}]}}]}}]
  name: "{{app}}"
refused-merge-twins:
  generators: [{merge: {mergeKeys: [id], generators: [{list: {elements: [{app: a}, {app: b}]}}, {list: {elements: []}}]}}]
  name: "{{app}}"
refused-too-deep:
  generators:
    - matrix:
        generators:
          - &one {list: {elements: [{app: a}]}}
          - matrix: {generators: [*one, {matrix: {generators: [*one, *one]}}]}
  name: "{{app}}"
