package container

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// apptainer is Apptainer or Singularity. A home holds a sandbox.
type apptainer struct{ program }

const sandbox = "/root"

func (apptainer) needsHome(p *plan) bool { return p.Writable }

func (apptainer) source(p *plan, home string) string {
	switch {
	case home != "":
		return home + sandbox
	case p.image.path != "":
		return p.image.path
	case p.image.store != inDocker:
		return "docker://" + p.image.reference()
	case !strings.Contains(p.image.name, ":"):
		return "docker-daemon:" + p.image.reference() + ":latest"
	}
	return "docker-daemon:" + p.image.reference()
}

func (a apptainer) create(p *plan, home string) error {
	return a.run("build", "--force", "--fix-perms", "--sandbox", home+sandbox, a.source(p, ""))
}

// isolation begins a command that shows the container none of the user's directories.
func isolation(verb, dir string) arguments {
	args := arguments{verb, "--no-eval", "--no-mount", "home,cwd", "--pwd", dir}
	args.addIf(os.Geteuid() == 0, "--userns")                            // otherwise it wants capabilities that root lacks in a container
	args.addIf(unix.Access("/dev/fuse", unix.W_OK) != nil, "--unsquash") // with no FUSE, a user cannot mount an image
	return args
}

// inspect asks the container. An image that enroot made has its variables in /etc/environment.
func (a apptainer) inspect(p *plan, home string) ([]string, error) {
	out, err := a.output(append(isolation("exec", "/"), "--cleanenv", a.source(p, home),
		"/bin/sh", "-c", "[ ! -e /etc/rc ] || cat /etc/environment; env")...)
	return slices.DeleteFunc(parseEnvironment(out), func(entry string) bool { return isApptainers(entry) || entry == "LANG=C" }), err
}

// isApptainers reports whether Apptainer or its shell sets a variable in every container.
func isApptainers(entry string) bool {
	name := nameOf(entry)
	return strings.HasPrefix(name, "APPTAINER") || strings.HasPrefix(name, "SINGULARITY") ||
		slices.Contains([]string{"HOME", "PWD", "OLDPWD", "SHLVL", "TERM", "PS1", "PROMPT_COMMAND", "_"}, name) ||
		entry == "LD_LIBRARY_PATH=/.singularity.d/libs"
}

func (a apptainer) command(p *plan, home string, argv, env []string) (*exec.Cmd, error) {
	verb := "exec"
	if p.Entrypoint {
		verb = "run"
	}
	args := append(arguments{"--silent"}, isolation(verb, cmp.Or(p.WorkDir, "/"))...)
	args.addIf(p.Writable, "--writable")
	args.addIf(p.RemapRoot && os.Geteuid() != 0, "--fakeroot")
	// Its further pretence runs a program of the host's, which many images cannot.
	args.addIf(p.RemapRoot && p.Engine == "apptainer", "--ignore-fakeroot-command")
	args.addIf(hasNVIDIA(), "--nv")
	args.addIf(hasAMD(), "--rocm")
	for _, namespace := range p.Unshare {
		args.add("--" + namespace)
		args.addIf(namespace == "net", "--network=none")
	}
	for _, m := range p.mounts {
		args.addIf(m.special(), "--scratch", m.target)
		args.addIf(!m.special(), "--bind", m.volume())
		if p.Writable {
			if err := makeMountPoint(home+sandbox, m); err != nil {
				return nil, err
			}
		}
	}
	args.add(a.source(p, home))
	return a.with(a.environment(p, env), append(args, argv...)...), nil
}

// environment gives Apptainer our own variables, and with its prefix those that differ.
func (apptainer) environment(p *plan, env []string) []string {
	own := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !slices.Contains(env, entry) && nameOf(entry) != "PATH" })
	for _, entry := range env {
		if name := nameOf(entry); !isApptainers(entry) && (!slices.Contains(own, entry) || name == "PATH" || slices.Contains(p.Keep, name)) {
			own = append(own, strings.ToUpper(p.Engine)+"ENV_"+entry)
		}
	}
	return own
}

// makeMountPoint does what Apptainer cannot in a writable sandbox. It follows
// none of the image's links out of it.
func makeMountPoint(dir string, m mount) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	target := "." + m.target
	if _, err := root.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if info, err := os.Stat(m.source); m.special() || err != nil || info.IsDir() {
		return root.MkdirAll(target, 0o755)
	}
	return errors.Join(root.MkdirAll(filepath.Dir(target), 0o755), root.WriteFile(target, nil, 0o644))
}

func (apptainer) finish(*plan, string) error { return nil }

func (apptainer) save(p *plan, home string) error { return squash(p.Save, nil, home+sandbox) }

func (apptainer) remove(string) error { return nil }
