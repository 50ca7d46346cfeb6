package slurmconf

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sloop/compat/clause"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

// record is one statement of the input, however many lines it took.
type record struct {
	// place is the file and the line.
	place string
	// words is set for a command to sacctmgr, and pairs for anything else.
	words []string
	pairs []clause.Clause
	// listed marks a row of one of sacctmgr's tables.
	listed bool
}

func (r record) get(key string) (string, bool) {
	for _, pair := range slices.Backward(r.pairs) {
		if strings.EqualFold(pair.Name, key) {
			return pair.Value, true
		}
	}
	return "", false
}

func (r record) has(key string) bool {
	_, ok := r.get(key)
	return ok
}

func pairOf(name, value string) clause.Clause {
	return clause.Clause{Name: name, Operator: clause.Assign, Value: value, Text: name + "=" + value}
}

// Bounds on the input.
const (
	maxFileSize     = 64 << 20
	maxIncludeDepth = 16
)

// scanner splits files into records.
type scanner struct {
	records []record
	// read has the files that were read, so that none is read twice.
	read map[string]bool
	// missing has the included files that could not be found.
	missing []string
}

// path reads a file, with the gres.conf beside it if it is a slurm.conf. Of a
// directory that has a slurm.conf it reads that and what holds accounts; of any
// other, every file.
func (s *scanner) path(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil {
		if err := s.file(path, 0); err != nil || filepath.Base(path) != "slurm.conf" {
			return err
		}
		return s.optional(filepath.Join(filepath.Dir(path), "gres.conf"))
	}
	hasConf := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == "slurm.conf" })
	if hasConf {
		if err := s.path(filepath.Join(path, "slurm.conf")); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		holdsAccounts := !strings.HasSuffix(name, ".conf") && slices.ContainsFunc([]string{"account", "sacctmgr", "assoc", "qos"}, func(word string) bool {
			return strings.Contains(name, word)
		})
		if !entry.IsDir() && !strings.HasPrefix(name, ".") && (holdsAccounts || !hasConf) {
			if err := s.file(filepath.Join(path, name), 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scanner) optional(path string) error {
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil
	}
	return s.file(path, 0)
}

func (s *scanner) file(path string, depth int) error {
	if s.read[filepath.Clean(path)] {
		return nil
	}
	s.read[filepath.Clean(path)] = true
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileSize+1))
	if err != nil {
		return err
	}
	if len(text) > maxFileSize {
		return fmt.Errorf("%s: larger than the limit of %d bytes", path, maxFileSize)
	}
	return s.text(path, string(text), depth)
}

func (s *scanner) text(path, text string, depth int) error {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	var table *listing
	parent := cluster.RootAccount
	for i := 0; i < len(lines); i++ {
		r := record{place: fmt.Sprintf("%s:%d", path, i+1)}
		if line, ok := accounts.ParseDumpLine(lines[i]); ok {
			r.words, parent = dumpedCommand(line, parent)
			s.records = append(s.records, r)
			continue
		}
		if heading, taken := listingAt(lines[i:]); heading != nil {
			table, i = heading, i+taken-1
			continue
		}
		r.pairs, r.listed = table.row(lines[i])
		if r.listed {
			s.records = append(s.records, r)
			continue
		}
		line, taken := statementAt(lines[i:])
		table, i = nil, i+taken-1
		switch words := clause.Words(line); {
		case len(words) == 0:
		case isTemplateLogic(line):
			return fmt.Errorf("%s: %w", r.place, templateError(strings.TrimSpace(line)))
		case len(words) == 2 && strings.EqualFold(words[0], "include"):
			if err := s.include(path, words[1], depth); err != nil {
				return err
			}
		case isCommand(words):
			r.words = words
			s.records = append(s.records, r)
		case strings.Contains(line, "="):
			r.pairs = pairsOf(line, words)
			s.records = append(s.records, r)
		}
	}
	return nil
}

// dumpedCommand turns a line of `sacctmgr dump` into the words that would add it, and follows the Parent lines.
func dumpedCommand(line accounts.DumpLine, parent string) (words []string, nextParent string) {
	words = []string{"add", line.Kind, line.Name}
	switch line.Kind {
	case accounts.DumpedParent:
		return []string{"add", accounts.DumpedAccount, line.Name}, line.Name
	case accounts.DumpedAccount:
		words = append(words, "Parent="+parent)
	case accounts.DumpedUser:
		words = append(words, "Account="+parent)
		if usual := line.Take(accounts.DefaultAccountWord); strings.EqualFold(usual, parent) {
			words = append(words, "DefaultAccount="+usual)
		}
	}
	return append(words, line.Settings...), parent
}

// include reads the files that a pattern names. The copy of a cluster's
// directory is seldom at its own path, so an absolute one is tried beside the
// including file first.
func (s *scanner) include(from, pattern string, depth int) error {
	if depth >= maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested more than %d deep", from, maxIncludeDepth)
	}
	var candidates []string
	for tail, more := strings.TrimPrefix(pattern, "/"), true; more; _, tail, more = strings.Cut(tail, "/") {
		candidates = append(candidates, filepath.Join(filepath.Dir(from), tail))
	}
	if filepath.IsAbs(pattern) {
		candidates = append(candidates, pattern)
	}
	for _, candidate := range candidates {
		paths, _ := filepath.Glob(candidate) // a bad pattern matches nothing
		for _, path := range paths {
			if err := s.file(path, depth+1); err != nil {
				return err
			}
		}
		if paths != nil {
			return nil
		}
	}
	s.missing = append(s.missing, pattern)
	return nil
}

// statementAt joins the lines that a backslash continues, or that scontrol
// indents under the name of a node or a partition, and drops the comments.
func statementAt(lines []string) (statement string, taken int) {
	var joined strings.Builder
	shown := len(lines) > 1 && startsEntry(lines[0]) && isFirstDetail(lines[1])
	for taken < len(lines) {
		line := lines[taken]
		if !strings.Contains(line, " OS=") { // scontrol shows the kernel's "#1 SMP"
			line, _, _ = strings.Cut(line, "#")
		}
		line, continued := strings.CutSuffix(strings.TrimRight(line, " \t"), `\`)
		joined.WriteString(line)
		taken++
		if !continued && (taken == len(lines) || !shown || !isDetail(lines[taken])) {
			break
		}
	}
	return joined.String(), taken
}

func startsEntry(line string) bool {
	key, _, _ := strings.Cut(line, "=")
	return isAny(strings.TrimSpace(key), "NodeName", "PartitionName", "LicenseName", "ReservationName")
}

func isDetail(line string) bool {
	return strings.HasPrefix(line, "   ") && strings.Contains(line, "=") && !startsEntry(line)
}

// isFirstDetail tells scontrol's layout from a slurm.conf, in which indentation means nothing.
func isFirstDetail(line string) bool {
	key, _, _ := strings.Cut(line, "=")
	return isDetail(line) && isAny(strings.TrimSpace(key), strings.Fields("CPUAlloc CPUTot AvailableFeatures Gres NodeAddr RealMemory AllowGroups Nodes Total")...)
}

func isCommand(words []string) bool {
	return clause.Keyword("add create modify sacctmgr sudo").Matches(words[0]) && !slices.Contains(words, "scontrol")
}

// pairsOf reads "Key=Value Key=Value", or scontrol's "Key = a value".
func pairsOf(line string, words []string) (pairs []clause.Clause) {
	if key, value, _ := strings.Cut(line, "="); strings.HasSuffix(key, " ") && !startsEntry(key) {
		return []clause.Clause{pairOf(strings.TrimSpace(key), strings.TrimSpace(value))}
	}
	for _, word := range closeUp(words) {
		if pair := clause.Parse(word); pair.Operator != clause.Bare {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// closeUp joins the words that blanks around an equals sign have parted. A key
// whose value is empty stays apart from the next key.
func closeUp(words []string) (joined []string) {
	for i, word := range words {
		isKey := strings.Contains(word, "=") || i+1 < len(words) && strings.HasPrefix(words[i+1], "=")
		if last := len(joined) - 1; last >= 0 && (strings.HasPrefix(word, "=") || strings.HasSuffix(joined[last], "=") && !isKey) {
			joined[last] += word
		} else {
			joined = append(joined, word)
		}
	}
	return joined
}
