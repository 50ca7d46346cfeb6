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
	p.image, err = parseImage(spec.Image)
	if err != nil {
		return nil, err
	}
	p.name, p.mode, err = parseName(spec.Name)
	if err != nil {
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

func isPath(text string) bool { return strings.HasPrefix(text, "/") || strings.HasPrefix(text, ".") }

// isWord reports whether text can pass for neither an option nor a path upwards.
func isWord(text, signs string) bool {
	return text != "" && isAlphanumeric(rune(text[0])) && isPlain(text, signs)
}

// isPlain reports whether text has only letters, digits, ". _ -" and signs.
func isPlain(text, signs string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-"+signs, r) })
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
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
