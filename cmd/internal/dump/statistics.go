package dump

import "sloop/compat/accounting"

// Statistics is the document of sdiag. What measures Slurm's own daemon is zero.
func (d *Document) Statistics(s *accounting.Statistics) {
	d.Object("statistics", func() {
		d.before(v45).count("parts_packed", 1)
		d.moment("req_time", s.Now)
		d.moment("req_time_start", s.Since)
		d.count("server_thread_count", 1)
		d.zero("agent_queue_size", "agent_count", "agent_thread_count", "dbd_agent_queue_size", "gettimeofday_latency",
			"schedule_cycle_max", "schedule_cycle_last", "schedule_cycle_sum", "schedule_cycle_total", "schedule_cycle_mean",
			"schedule_cycle_mean_depth", "schedule_cycle_per_minute", "schedule_cycle_depth")
		d.Object("schedule_exit", func() {
			d.zero("end_job_queue", "default_queue_depth", "max_job_start", "max_rpc_cnt", "max_sched_time", "licenses")
		})
		d.count("schedule_queue_length", s.Pending)
		d.count("jobs_submitted", s.Submitted)
		d.count("jobs_started", s.Started)
		d.count("jobs_completed", s.Completed)
		d.count("jobs_canceled", s.Cancelled)
		d.zero("jobs_failed")
		d.count("jobs_pending", s.Pending)
		d.count("jobs_running", s.Running)
		d.moment("job_states_ts", s.Now)
		d.backfillStatistics(s)
		for _, list := range []string{"rpcs_by_message_type", "rpcs_by_user", "pending_rpcs", "pending_rpcs_by_hostlist"} {
			d.Words(list)
		}
	})
}

func (d *Document) backfillStatistics(s *accounting.Statistics) {
	d.count("bf_backfilled_jobs", s.Backfilled)
	d.count("bf_last_backfilled_jobs", s.Backfilled)
	d.count("bf_backfilled_het_jobs", s.HetBackfilled)
	d.zero("bf_cycle_counter", "bf_cycle_mean", "bf_depth_mean", "bf_depth_mean_try", "bf_cycle_sum", "bf_cycle_last", "bf_cycle_max")
	d.Object("bf_exit", func() {
		d.zero("end_job_queue", "bf_max_job_start", "bf_max_job_test", "bf_max_time", "bf_node_space_size", "state_changed")
	})
	d.zero("bf_last_depth", "bf_last_depth_try", "bf_depth_sum", "bf_depth_try_sum", "bf_queue_len", "bf_queue_len_mean",
		"bf_queue_len_sum", "bf_table_size", "bf_table_size_sum", "bf_table_size_mean")
	d.moment("bf_when_last_cycle", s.Now)
	d.Bool("bf_active", false)
}
