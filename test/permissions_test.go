package test

import (
	"strings"
	"testing"

	"sloop/test/harness"
)

// TestOnlyOwnersAndAdministratorsControlJobs has the words and statuses that
// Slurm 26.05 gives, but for suspending one's own job, which Slurm allows.
func TestOnlyOwnersAndAdministratorsControlJobs(t *testing.T) {
	t.Parallel()
	service := harness.NewService(t, `
[[nodes]]
names = "n1"
cpus = 4
memory = "8G"

[[partitions]]
name = "main"
nodes = "n1"
default = true
max_time = "02:00:00"
`)
	root, owner, other := service.Root, service.First, service.Second
	owner.Run("sbatch -t 60 --wrap 'sleep 600'; sbatch -t 60 -b now+1hour --wrap true; sbatch -H -a 1-9 --wrap true")
	owner.Await("squeue -h -j 1 -o %T", "RUNNING")
	const queue = "squeue -h -S i -o '%i %t %r %l %k %y'"
	before := other.Run(queue)

	const (
		denied  = "Access/permission denied"
		badUser = "Invalid user id"
	)
	for _, c := range []struct {
		who             *harness.Box
		command, stderr string
		status          int
	}{
		{other, "scancel 1", "scancel: error: Kill job error on job id 1: " + denied, 210},
		{other, "scancel 3_2", "scancel: error: Kill job error on job id 3_2: " + denied, 210},
		{other, "scancel -s USR1 1", "scancel: error: Kill job error on job id 1: " + denied, 210},
		{other, "scancel 1.0", "scancel: error: Kill job error on job step id 1: " + denied, 210},
		{other, "scancel -t R -u " + owner.User.Name, "scancel: error: Kill job error on job id 1: " + denied, 210},
		{other, "scontrol hold 2", badUser + " for job 2\nslurm_suspend error:" + badUser, 1},
		{other, "scontrol release 3_4", "3_[1-9]: " + badUser, 1},
		{other, "scontrol requeue 1", denied + " for job 1", 1},
		{other, "scontrol suspend 1", denied + " for job 1", 1},
		{other, "scontrol update job=2 comment=x", badUser + " for job 2", 1},
		{other, "scontrol notify 1 hi", "job notify failure: " + badUser, 1},
		{other, "scontrol write batch_script 1 -", "job script retrieval failed: " + badUser, 0},
		{other, "sloop inject oom 1", "sloop inject: error: job 1: " + denied, 1},
		{owner, "scontrol update job=1 timelimit=100", denied + " for job 1", 1},
		{owner, "scontrol update job=1 timelimit+=1", denied + " for job 1", 1},
		{owner, "scontrol update job=1 endtime=now+5hours", denied + " for job 1", 1},
		{owner, "scontrol update job=2 timelimit=3:00:00", denied + " for job 2", 1},
		{owner, "scontrol update job=2 priority=4000000000", denied + " for job 2", 1},
		{owner, "scontrol update job=2 nice=-5", denied + " for job 2", 1},
		{owner, "scontrol update job=2 admincomment=x", denied + " for job 2", 1},
		{owner, "scontrol update job=2 oversubscribe=yes", denied + " for job 2", 1},
		{owner, "scontrol top 2", denied + " for job 2", 1},
		{owner, "scontrol suspend 1", denied + " for job 1", 1},
		{owner, "scancel --admin-comment=x 1", "scancel: error: " + badUser, 218},
		{owner, "scontrol update node=n1 state=drain reason=x", "slurm_update error: " + badUser, 1},
		{owner, "scontrol update partition=main state=down", "slurm_update error: " + badUser, 1},
		{owner, "scontrol create res start=now duration=5 users=root nodes=n1 flags=ignore_jobs", "Error creating the reservation: " + badUser, 1},
		{owner, "scontrol reconfigure", "slurm_reconfigure error:" + badUser, 1},
	} {
		if got := c.who.Try(c.command); strings.TrimSpace(got.Stderr) != c.stderr || got.Status != c.status || got.Stdout != "" {
			t.Errorf("%s: %+v, want %q and status %d", c.command, got, c.stderr, c.status)
		}
	}
	other.Expect(queue, before)

	owner.Expect("scontrol update job=1 timelimit=30; scontrol update job=2 timelimit=120; squeue -h -j 1,2 -S i -o %l", "30:00\n2:00:00")
	root.Expect("scontrol update job=1 timelimit=5-0; scontrol hold 2; squeue -h -j 1,2 -S i -o '%l %r'", "5-00:00:00 None\n2:00:00 JobHeldAdmin")
	owner.Expect("scontrol uhold 2; scontrol release 2 2>&1 | head -1; squeue -h -j 2 -o %r", denied+" for job 2\nJobHeldAdmin")
	root.Run("scontrol uhold 2")
	owner.Expect("scontrol release 2; squeue -h -j 2 -o %r", "BeginTime")
	root.Run("scancel -u " + owner.User.Name)
	root.Await("squeue -h", "")
}
