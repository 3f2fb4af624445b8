cores: all
scheduler: greedy
# Weighing every waiting job at each turn takes time that grows with the square of the surveys.
scheduler-subsample: 32
# One bad survey does not stop the others' jobs.
keep-going: true
# Job files and receipts decide what reruns, and the study has a lock that a kill cannot leave
# behind. Nothing therefore depends on what Snakemake keeps in .snakemake/.
rerun-triggers: [mtime]
drop-metadata: true
ignore-incomplete: true
nolock: true
# Nothing half made has a receipt, and a failed job must not cost the last good report.
keep-incomplete: true
# A rule's body only hands its job to a warm process, and so needs no process of its own.
force-use-threads: true
logger: hiddenpop
