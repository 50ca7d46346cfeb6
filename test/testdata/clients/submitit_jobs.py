"""Runs the case of submitit that its argument names, and prints what came of it."""
import os
import subprocess
import sys
import time

import submitit


def wait_for(condition):
    deadline = time.monotonic() + 50
    while not condition():
        assert time.monotonic() < deadline, "never true"
        time.sleep(0.1)


def where():
    env = submitit.JobEnvironment()
    return env.global_rank, env.num_tasks, env.node, env.num_nodes


def linger():
    open("up", "w").close()
    time.sleep(600)


class Resumable(submitit.helpers.Checkpointable):
    runs = 0

    def __call__(self):
        self.runs += 1
        if self.runs == 1:
            linger()
        return self.runs, os.environ["SLURM_RESTART_COUNT"]


def array(executor):
    executor.update_parameters(slurm_array_parallelism=2)
    jobs = executor.map_array(pow, [2, 3, 4], [3, 2, 1])
    print([job.job_id for job in jobs], [job.result() for job in jobs])


def tasks(executor):
    executor.update_parameters(nodes=2, tasks_per_node=1)
    print(executor.submit(where).results())


def failure(executor):
    job = executor.submit(divmod, 1, 0)
    print("ZeroDivisionError" in str(job.exception()))
    wait_for(lambda: job.get_info(mode="force").get("State") == "FAILED")
    print(job.state)


def cancellation(executor):
    job = executor.submit(linger)
    wait_for(lambda: os.path.exists("up"))
    job.cancel()
    print(job.get_info(mode="force")["State"].split()[0])
    wait_for(lambda: not subprocess.check_output(["squeue", "-h"]))


def requeue(executor):
    job = executor.submit(Resumable())
    wait_for(lambda: os.path.exists("up"))
    subprocess.check_call(["scancel", job.job_id, "--signal", "USR2"])
    print(job.result())


if __name__ == "__main__":
    slurm = submitit.AutoExecutor(folder="logs", cluster="slurm")
    slurm.update_parameters(timeout_min=10, mem_gb=1)
    globals()[sys.argv[1]](slurm)
