package cluster

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Format writes a described cluster as a cluster.toml, with only the keys that
// differ from their defaults. It leaves out what is the host's.
func Format(c *Cluster) string {
	var out strings.Builder
	d := &draft{Cluster: *c}
	usual := newDraft(Source{}, func(section string) bool {
		return section == "nodes" || section == "accounts" && len(c.Accounts) > 0 || section == "qos" && len(c.QOS) > 0
	})
	writeTable(&out, "[cluster]", d.clusterKeys(), usual.clusterKeys())
	d.Runner = usual.Runner // of which only these are not the host's
	d.Runner.MemoryUnenforced, d.Runner.JobMemory = c.Runner.MemoryUnenforced, c.Runner.JobMemory
	writeTable(&out, "[runner]", d.runnerKeys(), usual.runnerKeys())
	writeTable(&out, "[priority]", d.priorityKeys(), usual.priorityKeys())
	writeTable(&out, "[delays]", d.delayKeys(), usual.delayKeys())
	writeTable(&out, "[site]", d.siteKeys(), usual.siteKeys())
	for names, node := range GroupNodes(c.Nodes) {
		writeTable(&out, "[[nodes]]", (&nodeGroup{names, node}).keys(), newNodeGroup().keys())
	}
	for _, p := range c.Partitions {
		blank := d.newPartition()
		blank.Nodes = keysOf(c.Nodes)
		writeTable(&out, "[[partitions]]", p.keys(), blank.keys())
	}
	for _, q := range c.QOS {
		writeTable(&out, "[[qos]]", q.keys(), new(NewQOS(q.Name)).keys())
	}
	for _, a := range c.Accounts {
		blank := NewAccount(a.Name, a.Parent)
		if a.Name != RootAccount {
			blank.Parent = RootAccount
		}
		writeTable(&out, "[[accounts]]", (&accountEntry{Account: a}).keys(), (&accountEntry{Account: blank}).keys())
	}
	for _, u := range groupUsers(c.Associations) {
		writeTable(&out, "[[users]]", u.keys(), newUserEntry().keys())
	}
	for _, name := range slices.Sorted(maps.Keys(c.Site.Modules)) {
		fmt.Fprintf(&out, "\n[modules.%s]\n", quote(name))
		writeTable(&out, "", moduleKeys(new(c.Site.Modules[name])), moduleKeys(&Module{}))
	}
	return strings.TrimPrefix(out.String(), "\n")
}

func writeTable(out *strings.Builder, header string, keys, defaults []key) {
	for i, k := range keys {
		if text := k.write(); k.usual == required || text != defaults[i].write() {
			if header != "" {
				fmt.Fprintf(out, "\n%s\n", header)
				header = ""
			}
			fmt.Fprintf(out, "%s = %s\n", k.name, text)
		}
	}
}

// groupUsers joins the associations in which one user has the same terms.
func groupUsers(associations []Association) []*userEntry {
	var entries []*userEntry
	byUser := map[string][]*userEntry{}
	for _, a := range associations {
		i := slices.IndexFunc(byUser[a.User], func(u *userEntry) bool { return u.partition == a.Partition && reflect.DeepEqual(u.Terms, a.Terms) })
		if i < 0 {
			entry := &userEntry{names: []string{a.User}, partition: a.Partition, Terms: a.Terms}
			i, byUser[a.User], entries = len(byUser[a.User]), append(byUser[a.User], entry), append(entries, entry)
		}
		entry := byUser[a.User][i]
		entry.accounts = append(entry.accounts, a.Account)
		if a.Default {
			entry.defaultAccount = a.Account
		}
	}
	return entries
}
