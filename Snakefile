# hiddenpop: from survey files to size estimates and a report.
#
# Each job is told everything by its job file, which `start` writes from config/. It saves Parquet
# tables under data/processed/STEP/NAME/ and then a receipt, which later rules wait for.

from snakemake.utils import min_version

from hiddenpop.pipeline.rules import command, earlier, needs, start

min_version("9.27")

finish = start(workflow)


wildcard_constraints:
    name=r"[a-z0-9_-]+",


rule all:
    """Bring reports/ up to date."""
    default_target: True
    input:
        "data/processed/jobs/report/receipt.json",


include: "workflow/rules/ingest.smk"
include: "workflow/rules/weight.smk"
include: "workflow/rules/estimate.smk"
include: "workflow/rules/samples.smk"
include: "workflow/rules/triangulate.smk"
include: "workflow/rules/plan.smk"
include: "workflow/rules/report.smk"


onsuccess:
    finish()


onerror:
    finish("A job was stopped. See Snakemake's messages above.")
