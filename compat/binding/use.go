package binding

import (
	"slices"
	"strconv"
	"strings"
)

// Count is the number in a binding such as "per_task:2".
func (b Binding) Count() int {
	if len(b.List) == 0 {
		return 1
	}
	count, _ := strconv.ParseInt(b.List[0], 10, 32) // too many are as good as the most
	return max(int(count), 1)
}

// Listed returns those of have that a map or a mask gives to a node's nth task.
func (b Binding) Listed(nth int, have []int) []int {
	if len(b.List) == 0 {
		return nil
	}
	item := b.List[nth%len(b.List)]
	if b.Method.isMask() {
		return slices.DeleteFunc(slices.Clone(have), func(n int) bool { return !hasBit(item, n) })
	}
	number, err := strconv.Atoi(item)
	return slices.DeleteFunc(slices.Clone(have), func(n int) bool { return err != nil || n != number })
}

// hasBit reads one bit of a hexadecimal mask of any length.
func hasBit(mask string, bit int) bool {
	at := len(mask) - 1 - bit/4
	if at < 0 {
		return false
	}
	digit, err := strconv.ParseUint(mask[at:at+1], 16, 4)
	return err == nil && digit>>(bit%4)&1 == 1
}

// Kind names the unit and the method, as in "cores,map_cpu".
func (b Binding) Kind() string { return join(string(b.Unit), string(b.Method)) }

// String is b as its option would give it, or "" where it says nothing.
func (b Binding) String() string {
	var verbose, prefer string
	if b.Verbose {
		verbose = "verbose"
	}
	if b.Prefer {
		prefer = "prefer"
	}
	return join(verbose, prefer, b.typeText()+strings.Join(b.List, ","))
}

func (b Binding) typeText() string {
	if b.Method.hasList() {
		return b.Kind() + ":"
	}
	return b.Kind()
}

// Verbosity is "verbose" or "quiet".
func (b Binding) Verbosity() string {
	if b.Verbose {
		return "verbose"
	}
	return "quiet"
}

// Variables are the entries that tell a task of a binding of CPUs or memory,
// whose own variable has this name. There are none for one that says nothing.
func (b Binding) Variables(name string) []string {
	text, verbosity := b.String(), b.Verbosity()
	if text == "" {
		return nil
	}
	if !b.Verbose {
		text = verbosity + "," + text
	}
	entries := []string{name + "=" + text, name + "_LIST=" + strings.Join(b.List, ","), name + "_TYPE=" + b.typeText(), name + "_VERBOSE=" + verbosity}
	if b.Prefer {
		entries = append(entries, name+"_PREFER=prefer")
	}
	return entries
}

func join(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ",")
}
