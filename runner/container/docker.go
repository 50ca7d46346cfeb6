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

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// docker is Docker or Podman. Each task has a container of its own, so a home
// stands for an image, which a task's files replace when it ends.
type docker struct {
	program
	isPodman bool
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
	case p.image.store != "docker":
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
		if text, err = d.output("image", "inspect", "--format", "{{json .Config}}", name); err != nil {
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

// passEnvironment names the task's own variables without their values, which any user could read in ps.
func passEnvironment(env []string) (args arguments) {
	for _, entry := range env {
		if name := nameOf(entry); name+"="+os.Getenv(name) == entry {
			entry = name
		}
		args.addIf(isWord("x"+nameOf(entry), "") && entry != "", "--env", entry)
	}
	return args
}

// confinement begins the command line with what keeps the container the user's and the job's.
func (d docker) confinement(p *plan) arguments {
	if d.isPodman {
		// With no cgroup of its own, it stays in the job's.
		args := arguments{"--cgroup-manager=cgroupfs", "run", "--cgroups=disabled", "--runtime=crun"}
		args.add(ulimit("nofile", unix.RLIMIT_NOFILE), ulimit("nproc", unix.RLIMIT_NPROC), "--log-driver=none", "--security-opt=label=disable")
		args.addIf(os.Geteuid() != 0 && !p.RemapRoot, "--userns=keep-id")
		args.addIf(os.Geteuid() == 0 || p.RemapRoot, "--user=0")
		args.addIf(hasNVIDIA(), "--device=nvidia.com/gpu=all")
		args.addIf(inherited() > 0, "--preserve-fds", strconv.Itoa(inherited()))
		return args
	}
	args := arguments{"run", "--user", fmt.Sprint(os.Geteuid(), ":", os.Getegid())}
	if p.RemapRoot {
		args[2] = "0:0"
	}
	memory, cpus := strconv.FormatInt(p.Memory, 10), allowedCPUs()
	args.addIf(p.Memory > 0, "--memory", memory, "--memory-swap", memory)
	args.addIf(cpus != "", "--cpuset-cpus", cpus)
	args.addIf(hasNVIDIA(), "--gpus=all")
	return args
}

// ulimit passes one of the task's limits on, where Podman would try to raise it.
func ulimit(name string, resource int) string {
	var limit unix.Rlimit
	_ = unix.Getrlimit(resource, &limit) // it knows both resources
	pids, err := strconv.ParseUint(strings.TrimSpace(readText("/proc/sys/kernel/pid_max")), 10, 64)
	if resource == unix.RLIMIT_NPROC && err == nil { // Podman lowers its own to this
		limit = unix.Rlimit{Cur: min(limit.Cur, pids), Max: min(limit.Max, pids)}
	}
	return fmt.Sprintf("--ulimit=%s=%d:%d", name, int64(limit.Cur), int64(limit.Max))
}

// inherited counts the descriptors from 3 on that the task was given, such as PMI's.
func inherited() (count int) {
	for ; ; count++ {
		if flags, err := unix.FcntlInt(uintptr(3+count), unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 {
			return count
		}
	}
}

func allowedCPUs() string {
	_, rest, _ := strings.Cut(readText("/proc/self/status"), "Cpus_allowed_list:\t")
	list, _, _ := strings.Cut(rest, "\n")
	return list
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
	if err = errors.Join(exporter.Start(), writer.Close()); err != nil {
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
