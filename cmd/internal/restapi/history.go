package restapi

import (
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/sacct"
)

func showHistory(x *exchange) {
	q := x.query
	args := q.arguments([]field{
		{path: "account", name: "--accounts"}, {path: "association", name: "--associations"}, {path: "cluster", name: "--clusters"},
		{path: "constraints", name: "--constraints"}, {path: "groups", name: "--gid"}, {path: "job_name", name: "--name"},
		{path: "node", name: "--nodelist"}, {path: "partition", name: "--partition"}, {path: "qos", name: "--qos"},
		{path: "reason", name: "--reason"}, {path: "state", name: "--state"}, {path: "step", name: "--jobs"},
		{path: "wckey", name: "--wckeys"}, {"start_time", "--starttime", asDate}, {"end_time", "--endtime", asDate},
	}, true)
	if users := q.word("users"); users != "" {
		args = append(args, "--user="+users)
	} else {
		args = append(args, "--allusers")
	}
	args = append(args, q.switches([]field{
		{path: "show_duplicates", name: "--duplicates"}, {path: "skip_steps", name: "--allocations"}, {path: "show_batch_script", name: "--batch-script"},
		{path: "whole_hetjob", name: "--whole-hetjob=yes"}, {path: "disable_whole_hetjob", name: "--whole-hetjob=no"},
	}...)...)
	q.ignore("disable_truncate_usage_time", "disable_wait_for_result") // times are never cut, and nothing is waited for
	q.refuse(strings.Fields(`scheduler_unset scheduled_on_submit scheduled_by_main scheduled_by_backfill job_started job_altered
		exit_code usage_time_as_submit_time show_job_environment reservation reservation_id`)...)
	if x.subject != "" {
		x.ref(x.subject)
		args = append(args, "--duplicates", "--jobs="+x.subject)
	}
	x.show(sacct.Command, args...)
	x.warnIfNone("jobs")
}

func (x *exchange) warnIfNone(kind string) {
	if x.Listed() == 0 && !x.failed() {
		x.Warn(dump.Problem{Description: "slurmdb_" + kind + "_get() found nothing", Source: "sloop"})
	}
}
