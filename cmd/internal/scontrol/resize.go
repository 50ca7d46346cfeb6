package scontrol

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/jobtext"
	"sloop/spool/wire"
)

// writeResizeScripts leaves two files with which the script of a running job corrects its variables. Slurm does so only inside a job.
func (s *session) writeResizeScripts(ref job.Ref) error {
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	if len(jobs) != 1 || jobs[0].ResizeTime == 0 {
		return err
	}
	j, shares := jobs[0], jobs[0].Allocation.Shares
	nodes, count := strconv.Quote(jobtext.NodeList(shares)), strconv.Itoa(len(shares))
	var sh, csh []byte
	for _, variable := range [][2]string{
		{"NODELIST", nodes}, {"JOB_NODELIST", nodes}, {"NNODES", count}, {"JOB_NUM_NODES", count},
		{"JOB_CPUS_PER_NODE", strconv.Quote(jobenv.CPUsPerNode(j, shares))},
	} {
		sh = fmt.Appendf(sh, "export SLURM_%s=%s\n", variable[0], variable[1])
		csh = fmt.Appendf(csh, "setenv SLURM_%s %s\n", variable[0], variable[1])
	}
	for _, name := range []string{"NPROCS", "NTASKS", "TASKS_PER_NODE"} {
		sh, csh = fmt.Appendf(sh, "unset SLURM_%s\n", name), fmt.Appendf(csh, "unsetenv SLURM_%s\n", name)
	}
	stem := fmt.Sprintf("./slurm_job_%d_resize", j.ID)
	if err := errors.Join(os.WriteFile(stem+".sh", sh, 0o700), os.WriteFile(stem+".csh", csh, 0o700)); err != nil {
		return err
	}
	s.call.Printf("To reset Slurm environment variables, execute\n  For bash or sh shells:  . %s.sh\n  For csh shells:         source %[1]s.csh\n", stem)
	return nil
}
