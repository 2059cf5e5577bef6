# It needs a Secret named statecraft, with the keys STATECRAFT_REDIS and any others of the settings.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: statecraft
spec:
  replicas: 3
  scheduling: Packed
  # After an update or a scaling down, the servers that still have players drain.
  allocationOverflow:
    labels:
      statecraft/retire: "true"
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7350
          protocol: UDP
      # A server drains on SIGTERM, so its node can be upgraded or removed.
      eviction:
        safe: Always
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 2000
      template:
        spec:
          # A Service named statecraft would set STATECRAFT_PORT and others.
          enableServiceLinks: false
          terminationGracePeriodSeconds: 330
          containers:
            - name: statecraft
              image: statecraft:0.1.0
              args: [siege, --threads=1, --max-players=2000, --drain-seconds=300]
              envFrom:
                - secretRef:
                    name: statecraft
              resources:
                requests: { cpu: "1", memory: 256Mi }
                limits: { memory: 512Mi }
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                readOnlyRootFilesystem: true
                runAsNonRoot: true
              volumeMounts:
                - { name: state, mountPath: /state }
          volumes:
            - name: state
              emptyDir: {}
