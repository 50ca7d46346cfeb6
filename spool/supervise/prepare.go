package supervise

import (
	"bytes"
	"cmp"
	"errors"
	"os"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/release"
	"sloop/spool/site"
	"sloop/spool/wire"
)

// preparation is the errand that comes before a job's first process.
type preparation struct {
	TmpRoots []string
	// Nodes are those that get a TMPDIR each.
	Nodes []string
	Queue site.Queue
	Paths *pathPlan
	// The rest is for a job that has a script.
	Streams *streamPlan
	Login   *login
	// UserTmpDir is the TMPDIR that the user chose, which may be relative to WorkDir.
	UserTmpDir, WorkDir string
	Umask               uint32
}

// prepared is its outcome. The script's three streams come with it.
type prepared struct {
	Places site.Places
	// TmpDirError says why the user's own TMPDIR cannot be used.
	TmpDirError string
	Paths       filename.Streams `json:",omitzero"`
	Login       job.Environment
}

func (a *attempt) prepare() {
	plan := a.preparation()
	e := &errand{Prepare: plan}
	if !a.setting.Shared && plan.Login == nil {
		// Nearly every job is ready without a wait, and so without a child.
		if done := e.do(nil); !done.needsChild {
			a.onPrepared(done)
			return
		}
	}
	if plan.Streams != nil {
		plan.Streams.InChild = true
	}
	a.inChild(e, 0, a.onPrepared)
}

func (a *attempt) preparation() *preparation {
	j, payload := a.job(), a.launch.Payload
	plan := &preparation{TmpRoots: site.TmpRoots(a.id, j.ID, string(a.dir)), Queue: a.queue(), Paths: a.planPaths()}
	a.planNodes()
	if a.nodes.separate {
		plan.Nodes = a.nodes.names
	}
	if payload == nil {
		return plan
	}
	plan.Umask = payload.Umask
	plan.Streams = &streamPlan{Paths: filename.Paths(j), Append: j.OpenMode == job.OpenAppend, OldLogs: a.oldLogs()}
	plan.Streams.KeepsDirectories = !j.Slurm.Has(release.MakesLogDirectories)
	if a.setting.Open && !wire.IsStrict(lookUp(payload.Environment, wire.StrictVariable)) {
		plan.Streams.Fallback = filename.Under(j.SubmitDir, "slurm-"+j.ID.String()+"-")
	}
	if dir := lookUp(payload.Environment, "TMPDIR"); !site.IsSystemTmp(dir) {
		plan.UserTmpDir, plan.WorkDir = dir, j.WorkDir
	}
	if payload.LoginEnvironment {
		plan.Login = &login{User: j.User, Home: a.launch.Home, Shell: a.launch.Shell}
	}
	return plan
}

// lookUp finds one variable without unpacking the rest.
func lookUp(env job.Environment, name string) string {
	value, found := bytes.CutPrefix(env, []byte(name+"="))
	if !found {
		_, value, _ = bytes.Cut(env, []byte("\x00"+name+"="))
	}
	value, _, _ = bytes.Cut(value, []byte{0})
	return string(value)
}

func (p *preparation) do() (ready *prepared, streams []*os.File, err error) {
	ready = &prepared{}
	places := &ready.Places
	places.Scratch = p.Queue.MakeScratch()
	if p.Paths != nil {
		restore := setUmask(cmp.Or(p.Umask, 0o022))
		places.Maps, err = site.Provide(p.Paths.Site, places.Scratch, p.Paths.Needed)
		restore()
		if err != nil {
			return nil, nil, err
		}
	}
	if p.Streams != nil {
		plan := *p.Streams
		plan.Paths = resolveStreams(places.Maps, plan.Paths)
		restore := setUmask(p.Umask)
		ready.Paths, streams, err = plan.open()
		restore()
		if err != nil {
			return nil, nil, err
		}
	}
	if p.Login != nil {
		ready.Login = p.Login.environment()
	}
	if p.UserTmpDir != "" {
		ready.TmpDirError = makeUserTmpDir(places.Maps.Resolve(filename.Under(p.WorkDir, p.UserTmpDir)), p.UserTmpDir)
	}
	places.Tmp = site.MakeTmp(p.TmpRoots, p.Nodes)
	return ready, streams, nil
}

func (a *attempt) onPrepared(done outcome) {
	ready := done.Prepared
	if ready != nil {
		a.places = ready.Places
		a.places.SlurmTmp = a.setting.Open || a.mentions("SLURM_TMPDIR")
		if a.places.Tmp.Made {
			a.tmpDir = a.places.Tmp.Root
		}
	}
	switch {
	case a.cutShort:
		closeAll(done.files)
		a.clean()
	case ready == nil || a.launch.Payload != nil && len(done.files) != standardStreams:
		closeAll(done.files)
		a.failLaunch(errors.New(clip(done.Error)))
	case a.launch.Payload == nil:
		closeAll(done.files)
		a.furnishAndRun(ready, nil)
	default:
		a.runScript(ready, done.files)
	}
}

// runScript keeps the last of the script's streams as the job's log, and closes the others.
func (a *attempt) runScript(ready *prepared, streams []*os.File) {
	a.log = jobLog{streams[2], filename.Streams{Stdout: clip(ready.Paths.Stdout), Stderr: clip(ready.Paths.Stderr)}}
	a.announceAdaptations()
	if a.setting.Open {
		a.noteMovedOutput()
	}
	a.furnishAndRun(ready, streams)
	streams[0].Close()
	if streams[1] != streams[2] {
		streams[1].Close()
	}
}

func (a *attempt) furnishAndRun(ready *prepared, streams []*os.File) {
	if err := a.furnish(); err != nil {
		a.say("sloop: " + clip(err.Error()) + ".\n")
		a.failLaunch(errors.New(clip(err.Error())))
		return
	}
	a.run(ready, streams)
}
