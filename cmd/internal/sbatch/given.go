package sbatch

import (
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/profile"
	"sloop/compat/jobenv"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// Given is what a job from slurmrestd has in place of a script's file and this process's environment.
// As in Slurm, its script's directives are not read.
type Given struct {
	Script []byte
	// Argv begins with the script's name.
	Argv, Environment []string
}

// Queue is sbatch for such a job, with the call's options. It prints only warnings and errors.
func Queue(c *cli.Call, given *Given) (receipt *wire.Receipt, status int) {
	b := &batch{given: given}
	if err := b.prepare(c); err != nil {
		return nil, b.report(c, err)
	}
	client, err := wire.NewClient()
	if err == nil {
		receipt, err = b.submit(c, client)
	}
	if err != nil {
		return nil, b.report(c, err)
	}
	return receipt, 0
}

// environment lays the variables of a profile, which may be nil, over the job's.
func (g *Given) environment(p *profile.Profile) []string {
	env := jobenv.NewEnv(g.Environment)
	if p != nil {
		env.Add(p.Entries()...)
	}
	return env.Entries()
}

func (g *Given) describe(o *option.Options) {
	if len(g.Argv) > 0 {
		o.Command, o.Arguments = g.Argv[0], g.Argv[1:]
	}
	if !o.Given("job-name") {
		o.Name = "allocation" // as sacct calls a job with no name
	}
}
