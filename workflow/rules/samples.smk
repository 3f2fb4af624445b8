rule analyse:
    """Estimate the indicators and multipliers of a pool, an integration or a survey other than RDS."""
    input:
        job="data/processed/jobs/analyse/{name}/job.json",
        earlier=earlier("analyse/{name}"),
    output:
        "data/processed/jobs/analyse/{name}/receipt.json",
    log:
        "logs/analyse/{name}.log",
    resources:
        **needs("analyse/{name}"),
    params:
        command=command("analyse"),
    shell:
        "{params.command:q} {input.job:q}"


rule regress:
    """Fit one regression."""
    input:
        job="data/processed/jobs/regress/{name}/job.json",
        earlier=earlier("regress/{name}"),
    output:
        "data/processed/jobs/regress/{name}/receipt.json",
    log:
        "logs/regress/{name}.log",
    resources:
        **needs("regress/{name}"),
    params:
        command=command("regress"),
    shell:
        "{params.command:q} {input.job:q}"
