rule plan:
    """Simulate one target's candidate designs, and find what each would teach."""
    input:
        job="data/processed/jobs/plan/{name}/job.json",
        earlier=earlier("plan/{name}"),
    output:
        "data/processed/jobs/plan/{name}/receipt.json",
    log:
        "logs/plan/{name}.log",
    resources:
        **needs("plan/{name}", minutes=60),
    params:
        command=command("plan"),
    shell:
        "{params.command:q} {input.job:q}"


rule plan_ranking:
    """Rank the designs by their costs, and share the budget between targets."""
    input:
        job="data/processed/jobs/plan_ranking/job.json",
        earlier=earlier("plan_ranking"),
    output:
        "data/processed/jobs/plan_ranking/receipt.json",
    log:
        "logs/plan_ranking.log",
    resources:
        **needs("plan_ranking"),
    params:
        command=command("plan_ranking"),
    shell:
        "{params.command:q} {input.job:q}"


rule plan_fieldwork:
    """Trace a survey under way, and forecast what more respondents would add."""
    input:
        job="data/processed/jobs/plan_fieldwork/{name}/job.json",
        earlier=earlier("plan_fieldwork/{name}"),
    output:
        "data/processed/jobs/plan_fieldwork/{name}/receipt.json",
    log:
        "logs/plan_fieldwork/{name}.log",
    resources:
        **needs("plan_fieldwork/{name}", minutes=30),
    params:
        command=command("plan_fieldwork"),
    shell:
        "{params.command:q} {input.job:q}"
