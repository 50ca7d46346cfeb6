package container

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strings"
)

// enroot always unpacks an image. A home is its data directory, with one container.
type enroot struct{ program }

const enrootName = "root"

func (enroot) needsHome(*plan) bool { return true }

// in runs enroot on a home.
func (e enroot) in(home string, args ...string) error {
	return program("env").run(append([]string{"ENROOT_DATA_PATH=" + home, string(e.program)}, args...)...)
}

func (e enroot) create(p *plan, home string) error {
	file := p.image.path
	if file == "" {
		file = home + "/image.sqsh"
		defer os.Remove(file)
		if err := e.in(home, "import", "--output", file, enrootAddress(p.image)); err != nil {
			return err
		}
	}
	return e.in(home, "create", "--force", "--name", enrootName, file)
}

func enrootAddress(i image) string {
	if i.store != inRegistry {
		return string(i.store) + "://" + i.reference()
	}
	address := "docker://"
	if i.user != "" {
		address += i.user + "@"
	}
	if i.registry != "" {
		address += i.registry + "#"
	}
	return address + i.name
}

func (enroot) inspect(_ *plan, home string) ([]string, error) {
	return parseEnvironment(readText(home + "/" + enrootName + "/etc/environment")), nil
}

// imageWorkDir reads the `cd "DIR" && ...` line of the script that holds an image's entrypoint.
func imageWorkDir(home string) string {
	_, rest, _ := strings.Cut(readText(home+"/"+enrootName+"/etc/rc"), "\ncd \"")
	dir, _, _ := strings.Cut(rest, `"`)
	return cmp.Or(dir, "/")
}

func (e enroot) command(p *plan, home string, argv, env []string) (*exec.Cmd, error) {
	args := arguments{"start"}
	args.addIf(p.Writable, "--rw")
	args.addIf(p.RemapRoot, "--root")
	args.addIf(hasNVIDIA(), "--env", "NVIDIA_VISIBLE_DEVICES=all")
	if !p.Entrypoint {
		rc, err := plainRC(p, home)
		if err != nil {
			return nil, err
		}
		args.add("--rc", rc)
	}
	for _, m := range p.mounts {
		args.add("--mount", enrootMount(m))
	}
	args.add(passEnvironment(env)...)
	args.add(enrootName, "/bin/sh", "-c", `cd "$0" && exec "$@"`, cmp.Or(p.WorkDir, imageWorkDir(home)))
	command := e.with(append(os.Environ(), "ENROOT_DATA_PATH="+home), append(args, argv...)...)
	for _, namespace := range p.Unshare {
		command.Env = append(command.Env, "ENROOT_UNSHARE_"+strings.ToUpper(namespace)+"=y")
	}
	return command, nil
}

// plainRC returns a script that only runs the command, to stand in for the image's entrypoint.
func plainRC(p *plan, home string) (string, error) {
	rc := home + "/rc"
	if exists(rc) {
		return rc, nil
	}
	draft := rc + taskName(p) // the other tasks may be writing theirs
	return rc, errors.Join(os.WriteFile(draft, []byte("exec \"$@\"\n"), 0o700), os.Rename(draft, rc))
}

// enrootMount is a line of an fstab, with colons for its spaces.
func enrootMount(m mount) string {
	kind, flags := "none", "x-create=auto,rbind"
	switch m.source {
	case sourceTmpfs:
		kind, flags = "tmpfs", "x-create=dir"
	case sourceUmount:
		flags = "x-detach"
	}
	if m.flags != "" {
		flags += "," + strings.ReplaceAll(m.flags, "+", ",")
	}
	escape := strings.NewReplacer(" ", `\040`, "\t", `\011`).Replace
	return strings.Join([]string{escape(m.source), escape(m.target), kind, flags}, ":")
}

func (enroot) finish(*plan, string) error { return nil }

func (e enroot) save(p *plan, home string) error {
	return e.in(home, "export", "--force", "--output", p.Save, enrootName)
}

func (enroot) remove(string) error { return nil }
