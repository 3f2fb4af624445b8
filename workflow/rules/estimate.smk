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
