rule results:
    """Join each result table's rows from all jobs, at full precision, beside the manifest."""
    input:
        unpack(study.inputs("results", study.result_tables)),
    output:
        **study.gathered(),
        manifest="data/processed/results/manifest.json",
    log:
        "logs/results.log",
    group:
        "summary"
    resources:
        **study.needs("results"),
    run:
        study.run(input, output)


rule report:
    """Apply the disclosure rules, and write the HTML, the PDF, the workbook and the tables."""
    input:
        **study.gathered(),
        manifest="data/processed/results/manifest.json",
        fonts=ancient(study.raw("report")),
        stale=study.stale("report"),
    output:
        headline="data/processed/report/headline.json",
        estimates="data/processed/report/estimates.json",
        public="data/processed/report/public.json",
    log:
        "logs/report.log",
    group:
        "summary"
    resources:
        **study.needs("report", megabytes=2000, minutes=20),
    run:
        study.run(input, output)
