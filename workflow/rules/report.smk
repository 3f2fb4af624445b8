rule results:
    """Gather every job's tables in data/processed/results, with the manifest."""
    input:
        job="data/processed/jobs/results/job.json",
        earlier=earlier("results"),
    output:
        "data/processed/jobs/results/receipt.json",
    log:
        "logs/results.log",
    resources:
        **needs("results"),
    params:
        command=command("results"),
    shell:
        "{params.command:q} {input.job:q}"


rule report:
    """Apply the disclosure rules, and write the HTML, the PDF, the workbook and the tables."""
    input:
        job="data/processed/jobs/report/job.json",
        earlier=earlier("report"),
    output:
        "data/processed/jobs/report/receipt.json",
    log:
        "logs/report.log",
    resources:
        **needs("report", megabytes=2000, minutes=20),
    params:
        command=command("report"),
    shell:
        "{params.command:q} {input.job:q}"
