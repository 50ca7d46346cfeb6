package container

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// docker is Docker or Podman. Each task has a container of its own, so a home
// stands for an image, which a task's files replace when it ends.
type docker struct {
	program
	// confinement begins the command line of a task.
	confinement func(*plan) arguments
}

func (docker) needsHome(*plan) bool { return false }

func tagOf(home string) string {
	hash := fnv.New64a()
	hash.Write([]byte(home))
	return fmt.Sprintf("localhost/sloop-container:%x", hash.Sum64())
}

func taskName(p *plan) string { return "sloop-" + p.Key + "-" + strconv.Itoa(os.Getpid()) }

// source returns the image to run, which it pulls from Docker Hub or its registry if need be.
func (d docker) source(p *plan, home string) (string, error) {
	name := p.image.reference()
	switch {
	case home != "":
		return tagOf(home), nil
	case d.run("image", "inspect", name) == nil:
		return name, nil
	case p.image.store != inRegistry:
		return "", fmt.Errorf("%s has no image %s", p.Engine, name)
	case p.image.registry == "":
		name = "docker.io/" + name
	}
	return name, d.run("pull", "--quiet", name)
}

func (d docker) create(p *plan, home string) error {
	name, err := d.source(p, "")
	if err != nil {
		return err
	}
	return errors.Join(d.run("tag", name, tagOf(home)), d.noteConfig(home))
}

// config is what an image says of how to run it.
type config struct {
	Env, Entrypoint []string
	WorkingDir      string
}

const configFile = "/config"

// noteConfig keeps the image's settings for the images that replace it.
func (d docker) noteConfig(home string) error {
	text, err := d.output("image", "inspect", "--format", "{{json .Config}}", tagOf(home))
	return errors.Join(err, os.WriteFile(home+configFile, []byte(text), 0o600))
}

func (d docker) inspect(p *plan, home string) ([]string, error) {
	text := readText(home + configFile)
	if home == "" {
		name, err := d.source(p, home)
		if err != nil {
			return nil, err
		}
		text, err = d.output("image", "inspect", "--format", "{{json .Config}}", name)
		if err != nil {
			return nil, err
		}
	}
	var c config
	err := json.Unmarshal([]byte(text), &c)
	return c.Env, err
}

func (d docker) command(p *plan, home string, argv, env []string) (*exec.Cmd, error) {
	name, err := d.source(p, home)
	if err != nil {
		return nil, err
	}
	args := d.confinement(p)
	args.add("--name", taskName(p), "--init", "--interactive")
	args.addIf(term.IsTerminal(0) && term.IsTerminal(1), "--tty")
	args.addIf(home == "" || !p.Writable, "--rm")
	args.addIf(!p.Writable, "--read-only")
	args.addIf(!p.Entrypoint, "--entrypoint=")
	args.addIf(p.WorkDir != "", "--workdir", p.WorkDir)
	args.addIf(hasAMD(), "--device=/dev/kfd", "--device=/dev/dri")
	for _, namespace := range []string{"net", "ipc", "uts"} {
		args.addIf(!slices.Contains(p.Unshare, namespace), "--"+namespace+"=host")
	}
	args.addIf(slices.Contains(p.Unshare, "net"), "--net=none")
	for _, m := range p.mounts {
		args.addIf(m.special(), "--tmpfs", m.target)
		args.addIf(!m.special(), "--volume", m.volume())
	}
	args.add(passEnvironment(env)...)
	args.add(name)
	return d.with(nil, append(args, argv...)...), nil
}

// finish keeps a task's files and nothing else. A commit would keep its
// environment too, secrets included, so the files are imported under the image's own settings.
func (d docker) finish(p *plan, home string) error {
	if !p.Writable {
		return nil
	}
	var c config
	if err := json.Unmarshal([]byte(readText(home+configFile)), &c); err != nil {
		return err
	}
	args := arguments{"import"}
	entrypoint, _ := json.Marshal(c.Entrypoint) // strings always encode
	args.addIf(len(c.Entrypoint) > 0, "--change", "ENTRYPOINT "+string(entrypoint))
	args.addIf(c.WorkingDir != "", "--change", "WORKDIR "+c.WorkingDir)
	previous, _ := d.output("image", "inspect", "--format", "{{.Id}}", tagOf(home))
	err := d.export(taskName(p), func(tar *os.File) error {
		importer := d.with(nil, append(args, "-", tagOf(home))...)
		importer.Stdin = tar
		return importer.Run()
	})
	err = errors.Join(err, d.run("rm", taskName(p)))
	if tags, _ := d.output("image", "inspect", "--format", "{{len .RepoTags}}", strings.TrimSpace(previous)); strings.TrimSpace(tags) == "0" {
		_ = d.run("rmi", strings.TrimSpace(previous)) // another task may still use it
	}
	return err
}

// export hands a container's files to take, as a tar stream.
func (d docker) export(container string, take func(tar *os.File) error) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	exporter := d.with(nil, "export", container)
	exporter.Stdout = writer
	err = errors.Join(exporter.Start(), writer.Close())
	if err != nil {
		return errors.Join(err, reader.Close())
	}
	return errors.Join(take(reader), reader.Close(), exporter.Wait())
}

func (d docker) save(p *plan, home string) error {
	if err := d.run("create", "--name", taskName(p), tagOf(home), "true"); err != nil {
		return err
	}
	err := d.export(taskName(p), func(tar *os.File) error { return squash(p.Save, tar, "-", "-tar") })
	return errors.Join(err, d.run("rm", taskName(p)))
}

func (d docker) remove(home string) error { return d.run("rmi", tagOf(home)) }
