package test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"sloop/spool/wire"
	"sloop/test/harness"
)

const roomy = "[host]\ncpus = 4\n"

func expectRefusal(box *harness.Box, script, message string) {
	box.T.Helper()
	if result := box.Try(script); result.Status == 0 || !strings.Contains(result.Stderr, message) {
		box.T.Errorf("%s gave %+v, want a refusal with %q", script, result, message)
	}
}

func TestServiceRunsJobsAsTheirOwners(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, roomy)
	for _, box := range []*harness.Box{s.First, s.Second} {
		name := box.User.Name
		box.Expect(fmt.Sprintf("sbatch -Q -W -o %s --wrap 'id -un; srun id -u' && stat -c %%U %[1]s && cat %[1]s", name),
			fmt.Sprintf("%s\n%[1]s\n%d", name, box.User.UID))
	}
	s.Second.Expect("squeue -h -t all -S i -o %u | paste -sd,", "nobody,daemon")
	s.Second.Expect("scontrol write batch_script 1 - 2>&1", "job script retrieval failed: Invalid user id")
	expectRefusal(s.Second, "sloop stop", "Invalid user id")
	expectRefusal(s.Second, "cat $SLOOP_SPOOL/data/journal", "Permission denied")
}

func TestServiceRestartLeavesJobsRunning(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, roomy)
	s.First.Run(fmt.Sprintf("sbatch --wrap 'touch up; %s; exit 4'; sbatch --wrap '%s'", waitFor("one"), waitFor("two")))
	s.First.Await("ls up", "up")
	s.Stop()
	expectRefusal(s.First, "touch one; squeue", "Unable to contact slurm controller")
	s.Start()
	s.First.Await("sacct -nXP -o State,ExitCode | paste -sd,", "FAILED|4:0,RUNNING|0:0")
	s.First.Await("touch two; sacct -nXP -j 2 -o State", "COMPLETED")
}

func TestServiceReloadsOnlyAGoodConfiguration(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, roomy)
	s.First.With("SLOOP_CPUS=99", "SLOOP_CONF=/etc/shadow").Expect("sinfo -h -o %c", "4")
	s.Root.WriteFile(s.Root.Conf, "[host]\ncpu = 6\n")
	expectRefusal(s.Root, "scontrol reconfigure", "cluster.toml:2")
	s.First.Expect("sbatch -Q -W -o /dev/null --wrap true; sinfo -h -o %c", "4")
	s.Root.WriteFile(s.Root.Conf, "[host]\ncpus = 6\n")
	s.Signal(syscall.SIGHUP)
	s.First.Await("sinfo -h -o %c", "6")
}

func TestServiceBoundsEachUser(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, roomy+"[per_user]\njobs = 5\nconnections = 3\nrequest_size = \"1M\"\nspool_size = \"1M\"\n")
	flooder := s.Second
	flooder.Run("{ echo '#!/bin/sh'; yes '# padding' | head -c 600000; } >big; cat big big >bigger")
	expectRefusal(flooder, "sbatch -H bigger", "request is too large")
	flooder.Run("sbatch -H big")
	expectRefusal(flooder, "echo >>big; sbatch -H big", "bytes of the spool")
	expectRefusal(flooder, "sbatch -H -a 1-5 --wrap true", "at most 5 jobs")
	// A connection counts for a moment after it is closed, so the last to wait may be refused itself.
	for full := false; !full; {
		s.Root.Run("scancel -n wrap")
		flooder.Run("rm -f waiting; touch waiting; for i in 1 2 3; do sbatch -W -H --wrap true >>waiting 2>&1 & until [ $(wc -l <waiting) -ge $i ]; do :; done; done")
		flooder.Await("{ cat waiting; squeue; } 2>&1 | grep -o -m 1 'at most 3 commands'", "at most 3 commands")
		full = !strings.Contains(flooder.Run("cat waiting"), "at most")
	}
	s.First.Expect("sbatch -Q -W -o out --wrap 'echo served'; cat out", "served")
	s.Root.Run("scancel -u daemon")
}

func TestStalledAndGarbledClientsAffectOnlyThemselves(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t))
	box.Run("sbatch -H --wrap true")
	header := `{"Method":"submit"}`
	frame := func(body string) string { return string([]byte{0, 0, 0, byte(len(body)), 0}) + body }
	for _, text := range []string{
		"", "\x00\x00", "GET / HTTP/1.1\r\n\r\n", frame("{]"), frame(header), frame(`{"Method":"no-such"}`),
		frame(header) + frame(`{"Components":[]}`),
		frame(header) + frame(`{"Components":[{"Array":{"Tasks":[{"First":1,"Last":9,"Step":0}]}}],"Payload":{}}`),
		frame(header) + frame(`{"Components":[{"Tasks":-1}],"Payload":{}}`),
	} {
		conn, err := wire.Dial(box.Spool + "/socket")
		if err == nil {
			defer conn.Close()
			_, err = conn.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	box.Expect("sbatch --parsable -W --wrap true; squeue -h -t all -S i -o %i | paste -sd,", "2\n1,2")
}
