package jobenv

import (
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// HetSuffixes end the names of the variables of one component of a
// heterogeneous job: Slurm's present spelling, and its former one.
func HetSuffixes(offset int) [2]string {
	number := strconv.Itoa(offset)
	return [2]string{"_HET_GROUP_" + number, "_PACK_GROUP_" + number}
}

func setHetSize(env *Env, components []*job.Job) {
	env.SetInt("SLURM_HET_SIZE", len(components))
	env.SetInt("SLURM_PACK_SIZE", len(components))
}

// describeComponents describes each component of a heterogeneous job under its HetSuffixes.
func describeComponents(env *Env, components []*job.Job) {
	setHetSize(env, components)
	for offset, j := range components {
		own := NewEnv(nil)
		component(own, j)
		Memory(own, j.Sized())
		AddComponent(env, own, offset)
	}
}

// AddComponent adds the variables of one component of a heterogeneous job,
// under its HetSuffixes.
func AddComponent(env, own *Env, offset int) {
	for _, entry := range own.Entries() {
		name, value, _ := strings.Cut(entry, "=")
		for _, suffix := range HetSuffixes(offset) {
			env.Set(name+suffix, value)
		}
	}
}

// HetLeader sets the few variables without a suffix that the command of a
// heterogeneous salloc gets. tasks is what all the components asked for.
func HetLeader(env *Env, components []*job.Job, cluster string, tasks int) {
	env.Set("SLURM_CLUSTER_NAME", cluster)
	env.Set("SLURM_JOB_ID", components[0].ID.String())
	setHetSize(env, components)
	setTasks(env, tasks)
}

// Pack tells the tasks of an srun that made a heterogeneous job the little that
// Slurm tells them of its components.
func Pack(env *Env, components []*job.Job) {
	setHetSize(env, components)
	for offset, j := range components {
		own := NewEnv(nil)
		Allocation(own, j, "")
		for _, name := range []string{"ID", "ACCOUNT", "CPUS_PER_NODE", "NODELIST", "PARTITION", "QOS"} {
			env.setGiven("SLURM_JOB_"+name+HetSuffixes(offset)[1], own.Get("SLURM_JOB_"+name))
		}
	}
}

// Span describes several components as the one job that a step over all of them sees.
func Span(env *Env, components []*job.Job) {
	var shares []job.Share
	for _, j := range components {
		shares = append(shares, j.Allocation.Shares...)
	}
	slices.SortStableFunc(shares, func(a, b job.Share) int { return hostlist.Compare(a.Node, b.Node) })
	nodes := hostlist.Compress(job.NodeNames(shares))
	env.Add("SLURM_JOB_NODELIST="+nodes, "SLURM_NODELIST="+nodes, "SLURM_JOB_CPUS_PER_NODE="+CPUsPerNode(components[0], shares))
	env.SetInt("SLURM_JOB_NUM_NODES", len(shares))
}
