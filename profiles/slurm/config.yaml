executor: slurm
jobs: 100
latency-wait: 60
# These two let the plugin work on a cluster without accounting. To charge an account, copy this
# folder, remove slurm-no-account and add slurm_account under default-resources.
slurm-status-command: squeue
slurm-no-account: true
slurm-init-seconds-before-status-checks: 5
slurm-logdir: logs/slurm
