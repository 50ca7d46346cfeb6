import os
import subprocess
from pathlib import Path


def output(*command):
    return subprocess.check_output(command, text=True).strip()


def test_a_job_waits(slurm):
    job = output("sbatch", "--parsable", "--begin=now+1hour", "--wrap=true")
    assert output("squeue", "--noheader", "--jobs", job, "--format=%T") == "PENDING"


def test_a_job_runs_on_a_new_cluster(slurm):
    assert output("sbatch", "--parsable", "--wait", "--nodelist=c2", "--wrap=echo $SLURMD_NODENAME") == "1"
    assert Path("slurm-1.out").read_text() == "c2\n"


def test_the_login_node(slurm):
    assert output("ssh", "-F", os.environ["SLOOP_SSH_CONFIG"], "sloop", "sinfo --noheader --format=%N") == "c[1-2]"


def test_no_queue_without_the_fixture():
    assert subprocess.run(["sbatch", "--wrap=true"], capture_output=True).returncode != 0
