"""Submits, lists and deletes a job, and has another wait for it."""
from pysqa import QueueAdapter

queue = QueueAdapter(queue_type="SLURM")
first = queue.submit_job(command="sleep 600", working_directory=".", job_name="first", cores=1, run_time_max=600)
second = queue.submit_job(command="true", working_directory=".", job_name="second", cores=1, dependency=[first])
print(first, queue.get_status_of_job(first), second, queue.get_status_of_job(second))
queue.delete_job(second)
queue.delete_job(first)
