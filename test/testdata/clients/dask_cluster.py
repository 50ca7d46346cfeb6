"""Sums on two workers that are jobs, and then scales down."""
import os

from dask.distributed import Client
from dask_jobqueue import SLURMCluster

if __name__ == "__main__":
    options = dict(cores=1, memory="500MB", walltime="00:10:00", log_directory="logs", dashboard_address=None)
    with SLURMCluster(**options) as cluster, Client(cluster) as client:
        cluster.scale(jobs=2)
        client.wait_for_workers(2, timeout=55)
        print(sorted(client.run(lambda: os.environ["SLURM_JOB_ID"]).values()))
        print(sum(client.gather(client.map(lambda x: x * x, range(100)))))
