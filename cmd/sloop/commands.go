package main

import (
	"slices"

	"sloop/cmd/internal/check"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/complete"
	"sloop/cmd/internal/doctor"
	"sloop/cmd/internal/export"
	"sloop/cmd/internal/guard"
	"sloop/cmd/internal/initialize"
	"sloop/cmd/internal/inject"
	"sloop/cmd/internal/module"
	"sloop/cmd/internal/monitor"
	"sloop/cmd/internal/newscript"
	"sloop/cmd/internal/nvidiasmi"
	"sloop/cmd/internal/rehearse"
	"sloop/cmd/internal/remote"
	"sloop/cmd/internal/sacct"
	"sloop/cmd/internal/sacctmgr"
	"sloop/cmd/internal/salloc"
	"sloop/cmd/internal/sattach"
	"sloop/cmd/internal/sbatch"
	"sloop/cmd/internal/sbcast"
	"sloop/cmd/internal/scancel"
	"sloop/cmd/internal/scontrol"
	"sloop/cmd/internal/scrontab"
	"sloop/cmd/internal/sdiag"
	"sloop/cmd/internal/seff"
	"sloop/cmd/internal/serve"
	"sloop/cmd/internal/sgather"
	"sloop/cmd/internal/sinfo"
	"sloop/cmd/internal/slurmrestd"
	"sloop/cmd/internal/sprio"
	"sloop/cmd/internal/squeue"
	"sloop/cmd/internal/sreport"
	"sloop/cmd/internal/srun"
	"sloop/cmd/internal/sshare"
	"sloop/cmd/internal/sstat"
	"sloop/cmd/internal/strigger"
	"sloop/cmd/internal/stub"
	"sloop/cmd/internal/supervisor"
	"sloop/cmd/internal/why"
)

// slurmCommands have a link each.
var slurmCommands = []*cli.Command{
	sbatch.Command, srun.Command, salloc.Command, sattach.Command, sbcast.Command, sgather.Command,
	squeue.Command, sinfo.Command, scancel.Command, scontrol.Command,
	sacct.Command, sstat.Command, seff.Command,
	sacctmgr.Command, sprio.Command, sshare.Command, sreport.Command, sdiag.Command, scrontab.Command, strigger.Command, slurmrestd.Command,
}

// ownCommands follow the word sloop.
func ownCommands() []*cli.Command {
	return []*cli.Command{
		rehearse.NewCommand(slurmNames), check.Command, newscript.Command, why.Command, inject.Command, monitor.Command,
		doctor.Command, initialize.Command, export.Command, module.Command,
		serve.Serve(slurmNames), serve.Stop(), serve.Resume(), serve.Repair(), serve.Prune(),
		complete.New(func() []*cli.Command { return slices.Concat(slurmCommands, ownCommands()) }),
		{Name: "commands", Summary: "list the Slurm commands that sloop provides", Run: printSlurmNames},
		{Name: "version", Summary: "print sloop's own version", Run: printVersion},
		{Name: "help", Summary: "list the commands, or describe one", Run: help},
	}
}

// roles are the processes that sloop itself starts.
func roles() []*cli.Command {
	return []*cli.Command{
		serve.Dispatcher(slurmNames), supervisor.Command, supervisor.Errand, supervisor.Contain, srun.TaskProlog, srun.StandIn,
		guard.Command, rehearse.Keeper, rehearse.Overlay, stub.Command, remote.SSH, remote.SCP, remote.PDSH, nvidiasmi.Command,
	}
}

func slurmNames() []string {
	names := make([]string, len(slurmCommands))
	for i, command := range slurmCommands {
		names[i] = command.Name
	}
	return names
}
