apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "afterglow.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "afterglow.selector" . | nindent 6 }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        {{- include "afterglow.labels" . | nindent 8 }}
        {{- if .Values.identity.azure.clientId }}
        azure.workload.identity/use: "true"
        {{- end }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        {{- /* A pod takes its settings and its identity only at its start. */}}
        checksum/settings: {{ list .Values.sparkConf .Values.identity .Values.serviceAccount | toJson | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "afterglow.serviceAccount" . | quote }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if eq .Values.data.accessMode "ReadWriteOnce" }}
      {{- /* Such a volume can be shared, but only within one node. That holds for the new pod of an update too. */}}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  {{- include "afterglow.selector" . | nindent 18 }}
      {{- else }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "afterglow.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: afterglow
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [afterglow]
          args:
            {{- include "afterglow.arguments" . | nindent 12 }}
          env:
            {{- /* glibc would keep eight heaps for each core of the node. */}}
            - name: MALLOC_ARENA_MAX
              value: {{ .Values.limits.threads | quote }}
            - name: KRB5RCACHEDIR
              value: /tmp
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .Values.envFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: http
              containerPort: 18080
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 1
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            {{- /* After SIGTERM, new requests get a 503. So the pod first waits to be taken out of the service. */}}
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: conf, mountPath: /etc/afterglow/conf, readOnly: true }
            - { name: data, mountPath: /var/lib/afterglow }
            - { name: cache, mountPath: /var/cache/afterglow }
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.signIn.oidc.existingSecret }}
            - { name: oidc, mountPath: /etc/afterglow/oidc, readOnly: true }
            {{- end }}
            {{- if .Values.webhooks.existingSecret }}
            - { name: webhooks, mountPath: /etc/afterglow/webhooks, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: conf
          configMap:
            name: {{ include "afterglow.name" . | quote }}
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Values.data.existingClaim | default (include "afterglow.name" .) | quote }}
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        {{- range $name, $secret := dict "oidc" .Values.signIn.oidc.existingSecret "webhooks" .Values.webhooks.existingSecret }}
        {{- if $secret }}
        - name: {{ $name }}
          secret:
            secretName: {{ quote $secret }}
        {{- end }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
