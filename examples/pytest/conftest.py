"""A pytest fixture that gives each test a private Slurm cluster. It needs sloop on PATH."""
import json
import os
import subprocess
import sys

import pytest

# Prints the cluster's environment, and keeps the cluster until its input ends.
HOLD = "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read(); os.system('scancel --me')"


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
        run.communicate()
