rule ingest:
    """Read one survey's file into typed Parquet. The job file holds that file's digest."""
    input:
        job="data/processed/jobs/ingest/{name}/job.json",
    output:
        "data/processed/jobs/ingest/{name}/receipt.json",
    log:
        "logs/ingest/{name}.log",
    resources:
        **needs("ingest/{name}"),
    params:
        command=command("ingest"),
    shell:
        "{params.command:q} {input.job:q}"
