rule plan:
    """Simulate one target's candidate designs, and find what each would teach."""
    input:
        unpack(study.inputs("plan", "evidence variants survey_doubts pools noise_keys")),
    output:
        **study.results("data/processed/plan/{name}", "plan_starts plan_values"),
    log:
        "logs/plan/{name}.log",
    group:
        "summary"
    resources:
        **study.needs("plan", minutes=60),
    run:
        study.run(input, output)


rule plan_ranking:
    """Rank the designs by their costs, and share the budget between targets."""
    input:
        unpack(study.inputs("plan_ranking", "plan_starts plan_values")),
    output:
        **study.results("data/processed/plan_ranking", "plan_designs plan_advice"),
    log:
        "logs/plan_ranking.log",
    group:
        "summary"
    resources:
        **study.needs("plan_ranking"),
    run:
        study.run(input, output)


rule plan_fieldwork:
    """Trace a survey under way, and forecast what more respondents would add."""
    input:
        unpack(
            study.inputs(
                "plan_fieldwork", "respondents evidence variants survey_doubts pools noise_keys"
            )
        ),
    output:
        **study.results(
            "data/processed/plan_fieldwork/{name}",
            "fieldwork_sizes fieldwork_indicators",
        ),
    log:
        "logs/plan_fieldwork/{name}.log",
    group:
        "survey"
    resources:
        **study.needs("plan_fieldwork", minutes=30),
    run:
        study.run(input, output)
