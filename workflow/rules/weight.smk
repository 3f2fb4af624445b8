rule weight:
    """Weight one RDS survey, and estimate its indicators, diagnostics and multipliers."""
    input:
        job="data/processed/jobs/weight/{name}/job.json",
        earlier=earlier("weight/{name}"),
    output:
        "data/processed/jobs/weight/{name}/receipt.json",
    log:
        "logs/weight/{name}.log",
    resources:
        **needs("weight/{name}"),
    params:
        command=command("weight"),
    shell:
        "{params.command:q} {input.job:q}"
