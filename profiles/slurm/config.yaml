executor: slurm
jobs: 100
latency-wait: 60
# These two let the plugin work on a cluster without accounting. To charge an account, copy this
# folder, remove slurm-no-account and add slurm_account under default-resources.
slurm-status-command: squeue
slurm-no-account: true
slurm-init-seconds-before-status-checks: 5
slurm-logdir: logs/slurm
# A survey's jobs take seconds, so they share one submission, as do the closing steps.
groups:
  - ingest=survey
  - weight=survey
  - sspse=survey
  - analyse=survey
  - regress=survey
  - captures=survey
  - recapture=survey
  - scale_up=survey
  - triangulate=summary
  - national=summary
  - plan=summary
  - plan_ranking=summary
  - plan_fieldwork=survey
  - results=summary
  - report=summary
