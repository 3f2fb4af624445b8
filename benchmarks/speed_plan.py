"""The CPU time to rank twelve designs for one target. No peer does this; the goal is 30 s.

python -m benchmarks.speed_plan
"""

from functools import partial

from benchmarks.common import cpu_seconds, print_table
from hiddenpop.plan.advice import plan_tables
from hiddenpop.plan.belief import Belief
from hiddenpop.plan.designs import Design, usual_designs
from hiddenpop.plan.tables import design_tables
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.study.plan import Costs
from hiddenpop.triangulate.experts import Expert
from hiddenpop.triangulate.weighing import Inputs


def belief(size, sources=0):
    prior = Belief(Inputs([], [Expert("simulated", size, size / 2.5, size * 2.5)]))
    centre = prior.distribution.log_size[prior.distribution.density.argmax()]
    curves = [Likelihood.normal(centre + 0.2 * (j - 1), 0.2) for j in range(sources)]
    return prior.with_evidence([Evidence(method="other", likelihood=each) for each in curves])


def rank(start, designs, errors):
    tables = design_tables(start, designs)
    plan_tables(*tables.values(), costs=Costs(respondent=40, object=3, capture=8), budget=30_000)
    errors += list(tables["plan_values"]["information_error"])


def main():
    surveys = [Design(respondents=n, objects=500, captures=(n, n, n)) for n in range(100, 700, 50)]
    cases = {
        "The usual twelve, from the experts, N ≈ 5,000": (belief(5000), usual_designs(5000)),
        "The usual twelve, from four estimates, N ≈ 5,000": (belief(5000, 4), usual_designs(5000)),
        "The usual twelve, from the experts, N ≈ 500,000": (belief(5e5), usual_designs(5e5)),
        "Twelve survey sizes, each with all methods, from four estimates": (
            belief(5000, 4),
            surveys,
        ),
    }
    rows = []
    for name, (start, designs) in cases.items():
        errors = []
        seconds = cpu_seconds(partial(rank, start, designs, errors), repeats=1)
        rows.append({"designs": name, "CPU s": seconds, "largest error, nats": max(errors)})
    print_table("Ranking twelve designs", rows)


if __name__ == "__main__":
    main()
