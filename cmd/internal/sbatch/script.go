package sbatch

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/directive"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/stub"
)

// wrapped reports whether the script is made of a command, and so has no name and no directives.
func (b *batch) wrapped() bool { return b.script.Name == "" }

// load gets the script, and returns the path of its file if it has one.
func (b *batch) load(caller *option.Caller, parts []option.Part) (path string, err error) {
	operands := parts[len(parts)-1].Operands
	command, wrapped := lastValue(parts, "wrap")
	_, external := lastValue(parts, "external")
	switch {
	case b.given != nil:
		b.script.Text = b.given.Script
		return "", nil
	case wrapped && external:
		return "", cli.Verbatim("--wrap option not permitted with --external option")
	case wrapped && len(operands) > 0:
		return "", cli.Verbatim("Script arguments not permitted with --wrap option")
	case external && len(operands) > 0:
		return "", cli.Verbatim("Script arguments not permitted with --external option")
	case wrapped || external:
		b.script.Text = []byte(job.WrapHeader + command + "\n")
		return "", nil
	}
	file := os.Stdin
	b.script.Name = "stdin"
	if len(operands) > 0 {
		dir, _ := lastValue(parts, "chdir")
		b.script.Name, path = filepath.Base(operands[0]), locate(caller, dir, operands[0])
		if text := stub.Current().JobScript(path); text != nil {
			b.script.Text = text
			return path, nil
		}
		file, err = os.Open(path)
		if err != nil {
			return "", cli.Verbatim("Unable to open file " + path)
		}
		defer file.Close()
	}
	// One byte past the limit is enough to have the script refused. Slurm takes a directory for an empty file.
	b.script.Text, err = io.ReadAll(io.LimitReader(file, directive.MaxScript+1))
	if err != nil && !errors.Is(err, syscall.EISDIR) {
		return "", err
	}
	return path, directive.Validate(b.script.Text)
}

func lastValue(parts []option.Part, long string) (value string, found bool) {
	for i := range parts {
		if v, ok := parts[i].Value(long); ok {
			value, found = v, true
		}
	}
	return value, found
}

// locate looks for a script in the job's directory and then on PATH. Failing
// that, or for a name that begins with a dot or a slash, it returns name.
func locate(caller *option.Caller, dir, name string) string {
	if strings.HasPrefix(name, ".") || filepath.IsAbs(name) {
		return name
	}
	if !filepath.IsAbs(dir) {
		dir = strings.TrimSuffix(caller.Dir+"/"+dir, "/")
	}
	for _, dir := range append([]string{dir}, filepath.SplitList(os.Getenv("PATH"))...) {
		if info, err := os.Stat(dir + "/" + name); err == nil && !info.IsDir() && dir != "" {
			return dir + "/" + name
		}
	}
	return name
}

// mentionEncoding names a fault that no editor shows, and that Slurm's messages do not.
func (b *batch) mentionEncoding(c *cli.Call) {
	switch text := b.script.Text; {
	case bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")):
		submit.Note(c, "the script is UTF-16 text; save it as UTF-8")
	case bytes.HasPrefix(text, []byte(directive.ByteOrderMark)):
		submit.Note(c, `a byte order mark stands before the #!; save the script as UTF-8 "without BOM"`)
	case directive.EndsLinesWithCR(text):
		submit.Note(c, "the script's lines end with CR alone, so it is one line; save it with Unix (LF) line ends")
	}
}
