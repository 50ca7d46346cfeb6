package container

import (
	"fmt"
	"slices"
	"strings"
)

// image is a file, a directory or a reference.
type image struct {
	path  string
	store store
	// user and registry may be empty, and name has any tag or digest.
	user, registry, name string
}

// store is where an image is kept, as the scheme before its name says.
type store string

const (
	inRegistry store = "docker"
	inDocker   store = "dockerd"
	inPodman   store = "podman"
)

func parseImage(text string) (image, error) {
	if text == "" || isPath(text) {
		return image{path: text}, nil
	}
	i := image{store: inRegistry, name: text}
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		i.store, i.name = store(scheme), rest
	}
	if user, rest, ok := strings.Cut(i.name, "@"); ok && !strings.HasPrefix(rest, "sha256:") {
		i.user, i.name = user, rest
	}
	if registry, rest, ok := strings.Cut(i.name, "#"); ok {
		i.registry, i.name = registry, rest
	} else if host, rest, ok := strings.Cut(i.name, "/"); ok && (strings.ContainsAny(host, ".:") || host == "localhost") {
		i.registry, i.name = host, rest
	}
	if !slices.Contains([]store{inRegistry, inDocker, inPodman}, i.store) || !isWord(i.name, "/:@") || !isWord(i.registry+i.name, "/:@") {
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
