# An Indexed Job that shares a list of meshes among eight pods. Untried: it has not been run on a cluster.
apiVersion: batch/v1
kind: Job
metadata:
  name: thumbnails
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  # Each shard has its own retries, and one that fails does not stop the others. This needs Kubernetes 1.29.
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # Status 1 is a mismatch and 2 a bad mesh. The shard's other frames are written, so a retry gains nothing.
      - action: FailIndex
        onExitCodes: { operator: In, values: [1, 2] }
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: headlight
          image: your-registry/headlight
          command: [sh, -c]
          args:
            - >
              exec headlight render --from meshes.txt --size 256 -o 'thumbs/{path}.png' --resume
              --shard "$(expr "$JOB_COMPLETION_INDEX" + 1)/8" --timings "timings/$HOSTNAME.json"
          resources:
            limits: { cpu: "4", memory: 2Gi }
          volumeMounts:
            - { name: work, mountPath: /work }
      volumes:
        - name: work
          persistentVolumeClaim: { claimName: meshes }
