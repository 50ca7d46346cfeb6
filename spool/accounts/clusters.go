package accounts

import (
	"fmt"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/spool/cluster"
)

// takeForeignCluster takes the clusters out of clauses, and returns one that is not known. A set-up
// script adds a cluster under its own name and then fills it, so what is added to any known one is added here.
func (d *decision) takeForeignCluster(clauses *[]clause.Clause) string {
	return last(slices.DeleteFunc(takeNames(clauses, "C|lusters"), func(name string) bool {
		return d.IsHere(&Query{clusters: filter{name}}) || d.Cluster.HasOtherCluster(name)
	}))
}

func (d *decision) addClusters(words []string) error {
	names, settings, err := d.namesToAdd("cluster", ClusterWord, words)
	if err != nil {
		return err
	}
	if len(settings) > 0 {
		return Lacking("terms for a further cluster, such as " + settings[0].Text + ": `sacctmgr modify account root` sets those of this one")
	}
	var c change
	for _, name := range clause.Distinct(strings.Fields(strings.ToLower(strings.Join(names, " ")))) {
		if name == d.Cluster.Name || d.Cluster.HasOtherCluster(name) {
			d.printf(" This cluster %s already exists.  Not adding.\n", name)
			continue
		}
		if c.OtherClusters == nil {
			c.sayf(" Adding Cluster(s)\n")
		}
		c.OtherClusters = append(c.OtherClusters, cluster.OtherCluster{Name: name})
		c.sayf("  Name           = %s\n", name)
	}
	if c.OtherClusters == nil {
		d.reply.Failed = true
		return nil
	}
	return d.commit(&c)
}

// OtherClusters names the further clusters that meet the query's conditions.
func (v *View) OtherClusters(q *Query) (names []string) {
	for _, other := range v.Cluster.OtherClusters {
		if other.Name != v.Cluster.Name && q.clusters.Allows(other.Name) {
			names = append(names, other.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (d *decision) deleteClusters(q *Query) error {
	var c change
	c.DeleteOtherClusters = d.OtherClusters(q)
	switch {
	case q.clusters.Allows(d.Cluster.Name):
		return AsError(fmt.Errorf("%s is the cluster of cluster.toml, and cannot be deleted", d.Cluster.Name))
	case c.DeleteOtherClusters == nil:
		return notice(nothingDeleted)
	}
	c.list("Deleting clusters...", c.DeleteOtherClusters)
	return d.commit(&c)
}

// ListsOwnCluster reports whether `show cluster` has this one. A set-up script asks whether its own is there before it adds it.
func (v *View) ListsOwnCluster(q *Query) bool {
	return q.clusters.Allows(v.Cluster.Name) || v.IsHere(q) && v.OtherClusters(q) == nil
}
