{{- define "screen-control.labels" -}}
app.kubernetes.io/name: screen-control
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}

{{/* What the network policies select. */}}
{{- define "screen-control.podLabels" -}}
app.kubernetes.io/name: screen-control
app.kubernetes.io/component: sandbox
{{- end }}

{{/*
A sandbox's pod, from `Values`, the server's `args`, and `hasKey`, which mounts a Secret at /run/screen-control.
*/}}
{{- define "screen-control.pod" -}}
metadata:
  labels:
    {{- $ours := include "screen-control.podLabels" . | fromYaml }}
    {{- merge $ours (dict "screen-control/network" "internet") .Values.podLabels | toYaml | nindent 4 }}
  {{- with .Values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  # A desktop that came back empty by itself would hide the crash.
  restartPolicy: Never
  terminationGracePeriodSeconds: 10
  automountServiceAccountToken: false
  enableServiceLinks: false
  {{- with .Values.runtimeClassName }}
  runtimeClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.imagePullSecrets }}
  imagePullSecrets: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with .Values.nodeSelector }}
  nodeSelector: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with .Values.tolerations }}
  tolerations: {{- toYaml . | nindent 4 }}
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: desktop
      image: {{ required "Name the sandbox's image with --set image=REGISTRY/screen-control:TAG" .Values.image | quote }}
      imagePullPolicy: {{ .Values.imagePullPolicy }}
      args:
        {{- range .args }}
        - {{ quote . }}
        {{- end }}
      ports:
        - name: http
          containerPort: 8745
      resources: {{- toYaml .Values.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
      terminationMessagePolicy: FallbackToLogsOnError
      startupProbe:
        httpGet: { path: /health, port: http }
        periodSeconds: 1
        timeoutSeconds: 8
        failureThreshold: 120
      # Patient, because it ends the sandbox and its files, and a busy desktop can be slow to answer.
      livenessProbe:
        httpGet: { path: /health, port: http }
        periodSeconds: 20
        timeoutSeconds: 15
        failureThreshold: 6
      volumeMounts:
        - { name: home, mountPath: /home/sandbox }
        - { name: tmp, mountPath: /tmp }
        - { name: shm, mountPath: /dev/shm }
        - { name: data, mountPath: /var/lib/screen-control }
        {{- if .hasKey }}
        - { name: key, mountPath: /run/screen-control, readOnly: true }
        {{- end }}
  volumes:
    - { name: home, emptyDir: {} }
    - { name: tmp, emptyDir: {} }
    - { name: shm, emptyDir: { medium: Memory, sizeLimit: {{ quote .Values.sharedMemory }} } }
    - { name: data, emptyDir: {} }
    {{- if .hasKey }}
    - { name: key, secret: { secretName: set-for-each-sandbox, defaultMode: 288 } } # 0440
    {{- end }}
{{- end }}
