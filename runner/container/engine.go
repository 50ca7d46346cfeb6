package container

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// engine is an installed program that runs containers. The files of a container
// that has a home last from create to remove; one without runs from its image.
type engine interface {
	// needsHome reports whether the plan's tasks cannot each run from the image alone.
	needsHome(p *plan) bool
	create(p *plan, home string) error
	// inspect returns the image's environment.
	inspect(p *plan, home string) ([]string, error)
	// command runs argv with env, in which the job's and the image's are already weighed.
	command(p *plan, home string, argv, env []string) (*exec.Cmd, error)
	// finish follows each task of a container that has a home.
	finish(p *plan, home string) error
	save(p *plan, home string) error
	remove(home string) error
}

// findEngine prefers the engine that made a named container, and then the order of the list.
func findEngine(p *plan) (engine, error) {
	names := []string{"enroot", "apptainer", "singularity", "podman", "docker"}
	switch {
	case p.name != "" && madeBy(p.home()) != "":
		names = []string{madeBy(p.home())}
	case p.Engine != "":
		names = []string{p.Engine}
	case p.image.path != "":
		names = names[:3]
	case p.image.store == "podman":
		names = []string{"enroot", "podman"}
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		p.Engine = name
		return newEngine(program(path), p)
	}
	return nil, fmt.Errorf("no container engine for this image is installed: looked for %s", strings.Join(names, ", "))
}

func newEngine(path program, p *plan) (engine, error) {
	switch {
	case p.Engine == "enroot":
		return enroot{path}, nil
	case slices.ContainsFunc(p.mounts, func(m mount) bool { return m.source == sourceUmount }):
		return nil, fmt.Errorf("%s has no umount mounts; enroot has", p.Engine)
	case p.Engine == "apptainer" || p.Engine == "singularity":
		if p.image.store == "podman" {
			return nil, fmt.Errorf("%s cannot read Podman's images", p.Engine)
		}
		return apptainer{path}, nil
	case p.image.path != "":
		return nil, fmt.Errorf("%s cannot run an image file; enroot and Apptainer can", p.Engine)
	}
	return docker{path, p.Engine == "podman"}, nil
}

// program is the path of an executable.
type program string

func (p program) with(env []string, args ...string) *exec.Cmd {
	command := exec.Command(string(p), args...)
	command.Env = env
	return command
}

// output runs the program, and makes an error of its complaints if it fails.
func (p program) output(args ...string) (string, error) {
	out, err := p.with(nil, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(string(p)), args[0], err, bytes.TrimSpace(failed.Stderr))
	}
	return string(out), err
}

func (p program) run(args ...string) error {
	_, err := p.output(args...)
	return err
}

// arguments collects a command line.
type arguments []string

func (a *arguments) add(words ...string) { *a = append(*a, words...) }

func (a *arguments) addIf(condition bool, words ...string) {
	if condition {
		a.add(words...)
	}
}

// parseEnvironment returns the NAME=value lines of text.
func parseEnvironment(text string) (entries []string) {
	for line := range strings.Lines(text) {
		if name, _, ok := strings.Cut(line, "="); ok && isWord("x"+name, "") && name != "" {
			entries = append(entries, strings.TrimSuffix(line, "\n"))
		}
	}
	return entries
}

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// hasNVIDIA and hasAMD report whether the task was given a real GPU.
func hasNVIDIA() bool {
	return os.Getenv("CUDA_VISIBLE_DEVICES") != "" && (exists("/dev/nvidiactl") || exists("/dev/dxg"))
}

func hasAMD() bool { return os.Getenv("ROCR_VISIBLE_DEVICES") != "" && exists("/dev/kfd") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
