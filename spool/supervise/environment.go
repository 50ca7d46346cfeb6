package supervise

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/jobenv"
	"sloop/spool/layout"
	"sloop/spool/supervise/standin"
)

// tmpPrefix begins the name of a job's private TMPDIR.
const tmpPrefix = "sloop-job-"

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

// systemTmp reports whether dir is no choice of the user's: unset, a directory
// that other programs share, or the private one of the job that submitted this.
func systemTmp(dir string) bool {
	if dir == "" {
		return true
	}
	dir = filepath.Clean(dir)
	return slices.Contains([]string{"/tmp", "/var/tmp", "/usr/tmp", "/dev/shm", "/private/tmp"}, dir) ||
		filepath.Dir(dir) == "/tmp/user" || // pam_tmpdir
		strings.HasPrefix(dir, "/var/folders/") && filepath.Base(dir) == "T" || // macOS
		strings.HasPrefix(filepath.Base(dir), tmpPrefix)
}

// tmpName is a name for the job's TMPDIR that no other user can foresee. It is
// short, as programs put sockets there.
func (a *attempt) tmpName() string {
	return tmpPrefix + a.job().ID.String() + "-" + strconv.FormatUint(rand.Uint64()>>16, 36)
}

// scratchPlace is where the job's owner has a lasting directory for SCRATCH.
func (a *attempt) scratchPlace() string {
	if a.setting.Shared {
		return filepath.Join(a.launch.Home, ".local/state/sloop/scratch")
	}
	return string(a.spool) + "/scratch"
}
