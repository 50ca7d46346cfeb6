package supervise

import (
	"sloop/compat/jobenv"
	"sloop/spool/layout"
	"sloop/spool/supervise/standin"
	"sloop/spool/watch"
	"sloop/spool/wire"
)

// defaultPath is for a script that was given none.
const defaultPath = "/usr/local/bin:/usr/bin:/bin"

func (a *attempt) spoolEntries() []string {
	entries := a.spool.JobEntries(layout.Inside{Job: a.job().ID, Supervisor: a.id})
	if version := a.job().Slurm; version != 0 {
		entries = append(entries, wire.VersionVariable+"="+version.String())
	}
	return entries
}

// addOwnVariables adds what sloop, unlike Slurm, gives each process on a node.
func (a *attempt) addOwnVariables(env *jobenv.Env, node string) {
	inside := a.spoolEntries()
	a.places.Offer(env, layout.JobVariable+"="+env.Get(layout.JobVariable) == inside[1])
	env.Add(inside...)
	env.Set(watch.FileVariable, a.dir.Events())
	a.standIns.Offer(env, a.spool, a.standInNode(node), a.wrappers())
	a.commands().Offer(env)
	a.rehearsal.Stub.Offer(env, a.spool)
	standin.OfferConda(env, a.job().Site)
	if a.setting.Site.Modules != nil {
		env.Set(standin.ModulesVariable, standin.SiteModules)
	}
}

// commands are the stand-ins of the job's profile.
func (a *attempt) commands() standin.Commands {
	commands, err := standin.InstallCommands(string(a.dir), a.job())
	if err != nil {
		a.logError("cannot write the stand-in commands: " + err.Error())
	}
	return commands
}

func (a *attempt) standInNode(name string) standin.Node {
	node := standin.Node{Pretend: a.pretend(name), PretendGPUs: a.pretendsGPUs(name)}
	if address, known := a.nodes.addresses[name]; known {
		node.Address = address.String()
	}
	return node
}

// wrappers is the directory behind which sloop's commands go on PATH, if any.
func (a *attempt) wrappers() string {
	if site := a.job().Site; site != nil {
		return site.Wrappers
	}
	return ""
}
