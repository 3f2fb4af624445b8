rule sspse:
    """Find what one survey's order of enrolment says about N. A new prior needs no refit."""
    input:
        job="data/processed/jobs/sspse/{name}/job.json",
        earlier=earlier("sspse/{name}"),
    output:
        "data/processed/jobs/sspse/{name}/receipt.json",
    log:
        "logs/sspse/{name}.log",
    resources:
        **needs("sspse/{name}"),
    params:
        command=command("sspse"),
    shell:
        "{params.command:q} {input.job:q}"


rule captures:
    """Estimate one target's size from who is on which list."""
    input:
        job="data/processed/jobs/captures/{name}/job.json",
    output:
        "data/processed/jobs/captures/{name}/receipt.json",
    log:
        "logs/captures/{name}.log",
    resources:
        **needs("captures/{name}"),
    params:
        command=command("captures"),
    shell:
        "{params.command:q} {input.job:q}"


rule recapture:
    """Estimate one target's size from the overlap of two RDS surveys."""
    input:
        job="data/processed/jobs/recapture/{name}/job.json",
        earlier=earlier("recapture/{name}"),
    output:
        "data/processed/jobs/recapture/{name}/receipt.json",
    log:
        "logs/recapture/{name}.log",
    resources:
        **needs("recapture/{name}"),
    params:
        command=command("recapture"),
    shell:
        "{params.command:q} {input.job:q}"


rule scale_up:
    """Estimate one hidden group's size by network scale-up."""
    input:
        job="data/processed/jobs/scale_up/{name}/job.json",
        earlier=earlier("scale_up/{name}"),
    output:
        "data/processed/jobs/scale_up/{name}/receipt.json",
    log:
        "logs/scale_up/{name}.log",
    resources:
        **needs("scale_up/{name}"),
    params:
        command=command("scale_up"),
    shell:
        "{params.command:q} {input.job:q}"
