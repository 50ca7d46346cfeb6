package nodeview

import "slices"

// State is a base state plus flags. The numbers are those that sinfo sorts by.
type State uint32

// The base states.
const (
	Down      State = 1
	Idle      State = 2
	Allocated State = 3
	Mixed     State = 5
)

// The flags.
const (
	Reserved    State = 1 << 5
	Drain       State = 1 << 9
	Completing  State = 1 << 10
	Fail        State = 1 << 13
	Maintenance State = 1 << 15
)

// Base is s without its flags.
func (s State) Base() State { return s & 0xf }

// Has reports whether s has the flag.
func (s State) Has(flag State) bool { return s&flag != 0 }

// Busy reports whether any job is on the node.
func (s State) Busy() bool { return s.Base() == Allocated || s.Base() == Mixed || s.Has(Completing) }

// Unavailable reports whether the node takes no more jobs.
func (s State) Unavailable() bool { return s.Base() == Down || s.Has(Drain) }

// Names lists the base state and then the flags, as in IDLE, DRAIN.
func (s State) Names() []string {
	names := []string{[...]string{Down: "DOWN", Idle: "IDLE", Allocated: "ALLOCATED", Mixed: "MIXED"}[s.Base()]}
	for _, flag := range [...]struct {
		State
		name string
	}{{Completing, "COMPLETING"}, {Drain, "DRAIN"}, {Fail, "FAIL"}, {Maintenance, "MAINTENANCE"}, {Reserved, "RESERVED"}} {
		if s.Has(flag.State) {
			names = append(names, flag.name)
		}
	}
	return names
}

// DocumentNames are the Names in the order of --json and --yaml.
func (s State) DocumentNames() []string {
	names := (s &^ Reserved).Names()
	if s.Has(Reserved) {
		return slices.Insert(names, 1, "RESERVED")
	}
	return names
}

// Words sums s up in one word, as sinfo does, in its long and its short form.
func (s State) Words() (long, short string) {
	mark := ""
	if s.Has(Maintenance) {
		mark = "$"
	}
	switch base := s.Base(); {
	case s.Has(Drain) && s.Busy():
		long, short = "draining", "drng"
	case s.Has(Drain):
		long, short = "drained", "drain"
	case s.Has(Fail) && s.Busy():
		long, short = "failing", "failg"
	case s.Has(Fail):
		long, short = "fail", "fail"
	case base == Idle && s.Has(Maintenance):
		return "maint", "maint"
	case base == Down:
		long, short = "down", "down"
	case base == Allocated:
		long, short = "allocated", "alloc"
		if mark == "" && s.Has(Completing) {
			mark = "+"
		}
	case s.Has(Completing):
		long, short = "completing", "comp"
	case base == Mixed:
		long, short = "mixed", "mix"
	case s.Has(Reserved):
		long, short = "reserved", "resv"
	default:
		long, short = "idle", "idle"
	}
	return long + mark, short + mark
}
