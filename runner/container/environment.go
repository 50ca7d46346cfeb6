package container

import (
	"os"
	"slices"
	"strings"
)

// parseEnvironment returns the NAME=value lines of text.
func parseEnvironment(text string) (entries []string) {
	for line := range strings.Lines(text) {
		if name, _, ok := strings.Cut(line, "="); ok && isVariableName(name) {
			entries = append(entries, strings.TrimSuffix(line, "\n"))
		}
	}
	return entries
}

// isVariableName leaves out what engines refuse, such as the functions that bash exports.
func isVariableName(name string) bool { return name != "" && isPlain(name, "") }

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// hasNVIDIA and hasAMD report whether the task was given a real GPU.
func hasNVIDIA() bool {
	return os.Getenv("CUDA_VISIBLE_DEVICES") != "" && (exists("/dev/nvidiactl") || exists("/dev/dxg"))
}

func hasAMD() bool { return os.Getenv("ROCR_VISIBLE_DEVICES") != "" && exists("/dev/kfd") }

// passEnvironment names the task's own variables without their values, which any user could read in ps.
func passEnvironment(env []string) (args arguments) {
	for _, entry := range env {
		if name := nameOf(entry); name+"="+os.Getenv(name) == entry {
			entry = name
		}
		args.addIf(isVariableName(nameOf(entry)), "--env", entry)
	}
	return args
}

// environment weighs the task's variables against the image's, which win unless
// they are to be kept. The host's locale is rarely installed in an image.
func (p *plan) environment(task, image []string) (merged []string) {
	keep := append([]string{"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}, p.Keep...)
	for _, entry := range image {
		image = append(image, p.IfImageSets[nameOf(entry)]...)
	}
	kept := slices.DeleteFunc(slices.Clone(task), func(entry string) bool { return !slices.Contains(keep, nameOf(entry)) })
	seen := map[string]bool{}
	take := func(entries []string) {
		for _, entry := range entries {
			if name := nameOf(entry); !seen[name] {
				seen[name] = true
				merged = append(merged, entry)
			}
		}
	}
	take(kept)
	take(image)
	seen["LANG"], seen["LANGUAGE"], seen["LC_ALL"] = true, true, true
	take(task)
	return merged
}
