package check

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"sloop/compat/directive"
)

// checkFormat reports whether the file is text that is worth reading on.
func (r *review) checkFormat() bool {
	switch err := directive.Validate(r.text); {
	case len(r.text) > directive.MaxScript:
		r.add(1, Error, ruleSize, fmt.Sprintf("the script is larger than %d MiB", directive.MaxScript>>20), "move its data to a file of its own")
		return false
	case errors.Is(err, directive.ErrEmpty), errors.Is(err, directive.ErrBlank):
		r.add(1, Error, ruleShebang, "the script is empty", "write one, or let `sloop new` write it")
		return false
	case bytes.IndexByte(r.text, 0) >= 0:
		r.add(r.lineAt("\x00"), Error, ruleEncoding, "the file has NUL bytes, as UTF-16 text and binary files do", "save it as UTF-8 text")
		return false
	}
	if rest, marked := bytes.CutPrefix(r.text, []byte(directive.ByteOrderMark)); marked {
		r.text = rest
		r.add(1, Error, ruleEncoding, "a byte order mark stands before the #!", `save the file as UTF-8 "without BOM"`)
	}
	if bytes.Contains(r.text, []byte("\r\n")) {
		r.add(r.lineAt("\r\n"), Error, ruleLineEnds, "lines end as on Windows (CRLF)", "save the file with Unix (LF) line ends, or run dos2unix on it")
		r.text = bytes.ReplaceAll(r.text, []byte("\r\n"), []byte("\n"))
	} else if directive.EndsLinesWithCR(r.text) {
		r.add(1, Warning, ruleLineEnds, "lines end with CR alone, so the whole script is one line", "save the file with Unix (LF) line ends")
		r.text = bytes.ReplaceAll(r.text, []byte("\r"), []byte("\n"))
	}
	r.checkShebang()
	return true
}

func (r *review) checkShebang() {
	first, _, _ := bytes.Cut(r.text, []byte("\n"))
	interpreter, ok := strings.CutPrefix(string(first), "#!")
	switch words := strings.Fields(interpreter); {
	case !ok && bytes.Contains(r.text, []byte("#!/")):
		r.add(r.lineAt("#!/"), Error, ruleShebang, "the #! line is not at the very start of the file", "remove all that comes before it")
	case !ok:
		r.add(1, Error, ruleShebang, "the script does not begin with #!", "make #!/bin/bash its first line")
	case len(words) == 0 || !strings.HasPrefix(words[0], "/"):
		r.add(1, Warning, ruleShebang, "the #! line has no absolute path, so the job fails as it starts", "write it as in #!/bin/bash")
	}
}
