package option

import (
	"strings"
)

// MemBind is the value of --mem-bind, which is only passed on in variables.
type MemBind struct {
	Verbose, Prefer bool
	// Type is none, rank, local, "map_mem:" or "mask_mem:". The last two have a List.
	Type, List string
}

// String is empty for a binding that says nothing.
func (b MemBind) String() string {
	text := b.Type + b.List
	if b.Prefer {
		text = "prefer," + text
	}
	if b.Verbose {
		text = "verbose," + text
	}
	return strings.TrimSuffix(text, ",")
}

// setMemBind adds to what earlier uses of the option have said.
func (o *Options) setMemBind(text string) error {
	b := &o.MemBind
	for _, word := range memBindWords(text) {
		name, list, _ := strings.Cut(strings.Replace(word, "=", ":", 1), ":")
		switch lower := strings.ToLower(name); lower {
		case "help":
			return listing(BadValueStatus, "--mem-bind takes none, rank, local, prefer, map_mem:LIST or mask_mem:LIST, and quiet or verbose.\n")
		case "q", "quiet", "v", "verbose":
			b.Verbose = lower[0] == 'v'
		case "p", "prefer":
			b.Prefer = true
		case "no", "none":
			b.Type, b.List = "none", ""
		case "rank", "local":
			b.Type, b.List = lower, ""
		case "map_mem", "mapmem", "mask_mem", "maskmem":
			if list == "" {
				return rejected("missing list for \"--mem-bind=%s:<list>\"", name)
			}
			if item, bad := firstNonHex(list); bad != 0 {
				return rejected("Failed to validate number: %s, the offending character is %c", item, bad)
			}
			b.Type, b.List = strings.TrimSuffix(strings.TrimSuffix(lower, "mem"), "_")+"_mem:", strings.ReplaceAll(list, "0x", "")
		default:
			return rejected("unrecognized --mem-bind argument \"%s\"", word)
		}
	}
	return nil
}

// memBindWords splits text at the commas that are not those of a list of numbers.
func memBindWords(text string) (words []string) {
	for item := range strings.SplitSeq(text, ",") {
		if _, bad := firstNonHex(item); len(words) > 0 && (bad == 0 || item[0] == '0') {
			words[len(words)-1] += "," + item
		} else {
			words = append(words, item)
		}
	}
	return words
}

// firstNonHex finds, in a list of [0x]NUMBER[*TIMES], the first character that does not belong.
func firstNonHex(list string) (item string, bad byte) {
	for item := range strings.SplitSeq(list, ",") {
		number, _, _ := strings.Cut(item, "*")
		if rest := strings.TrimLeft(strings.TrimPrefix(number, "0x"), "0123456789abcdefABCDEF"); rest != "" {
			return number, rest[0]
		}
	}
	return "", 0
}

func (v *variables) memBind(b MemBind) {
	if text := b.String(); text != "" {
		verbosity := "quiet"
		if b.Verbose {
			verbosity = "verbose"
		}
		v.text("SLURM_MEM_BIND", text)
		v.text("SLURM_MEM_BIND_VERBOSE", verbosity)
	}
}
