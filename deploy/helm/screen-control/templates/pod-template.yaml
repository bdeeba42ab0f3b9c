# `sandbox create --kube` reads this by its name. It adds the size and the sandbox's name, and names the key's Secret.
apiVersion: v1
kind: PodTemplate
metadata:
  name: screen-control
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" . | nindent 4 }}
  annotations:
    screen-control/node-seconds: {{ int .Values.wait.nodeSeconds | quote }}
    screen-control/start-seconds: {{ int .Values.wait.startSeconds | quote }}
template:
  {{- $args := list "--token-file=/run/screen-control/token" }}
  {{- include "screen-control.pod" (dict "Values" .Values "args" $args "hasKey" true) | nindent 2 }}
