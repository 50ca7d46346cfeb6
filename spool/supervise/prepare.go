package supervise

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/wire"
)

// preparation is the errand that comes before a job's first process.
type preparation struct {
	TmpDirs, ScratchDirs []string
	// The rest is for a job that has a script.
	Streams *streamPlan
	Login   *login
	// UserTmpDir is the TMPDIR that the user chose, which may be relative to WorkDir.
	UserTmpDir, WorkDir string
	Umask               uint32
}

// prepared is its outcome. The script's three streams come with it.
type prepared struct {
	// TmpDir and Scratch are empty where they could not be made.
	TmpDir, Scratch string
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
	plan := &preparation{TmpDirs: tmpDirs(j.ID, a.id), ScratchDirs: a.scratchDirs()}
	if payload == nil {
		return plan
	}
	plan.Umask = payload.Umask
	plan.Streams = &streamPlan{Paths: filename.Paths(j), Append: j.OpenMode == job.OpenAppend}
	if a.setting.Open && !wire.IsStrict(lookUp(payload.Environment, wire.StrictVariable)) {
		plan.Streams.Fallback = filename.Under(j.SubmitDir, "slurm-"+j.ID.String()+"-")
	}
	if dir := lookUp(payload.Environment, "TMPDIR"); !systemTmp(dir) {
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
	if p.Streams != nil {
		restore := setUmask(p.Umask)
		ready.Paths, streams, err = p.Streams.open()
		restore()
		if err != nil {
			return nil, nil, err
		}
	}
	if p.Login != nil {
		ready.Login = p.Login.environment()
	}
	if p.UserTmpDir != "" {
		ready.TmpDirError = makeUserTmpDir(p.WorkDir, p.UserTmpDir)
	}
	ready.TmpDir, ready.Scratch = makeTmpDir(p.TmpDirs), makeScratch(p.ScratchDirs)
	return ready, streams, nil
}

// makeUserTmpDir returns Slurm's complaint where dir cannot serve as TMPDIR, or else "".
func makeUserTmpDir(workDir, dir string) string {
	path := filename.Under(workDir, dir)
	madeErr := os.Mkdir(path, 0o700)
	switch info, err := os.Stat(path); {
	case err != nil:
		return "Unable to create TMPDIR [" + dir + "]: " + message.Strerror(cmp.Or(madeErr, err))
	case !info.IsDir():
		return "TMPDIR [" + dir + "] is not a directory"
	case unix.Access(path, unix.W_OK|unix.X_OK) != nil:
		return "TMPDIR [" + dir + "] is not writeable" //nolint:misspell // Slurm's spelling
	}
	return ""
}

// makeScratch returns the first of dirs that is or can be made writable, or else "".
func makeScratch(dirs []string) string {
	for _, dir := range dirs {
		writable := func() bool { return unix.Access(dir+"/.", unix.W_OK) == nil }
		if writable() || os.MkdirAll(dir, 0o700) == nil && writable() {
			return dir
		}
	}
	return ""
}

// makeTmpDir makes the first of dirs that it can, or else returns "". Where
// someone has taken the name, it picks another.
func makeTmpDir(dirs []string) string {
	for _, dir := range dirs {
		err := os.Mkdir(dir, 0o700)
		if errors.Is(err, os.ErrExist) {
			dir, err = os.MkdirTemp(filepath.Split(dir))
		}
		if err == nil {
			return dir
		}
	}
	return ""
}

func (a *attempt) onPrepared(done outcome) {
	ready := done.Prepared
	if ready != nil {
		a.tmpDir, a.scratchDir = ready.TmpDir, ready.Scratch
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
		a.run(ready, nil)
	default:
		a.useLog(done.files[2], filename.Streams{Stdout: clip(ready.Paths.Stdout), Stderr: clip(ready.Paths.Stderr)})
		a.run(ready, done.files)
		done.files[0].Close()
		if done.files[1] != done.files[2] {
			done.files[1].Close()
		}
	}
}
