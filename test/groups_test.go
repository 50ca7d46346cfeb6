package test

import (
	"fmt"
	"strings"
	"testing"

	"sloop/test/harness"
)

func TestAccountsFollowUnixGroups(t *testing.T) {
	t.Parallel()
	group := harness.New(t).Run("id -gn nobody")
	service := harness.NewService(t, fmt.Sprintf(`accounts = [{ name = "class", groups = [%q], max_jobs_per_user = 2 }, { name = "extra" }]`, group))
	root, student, stranger := service.Root, service.First, service.Second
	refused := func(who *harness.Box, command, want string) {
		t.Helper()
		if result := who.Try(command); result.Status == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: got %+v, want %q", command, result, want)
		}
	}
	const terms = "sacctmgr -nP show assoc user=nobody format=account,maxjobs"

	student.Expect("sshare -nP -U -o account,user", "class|nobody")
	student.Expect("srun -Q printenv SLURM_JOB_ACCOUNT", "class")
	student.Expect(terms, "class|2")
	refused(stranger, "sbatch --wrap true", "Invalid account")
	refused(student, "sacctmgr -i modify user nobody set MaxJobs=9", "Access/permission denied")
	refused(student, "sacctmgr -i modify user nobody account=class set RawUsage=0", "Access/permission denied")
	refused(root, "sacctmgr -i delete user nobody", "through * or a Unix group")

	root.Run("sacctmgr -i modify user nobody set MaxJobs=4; sacctmgr -i add user nobody account=extra")
	student.Expect(terms, "class|4\nextra|")
	root.Run("sacctmgr -i add user @$(id -gn daemon) account=extra")
	stranger.Expect("srun -Q printenv SLURM_JOB_ACCOUNT", "extra")
}
