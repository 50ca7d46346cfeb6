package pmix

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Needs reports whether program is linked against a library that speaks only
// PMIx, or is a Python whose mpi4py is. If so, it also returns the directories
// in which that library's own launcher is most likely to be.
func Needs(program string) (homes []string, needs bool) {
	if !strings.HasPrefix(filepath.Base(program), "python") {
		return linked(program)
	}
	prefix := filepath.Dir(filepath.Dir(program))
	modules, _ := filepath.Glob(prefix + "/lib/python3*/*-packages/mpi4py/MPI.*.so") // the pattern is sound
	// A build for several libraries has a module for each, and picks one as it runs.
	modules = slices.CompactFunc(modules, func(a, b string) bool { return filepath.Base(a) == filepath.Base(b) })
	if len(modules) != 1 {
		return nil, false
	}
	return linked(modules[0])
}

func linked(path string) (homes []string, needs bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	found := readLinkage(file)
	if !slices.ContainsFunc(found.libraries, speaksOnlyPMIx) {
		return nil, false
	}
	for _, dir := range filepath.SplitList(strings.Join(found.runPaths, ":")) {
		homes = append(homes, filepath.Join(strings.ReplaceAll(dir, "$ORIGIN", filepath.Dir(path)), "../bin"))
	}
	return homes, true
}

// speaksOnlyPMIx knows Open MPI by its version, as MPICH's library is libmpi.so.12.
func speaksOnlyPMIx(library string) bool {
	name, version, _ := strings.Cut(library, ".so.")
	return name == "libpmix" || strings.HasPrefix(name, "libmpi") && (version == "40" || version == "80")
}

// FindLauncher returns the first launcher with a PMIx server in dirs, or "".
func FindLauncher(dirs []string) string {
	for _, dir := range dirs {
		// MPICH has an mpirun too, and Debian gives that name to either.
		for _, candidate := range [][2]string{{"mpirun.openmpi", "mpirun.openmpi"}, {"ompi_info", "mpirun"}, {"prterun", "prterun"}} {
			if _, err := os.Stat(filepath.Join(dir, candidate[0])); err == nil && filepath.IsAbs(dir) {
				return filepath.Join(dir, candidate[1])
			}
		}
	}
	return ""
}
