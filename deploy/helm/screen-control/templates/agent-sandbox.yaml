{{- if .Values.agentSandbox.enabled }}
# All pods of one template would mount the same Secret, so these have none. Each server makes a key of its own.
apiVersion: extensions.agents.x-k8s.io/v1beta1
kind: SandboxTemplate
metadata:
  name: screen-control
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" . | nindent 4 }}
spec:
  # This chart's policies select these pods too.
  networkPolicyManagement: Unmanaged
  podTemplate:
    {{- $args := list (printf "--sandbox=%s" .Values.agentSandbox.size) "--sandbox-name=sandbox" }}
    {{- include "screen-control.pod" (dict "Values" .Values "args" $args "hasKey" false) | nindent 4 }}
---
apiVersion: extensions.agents.x-k8s.io/v1beta1
kind: SandboxWarmPool
metadata:
  name: screen-control
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.agentSandbox.warmPods }}
  sandboxTemplateRef:
    name: screen-control
{{- end }}
