rule weight:
    """Weight one RDS survey, and estimate its indicators and diagnostics."""
    input:
        respondents="data/processed/ingest/{name}/respondents.parquet",
        stale=study.stale("weight"),
    output:
        **study.results(
            "data/processed/weight/{name}",
            "indicators comparisons noise_keys diagnostics network_sizes recruitment_by_wave "
            "recruitment_by_seed degree_by_enrolment convergence bottlenecks sensitivity "
            "homophily differential_activity heaping",
        ),
        weights="data/processed/weight/{name}/weights.parquet",
        indicator_doubts="data/processed/weight/{name}/indicator_doubts.parquet",
        survey_doubts="data/processed/weight/{name}/survey_doubts.parquet",
    log:
        "logs/weight/{name}.log",
    group:
        "survey"
    resources:
        **study.needs("weight"),
    run:
        study.run(input, output)


rule design_weight:
    """Weight a survey other than RDS by its design, and estimate its indicators."""
    input:
        unpack(study.inputs("design_weight", "respondents")),
    output:
        **study.results(
            "data/processed/design_weight/{name}",
            "indicators comparisons associations samples noise_keys warnings",
        ),
        weights="data/processed/design_weight/{name}/weights.parquet",
        indicator_doubts="data/processed/design_weight/{name}/indicator_doubts.parquet",
    log:
        "logs/design_weight/{name}.log",
    group:
        "survey"
    resources:
        **study.needs("design_weight"),
    run:
        study.run(input, output)


rule composite_weight:
    """Join several surveys' weights into those of one pool, and estimate its indicators."""
    input:
        unpack(study.inputs("composite_weight", "respondents weights indicators")),
    output:
        **study.results(
            "data/processed/composite_weight/{name}",
            "indicators comparisons associations samples noise_keys warnings pools",
        ),
        weights="data/processed/composite_weight/{name}/weights.parquet",
        indicator_doubts="data/processed/composite_weight/{name}/indicator_doubts.parquet",
    log:
        "logs/composite_weight/{name}.log",
    group:
        "survey"
    resources:
        **study.needs("composite_weight"),
    run:
        study.run(input, output)


rule integrate:
    """Adjust a convenience sample to a reference, by weights and by imputation."""
    input:
        unpack(study.inputs("analyse", "respondents weights")),
    output:
        **study.results(
            "data/processed/analyse/{name}",
            "indicators samples noise_keys warnings covariates balance overlap",
        ),
        weights="data/processed/analyse/{name}/weights.parquet",
        indicator_doubts="data/processed/analyse/{name}/indicator_doubts.parquet",
        imputed="data/processed/analyse/{name}/imputed.parquet",
    log:
        "logs/analyse/{name}.log",
    group:
        "survey"
    resources:
        **study.needs("analyse"),
    run:
        study.run(input, output)
