# What --kube needs. It deletes only Jobs: the cluster deletes the pod and the Secret that each one owns.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: screen-control
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" . | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [podtemplates], resourceNames: [screen-control], verbs: [get] }
  - { apiGroups: [batch], resources: [jobs], verbs: [create, get, list, delete] }
  - { apiGroups: [""], resources: [pods], verbs: [create, get, list, watch] }
  - { apiGroups: [""], resources: [secrets], verbs: [create, get] }
  # GET, POST, PUT and DELETE to a sandbox's server.
  - { apiGroups: [""], resources: [pods/proxy], verbs: [get, create, update, delete] }
  # Why a pod is stuck.
  - { apiGroups: [""], resources: [events], verbs: [list] }
{{- with .Values.subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: screen-control
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" $ | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: screen-control }
subjects: {{- toYaml . | nindent 2 }}
{{- end }}
