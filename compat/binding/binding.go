// Package binding reads the values of --cpu-bind, --mem-bind and --gpu-bind, and
// writes the variables that tell a task of them.
package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Unit is what each task is bound to one or more of.
type Unit string

// The units.
const (
	Threads Unit = "threads"
	Cores   Unit = "cores"
	Sockets Unit = "sockets"
	Domains Unit = "ldoms"
)

// Method is how tasks are bound, under Slurm's name for it.
type Method string

// The methods that sloop acts on.
const (
	None    Method = "none"
	MapCPU  Method = "map_cpu"
	MaskCPU Method = "mask_cpu"
	MapGPU  Method = "map_gpu"
	MaskGPU Method = "mask_gpu"
	PerTask Method = "per_task"
	Single  Method = "single"
)

func (m Method) isMask() bool { return strings.HasPrefix(string(m), "mask") }

func (m Method) hasList() bool { return m.isMask() || strings.HasPrefix(string(m), "map") }

// Binding is the value of one of the options. Any of its fields may be empty.
type Binding struct {
	Verbose bool
	Unit    Unit
	Method  Method
	// List has a number for each task in turn, which in a mask is hexadecimal.
	List []string
	// Prefer makes a binding of memory a wish.
	Prefer bool
	// Obsolete says that "rank" was asked of the CPUs, and ignored.
	Obsolete bool
}

// ParseCPU reads the value of --cpu-bind.
func ParseCPU(text string) (Binding, error) {
	return parse("cpu-bind", text, func(b *Binding, word string) bool {
		switch unit := Unit(strings.TrimSuffix(word, "s") + "s"); {
		case slices.Contains([]Unit{Threads, Cores, Sockets, Domains}, unit):
			b.Unit = unit
		case word == "rank":
			b.Obsolete = true
		case word == "rank_ldom":
			b.Method, b.List = Method(word), nil
		default:
			return b.setListed(word, "cpu") || b.setListed(word, "ldom")
		}
		return true
	})
}

// ParseMemory reads the value of --mem-bind.
func ParseMemory(text string) (Binding, error) {
	return parse("mem-bind", text, func(b *Binding, word string) bool {
		switch word {
		case "p", "prefer":
			b.Prefer = true
		case "rank", "local":
			b.Method, b.List = Method(word), nil
		default:
			return b.setListed(word, "mem")
		}
		return true
	})
}

// ParseGPU reads the value of --gpu-bind, which the option table has checked. A
// list that cannot be read binds to nothing.
func ParseGPU(text string) Binding {
	text, verbose := strings.CutPrefix(strings.ToLower(text), "verbose,")
	word, list, _ := strings.Cut(text, ":")
	b := Binding{Verbose: verbose, Method: Method(word)}
	if word == "map" || word == "mask" {
		b.Method += "_gpu"
	}
	b.List, _ = expand(b.Method, list)
	return b
}

// setListed takes the name of a map or a mask of things.
func (b *Binding) setListed(word, things string) bool {
	for _, way := range []string{"map", "mask"} {
		if word == way+things || word == way+"_"+things {
			b.Method = Method(way + "_" + things)
			return true
		}
	}
	return false
}

// parse reads the words that the options share, and has set take the others.
func parse(option, text string, set func(b *Binding, word string) bool) (b Binding, err error) {
	for _, item := range items(text) {
		end := strings.IndexAny(item+":", ":=")
		word, list := strings.ToLower(item[:end]), item[min(end+1, len(item)):]
		listed := strings.HasPrefix(word, "ma")
		switch {
		case end < len(item) && !listed:
			return b, unrecognized(option, item)
		case word == "q" || word == "quiet" || word == "v" || word == "verbose":
			b.Verbose = word[0] == 'v'
		case word == "no" || word == "none":
			b.Method, b.List = None, nil
		case !set(&b, word):
			return b, unrecognized(option, item)
		case listed && list == "":
			return b, fmt.Errorf(`missing list for "--%s=%s:<list>"`, option, b.Method)
		case listed:
			b.List, err = expand(b.Method, list)
			if err != nil {
				return b, err
			}
		}
	}
	return b, nil
}

func unrecognized(option, item string) error {
	return fmt.Errorf(`unrecognized --%s argument "%s"`, option, item)
}

// items cuts text at semicolons, and at the commas that no number of a list follows.
func items(text string) (items []string) {
	start := 0
	for at, c := range []byte(text) {
		if c == ';' || c == ',' && !startsWithNumber(text[at+1:]) {
			items, start = append(items, text[start:at]), at+1
		}
	}
	return append(items, text[start:])
}

func startsWithNumber(text string) bool {
	piece, _, _ := strings.Cut(text, ",")
	return piece == "" || strings.Contains(decimal, piece[:1]) || strings.Trim(piece, hexadecimal) == ""
}

const (
	decimal     = "0123456789"
	hexadecimal = decimal + "abcdefABCDEF"
)

// expand checks the numbers of a list, and writes out those such as "0*4".
func expand(method Method, list string) (numbers []string, err error) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		number, timesText, repeated := strings.Cut(item, "*")
		digits := decimal
		if method.isMask() {
			number, digits = strings.TrimPrefix(number, "0x"), hexadecimal
		}
		if err := cmp.Or(validate(number, number, digits), validate("*"+timesText, timesText, decimal)); err != nil {
			return nil, err
		}
		times, _ := strconv.Atoi(timesText) // too many are as good as the most
		if repeated && times == 0 {
			return nil, job.Refuse(job.Code("Failed to expand list: '"+list+"'"), "Invalid "+string(method)+" multiplier: "+timesText)
		}
		numbers = append(numbers, slices.Repeat([]string{number}, min(max(times, 1), job.MaxStepTasks-len(numbers)))...)
	}
	return numbers, nil
}

func validate(shown, number, digits string) error {
	if rest := strings.TrimLeft(number, digits); rest != "" {
		return job.Code("Failed to validate number: " + shown + ", the offending character is " + rest[:1])
	}
	return nil
}
