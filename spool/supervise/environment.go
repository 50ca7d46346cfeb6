package supervise

import (
	"sloop/compat/jobenv"
	"sloop/spool/layout"
	"sloop/spool/supervise/standin"
)

// defaultPath is for a script that was given none.
const defaultPath = "/usr/local/bin:/usr/bin:/bin"

func (a *attempt) spoolEntries() []string {
	return a.spool.JobEntries(layout.Inside{Job: a.job().ID, Supervisor: a.id})
}

// addOwnVariables adds what sloop, unlike Slurm, gives each process on a node.
func (a *attempt) addOwnVariables(env *jobenv.Env, node string) {
	env.Add(a.spoolEntries()...)
	a.standIns.Offer(env, a.spool, a.pretend(node))
	if a.setting.Site.Modules != nil {
		env.Set(standin.ModulesVariable, standin.SiteModules)
	}
	if a.tmpDir != "" {
		if systemTmp(env.Get("TMPDIR")) {
			env.Set("TMPDIR", a.tmpDir)
		}
		if a.setting.Open && systemTmp(env.Get("SLURM_TMPDIR")) {
			env.Set("SLURM_TMPDIR", a.tmpDir)
		}
	}
	if scratch := a.scratchDir; scratch != "" && env.Get("SCRATCH") == "" {
		env.Set("SCRATCH", scratch)
	}
}

// pretend reports whether a node has another name than the host.
func (a *attempt) pretend(node string) bool { return node != a.setting.Host.Name }
