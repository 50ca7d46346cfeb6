// Package contain gives Pyxis's options their meanings. It turns a task's command
// into one that runs this binary as the task's user, which then calls the engine.
package contain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/runner"
	"sloop/runner/container"
	"sloop/spool/stub"
	"sloop/spool/wire"
)

// Name is the name under which the binary must call Run.
const Name = "sloop-container"

// Wanted reports whether c asks for a container. Without an image or a name, the
// other options mean nothing.
func Wanted(c *job.Container) bool { return c != nil && (c.Image != "" || c.Name != "") }

// Check says why c cannot run: a bad value, or no engine on PATH. Engine is the
// one that the cluster names, or empty.
func Check(c *job.Container, engine string) error {
	if !Wanted(c) || stub.Current() == stub.All { // a dry run starts no container
		return nil
	}
	if err := container.Check(specOf(c, engine)); err != nil {
		return fmt.Errorf("pyxis: %w", err)
	}
	return nil
}

func specOf(c *job.Container, engine string) container.Spec {
	return container.Spec{
		Engine: engine, Image: c.Image, Name: c.Name, Mounts: slices.Clone(c.Mounts), WorkDir: c.WorkDir,
		Keep: c.Env, Save: c.Save, Unshare: c.Unshare,
		MountHome: c.MountHome == job.Yes, RemapRoot: c.RemapRoot == job.Yes,
		Entrypoint: c.Entrypoint == job.Yes, Writable: c.Writable == job.Yes,
	}
}

// Step is what the tasks that share a container have in common.
type Step struct {
	Engine string
	// Key differs from that of every other step on the host, and is fit to name a file.
	Key   string
	Tasks int
	// Memory is the step's limit in bytes, or 0.
	Memory int64
	// Script is the path of the batch script, which is mounted, or empty for srun's tasks.
	Script string
}

// Wrap returns command as it runs in c, or unchanged where none is Wanted. The
// program is then Argv[0], which is looked up inside the container.
func Wrap(command runner.Command, c *job.Container, step Step) runner.Command {
	if !Wanted(c) {
		return command
	}
	spec := specOf(c, step.Engine)
	spec.Key, spec.Tasks, spec.Memory = step.Key, step.Tasks, step.Memory
	if step.Script != "" {
		spec.Forward = true
		spec.Mounts = append(spec.Mounts, step.Script+":"+step.Script+":ro")
	}
	text, _ := json.Marshal(spec) // it holds nothing that cannot be encoded
	command.Path, command.Argv = wire.Self(), append([]string{Name, string(text)}, command.Argv...)
	command.Hostname = "" // engines need setuid helpers, which do not work in our user namespace
	return command
}

// Run is the task that Wrap made. It returns the exit status, which for a death
// by signal is a shell's.
func Run(args []string, log io.Writer) (int, error) {
	var spec container.Spec
	if len(args) < 2 || json.Unmarshal([]byte(args[0]), &spec) != nil {
		return 0, errors.New("only a job's supervisor starts this process")
	}
	spec.IfImageSets = map[string][]string{
		"PYTORCH_VERSION": {"RANK=" + os.Getenv("SLURM_PROCID"), "LOCAL_RANK=" + os.Getenv("SLURM_LOCALID")},
	}
	// The job's private TMPDIR would otherwise name nothing.
	if dir := os.Getenv("TMPDIR"); strings.HasPrefix(dir, "/") && !strings.Contains(dir, ":") && isDirectory(dir) {
		spec.Mounts = slices.Insert(spec.Mounts, 0, dir)
	}
	status, err := container.Run(spec, args[1:], log)
	return job.ExitOf(status).ShellStatus(), err
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
