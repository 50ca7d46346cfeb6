package container

import (
	"fmt"
	"os"
	"os/exec"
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
// It notes its choice in p.Engine.
func findEngine(p *plan) (engine, error) {
	names := []string{"enroot", "apptainer", "singularity", "podman", "docker"}
	switch {
	case p.name != "" && madeBy(p.home()) != "":
		names = []string{madeBy(p.home())}
	case p.Engine != "":
		names = []string{p.Engine}
	case p.image.path != "":
		names = []string{"enroot", "apptainer", "singularity"}
	case p.image.store == inPodman:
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
		if p.image.store == inPodman {
			return nil, fmt.Errorf("%s cannot read Podman's images", p.Engine)
		}
		return apptainer{path}, nil
	case p.image.path != "":
		return nil, fmt.Errorf("%s cannot run an image file; enroot and Apptainer can", p.Engine)
	case p.Engine == "podman":
		return docker{path, podmanRun}, nil
	}
	return docker{path, dockerRun}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
