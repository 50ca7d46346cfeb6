// Package release owns the versions of Slurm, and the one table of what differs between them.
package release

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Version is a version of Slurm: 24.11.5 is 2411005. The zero one is not known, and behaves as Latest.
type Version uint32

// The releases, without their patch levels.
const (
	V2205 Version = 2205_000
	V2302 Version = 2302_000
	V2311 Version = 2311_000
	V2405 Version = 2405_000
	V2411 Version = 2411_000
	V2505 Version = 2505_000
	V2511 Version = 2511_000
	V2605 Version = 2605_000

	Oldest = V2205
	Latest = V2605
)

// All lists the releases, the oldest first.
func All() []Version { return []Version{V2205, V2302, V2311, V2405, V2411, V2505, V2511, V2605} }

// Witnesses are the releases that were run. Whatever differs between any two releases, differs between two of these.
func Witnesses() []Version { return []Version{V2205, V2411, V2605} }

const patchLevels = 1000

// Read takes any version, as in "24.11", "24.11.5" or "25.05.0-0rc1".
func Read(text string) (Version, bool) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "-")
	if strings.Count(text, ".") == 1 {
		text += ".0"
	}
	parts, v := strings.Split(text, "."), Version(0)
	if len(parts) != 3 {
		return 0, false
	}
	for i, bound := range []uint64{100, 100, patchLevels} {
		n, err := strconv.ParseUint(parts[i], 10, 16)
		if err != nil || n >= bound {
			return 0, false
		}
		v = v*Version(bound) + Version(n)
	}
	return v, v != 0
}

// Parse takes a version of one of the releases.
func Parse(text string) (Version, error) {
	if v, ok := Read(text); ok && slices.Contains(All(), v.Release()) {
		return v, nil
	}
	var names []string
	for _, v := range All() {
		names = append(names, v.Name())
	}
	return 0, fmt.Errorf(`%q is not a version such as "24.11" or "24.11.5", of %s`, text, strings.Join(names, ", "))
}

// Nearest is v if it is of one of the releases, and else the last release before it, or the oldest.
func (v Version) Nearest() Version {
	all := All()
	if at, found := slices.BinarySearch(all, v.Release()); !found {
		return all[max(0, at-1)]
	}
	return v
}

// Release drops the patch level.
func (v Version) Release() Version { return cmp.Or(v-v%patchLevels, Latest) }

// Name is that of the release, as in "24.11".
func (v Version) Name() string {
	n := v.Release() / patchLevels
	return fmt.Sprintf("%02d.%02d", uint32(n/100), uint32(n%100))
}

// String has the patch level too, as Slurm's commands print it.
func (v Version) String() string { return fmt.Sprintf("%s.%d", v.Name(), uint32(v%patchLevels)) }

// Describe puts some of the releases, in order, into words such as "25.05 and later".
func Describe(some []Version) string {
	all := All()
	var runs []string
	for len(some) > 0 {
		at, n := slices.Index(all, some[0]), 1
		for n < len(some) && some[n] == all[at+n] {
			n++
		}
		switch first, last := some[0], some[n-1]; {
		case n == 1:
			runs = append(runs, first.Name())
		case last == Latest:
			runs = append(runs, first.Name()+" and later")
		default:
			runs = append(runs, first.Name()+" to "+last.Name())
		}
		some = some[n:]
	}
	return strings.Join(runs, ", ")
}
