"""The same study gives the same report wherever and however it is run."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

SLURM = Path("/etc/slurm/slurm.conf")
NO_NETWORK = """\
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        open(__file__ + ".used", "w").close()
        raise OSError("no network")

sys.addaudithook(refuse)
"""


def test_plain_snakemake_on_two_cores_gives_the_same_report(fresh, finished, checkout, contents):
    command = [sys.executable, "-m", "snakemake", "--directory", fresh, "--cores", "2"]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=True)
    assert "PWID, North, 2026: about" in done.stdout
    assert contents(fresh) == contents(finished)
    refused = subprocess.run(
        [*command, "--config", "seed=2"], cwd=checkout, capture_output=True, text=True
    )
    assert refused.returncode == 2
    assert "--config" in refused.stderr


@pytest.mark.skipif(os.name != "posix", reason="cron is POSIX")
def test_a_scheduler_needs_no_terminal_settings_or_network(
    fresh, finished, hiddenpop, contents, summary, tmp_path, checkout
):
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    paths = f"{tmp_path}:{checkout / 'src'}"
    bare = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "PYTHONPATH": paths}
    bare |= {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
    assert hiddenpop("run", fresh, env=bare, cwd="/", stdin=subprocess.DEVNULL).stderr == ""
    assert not (tmp_path / "sitecustomize.py.used").exists()
    assert contents(fresh) == contents(finished)
    told = summary(fresh)
    assert (told["status"], told["exit_code"], told["report"]) == ("ok", 0, "reports/report.html")
    assert [row["area"] for row in told["estimates"]] == ["North", "South"]
    assert all(row["lower"] < row["estimate"] < row["upper"] for row in told["estimates"])


def test_slurm_gives_the_same_report(fresh, finished, hiddenpop, contents, unavailable):
    # With no configuration, Slurm's commands would look for a controller on the network.
    is_local = SLURM.exists() and "ClusterName=local" in SLURM.read_text().splitlines()
    ask = ["sinfo", "--noheader", "--format", "%N"]
    if (
        not is_local
        or subprocess.run(ask, capture_output=True, timeout=60).stdout != b"localhost\n"
    ):
        unavailable("No one-node Slurm is running; `.ci/slurm start` starts one.")
    hiddenpop("run", fresh, "--profile", "slurm", timeout=400)
    assert contents(fresh) == contents(finished)
    submissions = (fresh / "logs/snakemake.log").read_text().count("submitted with SLURM jobid")
    assert submissions == 3

    # Only the first job of the closing submission can find this mistake.
    results = contents(fresh, "data/processed/results/*")
    decision = "population,area,method,label,confidence,reason\nPWID,North,sspse,none,50,Why\n"
    (fresh / "config/decisions.csv").write_text(decision)
    said = hiddenpop("run", fresh, "--profile", "slurm", timeout=400, expect=2).stderr
    assert "no estimate 'sspse none'" in said
    assert contents(fresh, "data/processed/results/*") == results
    assert contents(fresh) == contents(finished)


def test_a_wheel_runs_outside_the_checkout(
    fresh, finished, checkout, hiddenpop, contents, tmp_path
):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=checkout, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "hiddenpop/bundled/profiles/slurm/config.yaml" in wheel.namelist()
        assert "snakemake_logger_plugin_hiddenpop/__init__.py" in wheel.namelist()
        assert not [name for name in wheel.namelist() if name.endswith(".csv")]
        wheel.extractall(tmp_path / "site")
    paths = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    hiddenpop("run", fresh, env={**os.environ, "PYTHONPATH": paths}, cwd=tmp_path)
    assert str(tmp_path / "site") in (fresh / "logs/snakemake.log").read_text()
    assert contents(fresh) == contents(finished)
