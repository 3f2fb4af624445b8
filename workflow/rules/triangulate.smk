rule triangulate:
    """Rate each estimate against the experts, and combine each target's into a consensus."""
    input:
        job="data/processed/jobs/triangulate/job.json",
        earlier=earlier("triangulate"),
    output:
        "data/processed/jobs/triangulate/receipt.json",
    log:
        "logs/triangulate.log",
    resources:
        **needs("triangulate"),
    params:
        command=command("triangulate"),
    shell:
        "{params.command:q} {input.job:q}"


rule national:
    """Estimate every area and the nation, and compare and combine rounds and areas."""
    input:
        job="data/processed/jobs/national/job.json",
        earlier=earlier("national"),
    output:
        "data/processed/jobs/national/receipt.json",
    log:
        "logs/national.log",
    resources:
        **needs("national"),
    params:
        command=command("national"),
    shell:
        "{params.command:q} {input.job:q}"
