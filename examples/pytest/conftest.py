"""A pytest fixture that gives each test a private Slurm cluster. It needs sloop on PATH."""
import json
import os
import subprocess
import sys

import pytest

# Prints the cluster's environment, and keeps the cluster until it reads a line or its input ends. Then no job may be added.
HOLD = """import json, os, sys
print(json.dumps(dict(os.environ)), flush=True)
sys.stdin.readline()
os.system('scontrol update PartitionName=normal State=INACTIVE; scancel --me --batch --signal=KILL; scancel --me')"""


@pytest.fixture(scope="session", autouse=True)
def no_real_queue():
    """Keeps Slurm's commands off your own queue, and your own job's variables out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("SLURM_", "SBATCH_", "SRUN_", "SALLOC_"))]:
            patch.delenv(name)
        patch.setenv("SLOOP_SPOOL", "/dev/null/use-the-fixture-slurm")
        yield


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """Points sbatch, squeue and the rest at a new cluster, and cancels its jobs after the test."""
    monkeypatch.chdir(tmp_path)
    command = ["sloop", "run", "--quiet", "--cluster=ci", "--judge=command", "--ssh", "--", sys.executable, "-c", HOLD]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        for name, value in json.loads(run.stdout.readline() or pytest.fail("sloop did not start")).items():
            if os.environ.get(name) != value:
                monkeypatch.setenv(name, value)
        yield
        run.communicate(b"\n")  # a forked child may hold the pipe open
