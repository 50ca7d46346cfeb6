package accounts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// The kinds of line in the file of `sacctmgr dump` and `sacctmgr load`.
const (
	DumpedQOS     = "QOS"
	DumpedCluster = "Cluster"
	DumpedParent  = "Parent"
	DumpedAccount = "Account"
	DumpedUser    = "User"
)

// DumpLine is one line of that file, as in "Account - 'cs':Fairshare=3". Those of accounts and
// users belong to the account that the last Parent line has named.
type DumpLine struct {
	Kind, Name string
	// Settings are words such as "Fairshare=3", without quotes.
	Settings []string
}

// ParseDumpLine reports false for any other line.
func ParseDumpLine(text string) (line DumpLine, ok bool) {
	kind, rest, found := strings.Cut(text, " - ")
	kinds := []string{DumpedQOS, DumpedCluster, DumpedParent, DumpedAccount, DumpedUser}
	at := slices.IndexFunc(kinds, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(kind)) })
	if !found || at < 0 {
		return line, false
	}
	parts := splitAtColons(strings.TrimSpace(rest))
	line.Kind = kinds[at]
	line.Name, line.Settings = parts[0], slices.DeleteFunc(parts[1:], func(part string) bool { return part == "" })
	return line, line.Name != ""
}

// splitAtColons drops quotes, and keeps whole what they enclose, a time such as 1:00:00 and a type such as gres/gpu:a100.
func splitAtColons(text string) []string {
	parts, quote := []string{""}, byte(0)
	for i := range len(text) {
		c, last := text[i], &parts[len(parts)-1]
		item := (*last)[strings.LastIndexAny(*last, "=,")+1:]
		joins := strings.HasPrefix(item, "gres/") || i+1 < len(text) && text[i+1] >= '0' && text[i+1] <= '9'
		switch {
		case c == quote && quote != 0:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == ':' && !joins:
			parts = append(parts, "")
		default:
			*last += text[i : i+1]
		}
	}
	return parts
}

func (l DumpLine) String() string {
	text := fmt.Sprintf("%s - '%s'", l.Kind, l.Name)
	for _, setting := range l.Settings {
		key, value, _ := strings.Cut(setting, "=")
		value = strings.Join(strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(value)), " ")
		named := clause.Keyword("Description Organization Comment Partition DefaultAccount DefaultWCKey WCKeys AdminLevel Coordinator DefaultQOS QOS Flags Preempt").Matches(key)
		if named || strings.ContainsAny(value, ": ") {
			value = "'" + value + "'"
		}
		text += ":" + key + "=" + value
	}
	return text
}

// Take removes a setting, and returns its value.
func (l *DumpLine) Take(key clause.Keyword) (value string) {
	l.Settings = slices.DeleteFunc(slices.Clone(l.Settings), func(setting string) bool {
		name, text, _ := strings.Cut(setting, "=")
		if key.Matches(name) {
			value = text
		}
		return key.Matches(name)
	})
	return value
}

// Dump describes the QOS, the accounts and the users, each account after its parent.
func (v *View) Dump() []DumpLine {
	c := v.Cluster
	var lines []DumpLine
	for _, q := range c.QOS {
		settings := slices.DeleteFunc(QOSWords(q), func(word string) bool { return strings.HasPrefix(word, "Description=") })
		lines = append(lines, DumpLine{DumpedQOS, q.Name, append([]string{"Description=" + q.Description}, dumpedNames(settings)...)})
	}
	tree := Tree(c, nil)
	for _, parent := range tree {
		if parent.User != "" {
			continue
		}
		if parent.Account == cluster.RootAccount {
			lines = append(lines, DumpLine{DumpedCluster, c.Name, dumpedTerms(parent.Terms)})
		}
		heading := []DumpLine{{Kind: DumpedParent, Name: parent.Account}}
		for _, a := range tree {
			if a.Above == parent.Account {
				lines, heading = append(append(lines, heading...), v.dumpAssociation(a)), nil
			}
		}
	}
	return lines
}

func (v *View) dumpAssociation(a Association) DumpLine {
	c := v.Cluster
	if a.User == "" {
		account := c.Account(a.Account)
		return DumpLine{DumpedAccount, a.Account, append([]string{"Description=" + account.Description, "Organization=" + account.Organization}, dumpedTerms(a.Terms)...)}
	}
	user, level, usual := c.User(a.User), "", ""
	if user.Level != cluster.NoAdmin {
		level = user.Level.String()
	}
	for _, other := range c.Associations {
		if other.User == a.User && other.Default {
			usual = other.Account
		}
	}
	var keys []string
	for _, k := range c.WCKeysOf(a.User) {
		keys = append(keys, k.Name)
	}
	settings := slices.DeleteFunc([]string{
		"Partition=" + a.Partition, "DefaultAccount=" + usual, "DefaultWCKey=" + c.DefaultWCKey(a.User), "AdminLevel=" + level,
		"Coordinator=" + SortedList(user.Coordinates), "WCKeys=" + SortedList(keys),
	}, func(setting string) bool { return strings.HasSuffix(setting, "=") })
	return DumpLine{DumpedUser, a.User, append(settings, dumpedTerms(a.Terms)...)}
}

func dumpedTerms(t cluster.Terms) []string {
	line := DumpLine{Settings: dumpedNames(TermWords(t))}
	var words []string
	if usual := line.Take("DefaultQOS"); usual != "" {
		words = append(words, "DefaultQOS="+usual)
	}
	words = append(words, "Fairshare="+cmp.Or(line.Take("Fairshare Shares"), "1"))
	return append(words, line.Settings...)
}

// dumpedNames spells the keys as Slurm's dump does.
func dumpedNames(words []string) []string {
	spelling := strings.NewReplacer("MaxWall=", "MaxWallDurationPerJob=", "PerUser=", "PU=", "PerAccount=", "PA=", "QosLevel=", "QOS=", "QOSLevel=", "QOS=")
	for i, word := range words {
		key, value, _ := strings.Cut(word, "=")
		if limit, ok := unit.ParseMinutes(value); ok && strings.Contains(key, "Wall") && strings.Contains(value, ":") {
			value = fmt.Sprint(uint32(limit))
		}
		words[i] = spelling.Replace(key+"=") + value
	}
	return words
}

// Commands returns the words of the add and modify commands that give the cluster what a line says.
func (v *View) Commands(l DumpLine, parent string) (commands [][]string) {
	c, name := v.Cluster, strings.ToLower(l.Name)
	command := func(words ...string) { commands = append(commands, append(words, l.Settings...)) }
	switch {
	case l.Kind == DumpedQOS && !c.HasQOS(name):
		command("add", "qos", name)
	case l.Kind == DumpedAccount && !c.HasAccount(name):
		command("add", "account", name, "Parent="+parent)
	case l.Kind == DumpedAccount && name != cluster.RootAccount && c.Account(name).Parent != parent:
		command("modify", "account", name, "set", "Parent="+parent)
	case l.Kind == DumpedUser:
		return v.userCommands(l, parent)
	case len(l.Settings) == 0 || l.Kind == DumpedParent:
	case l.Kind == DumpedCluster:
		command("modify", "account", cluster.RootAccount, "set")
	default:
		command("modify", l.Kind, name, "set")
	}
	return commands
}

func (v *View) userCommands(l DumpLine, account string) (commands [][]string) {
	command := func(wanted bool, words ...string) {
		if wanted {
			commands = append(commands, words)
		}
	}
	c := v.Cluster
	partition, usual, level := l.Take("Part|ition"), l.Take(DefaultAccountWord), l.Take(AdminLevelWord)
	coordinates, keys, usualKey := l.Take("Coord|inator"), l.Take(WCKeyWord), l.Take(DefaultWCKeyWord)
	where := []string{"user", l.Name, "Account=" + account}
	if partition != "" {
		where = append(where, "Partition="+partition)
	}
	held := slices.ContainsFunc(c.Associations, func(a cluster.Association) bool {
		return a.User == l.Name && a.Account == account && a.Partition == partition
	})
	command(!held, slices.Concat([]string{"add"}, where, l.Settings)...)
	command(held && len(l.Settings) > 0, slices.Concat([]string{"modify"}, where, []string{"set"}, l.Settings)...)
	command(strings.EqualFold(usual, account), "modify", "user", l.Name, "set", "DefaultAccount="+usual)
	command(level != "" && level != c.User(l.Name).Level.String(), "modify", "user", l.Name, "set", "AdminLevel="+level)
	for key := range strings.FieldsFuncSeq(strings.ToLower(keys), func(r rune) bool { return r == ',' }) {
		command(!slices.ContainsFunc(c.WCKeysOf(l.Name), func(k cluster.WCKey) bool { return k.Name == key }), "add", "user", l.Name, "WCKey="+key)
	}
	command(usualKey != "" && keys != "", "modify", "user", l.Name, "set", "DefaultWCKey="+usualKey)
	for name := range strings.FieldsFuncSeq(strings.ToLower(coordinates), func(r rune) bool { return r == ',' }) {
		command(c.HasAccount(name) && !slices.Contains(c.User(l.Name).Coordinates, name), "add", "coordinator", l.Name, "Account="+name)
	}
	return commands
}
