// Package container runs one task in a container, on whichever engine is
// installed, with the meanings that enroot gives to images, mounts and names. It
// runs as the task itself, so as its user and inside its limits.
package container

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Spec describes a task's container.
type Spec struct {
	// Engine names an engine, or is empty for the first one that can run Image.
	Engine string
	// Image is a path, or [USER@][REGISTRY#]IMAGE[:TAG] after an optional scheme.
	Image string
	// Name is NAME[:MODE], and keeps the container's files for later tasks.
	Name string
	// Mounts are SOURCE[:TARGET[:FLAG+...]].
	Mounts []string
	// WorkDir is empty for the image's own.
	WorkDir string
	// Keep names the variables whose values beat the image's.
	Keep []string
	// IfImageSets has entries to add where the image sets the variable that is their key.
	IfImageSets map[string][]string
	// Save is a squashfs file to write when the last task has ended.
	Save string
	// Unshare lists namespaces: net, ipc or uts.
	Unshare                                    []string
	MountHome, RemapRoot, Entrypoint, Writable bool

	// Tasks run in the container together, and know each other by Key, which is fit to name a file.
	Key   string
	Tasks int
	// Memory is the task's limit in bytes, for an engine whose containers are a daemon's children.
	Memory int64
	// Forward passes signals on, for a task that may be signalled without its descendants.
	Forward bool
}

// Check says what is wrong with a spec, or that no engine is installed for it.
func Check(spec Spec) error {
	_, err := resolve(spec)
	return err
}

// plan is a spec that has been understood.
type plan struct {
	Spec
	engine engine
	image  image
	name   string
	mode   mode
	mounts []mount
}

// mode is what a name may already stand for.
type mode string

const (
	modeAuto   mode = "auto"
	modeCreate mode = "create"
	modeExec   mode = "exec"
	modeNoExec mode = "no_exec"
)

func resolve(spec Spec) (p *plan, err error) {
	p = &plan{Spec: spec}
	if spec.Image == "" && spec.Name == "" {
		return nil, errors.New("a container needs an image or a name")
	}
	if p.image, err = parseImage(spec.Image); err != nil {
		return nil, err
	}
	if p.name, p.mode, err = parseName(spec.Name); err != nil {
		return nil, err
	}
	for _, text := range spec.Mounts {
		m, err := parseMount(text)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(p.mounts, m) {
			p.mounts = append(p.mounts, m)
		}
	}
	for _, namespace := range spec.Unshare {
		if !slices.Contains([]string{"net", "ipc", "uts"}, namespace) {
			return nil, fmt.Errorf("cannot unshare %q: only net, ipc and uts", namespace)
		}
	}
	p.engine, err = findEngine(p)
	return p, err
}

// image is a file, a directory or a reference.
type image struct {
	path string
	// store is "docker" for a registry, or "dockerd" or "podman" for an engine's own images.
	store string
	// user and registry may be empty, and name has any tag or digest.
	user, registry, name string
}

func isPath(text string) bool { return strings.HasPrefix(text, "/") || strings.HasPrefix(text, ".") }

func parseImage(text string) (image, error) {
	if text == "" || isPath(text) {
		return image{path: text}, nil
	}
	i := image{store: "docker", name: text}
	if store, rest, ok := strings.Cut(text, "://"); ok {
		i.store, i.name = store, rest
	}
	if user, rest, ok := strings.Cut(i.name, "@"); ok && !strings.HasPrefix(rest, "sha256:") {
		i.user, i.name = user, rest
	}
	if registry, rest, ok := strings.Cut(i.name, "#"); ok {
		i.registry, i.name = registry, rest
	} else if host, rest, ok := strings.Cut(i.name, "/"); ok && (strings.ContainsAny(host, ".:") || host == "localhost") {
		i.registry, i.name = host, rest
	}
	if !slices.Contains([]string{"docker", "dockerd", "podman"}, i.store) || !isWord(i.name, "/:@") || !isWord(i.registry+i.name, "/:@") {
		return i, fmt.Errorf("invalid image %q: give [USER@][REGISTRY#]IMAGE[:TAG], or a path that starts with . or /", text)
	}
	return i, nil
}

// reference is the image's name as Docker spells it.
func (i image) reference() string {
	if i.registry == "" {
		return i.name
	}
	return i.registry + "/" + i.name
}

// isWord reports whether text can pass for neither an option nor a path upwards.
func isWord(text, signs string) bool {
	isAlphanumeric := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' }
	return text != "" && isAlphanumeric(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-"+signs, r) })
}

func parseName(text string) (string, mode, error) {
	name, flag, flagged := strings.Cut(text, ":")
	switch {
	case text == "":
		return "", modeAuto, nil
	case !isWord(name, ""):
		return "", "", fmt.Errorf("invalid container name %q: use letters, digits, and . _ -", name)
	case !flagged:
		return name, modeAuto, nil
	case slices.Contains([]mode{modeAuto, modeCreate, modeExec, modeNoExec}, mode(flag)):
		return name, mode(flag), nil
	}
	return "", "", fmt.Errorf("invalid container name %q: the flag must be auto, create, exec or no_exec", text)
}

// mount is a bind mount, or one with a special source.
type mount struct{ source, target, flags string }

// The special sources.
const (
	sourceTmpfs  = "tmpfs"
	sourceUmount = "umount"
)

func parseMount(text string) (mount, error) {
	parts := append(strings.SplitN(text, ":", 3), "", "")
	m := mount{parts[0], parts[1], parts[2]}
	if m.target == "" {
		m.target = m.source
	}
	if !m.special() && !isPath(m.source) || !isPath(m.target) {
		return m, fmt.Errorf("invalid mount %q: paths must start with . or /", text)
	}
	return m, nil
}

func (m mount) special() bool { return m.source == sourceTmpfs || m.source == sourceUmount }

func (m mount) readOnly() bool { return slices.Contains(strings.Split(m.flags, "+"), "ro") }

// volume is the mount in the form that Docker and Apptainer have in common.
func (m mount) volume() string {
	if m.readOnly() {
		return m.source + ":" + m.target + ":ro"
	}
	return m.source + ":" + m.target + ":rw"
}
