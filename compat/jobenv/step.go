package jobenv

import (
	"fmt"
	"slices"
	"strconv"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// Step is a step as its tasks see it: all the parts of a heterogeneous one together.
type Step struct {
	// Job is the step's job, or the first component that it runs in.
	Job     *job.Job
	Cluster string
	ID      job.StepID
	Shares  []job.Share
	// Nodes has the index in Shares of each rank's node.
	Nodes []int
	Umask uint32
	// Port stands for srun's own, which is unique among the running steps.
	// Programs derive a port of their own from it.
	Port int
	// Heterogeneous is set for a step of several parts, whose nodes are named in order.
	Heterogeneous bool
	// KeepCounts leaves the job's counts of tasks and nodes, as --preserve-env does.
	KeepCounts bool

	// localIDs has each rank's place on its node, and ranks lists those of each node.
	localIDs []int
	ranks    []string
}

// Describe sets the variables that all the tasks of s share.
func (s *Step) Describe(env *Env) {
	names := job.NodeNames(s.Shares)
	if s.Heterogeneous {
		slices.SortFunc(names, hostlist.Compare)
	}
	nodes := hostlist.Compress(names)
	counts := PerNode(s.count())
	s.describeJob(env)
	env.Default("SLURM_JOB_NODELIST", nodes)
	// The steps that have a name show as negative numbers.
	id, port := strconv.Itoa(int(int32(s.ID))), strconv.Itoa(s.Port)
	env.Add("SLURM_STEP_ID="+id, "SLURM_STEPID="+id, "SLURM_STEP_NODELIST="+nodes, "SLURM_STEP_TASKS_PER_NODE="+counts,
		"SLURM_STEP_LAUNCHER_PORT="+port, "SLURM_SRUN_COMM_PORT="+port,
		"SLURM_SRUN_COMM_HOST=127.0.0.1", "SLURM_LAUNCH_NODE_IPADDR=127.0.0.1", "SLURMD_DEBUG=2")
	env.SetInt("SLURM_STEP_NUM_NODES", len(s.Shares))
	env.SetInt("SLURM_STEP_NUM_TASKS", len(s.Nodes))
	if s.ID.Numbered() {
		env.Set("SLURM_UMASK", fmt.Sprintf("%04o", s.Umask))
	}
	if !s.KeepCounts {
		env.SetInt("SLURM_NNODES", len(s.Shares))
		setTasks(env, len(s.Nodes))
		env.Set("SLURM_TASKS_PER_NODE", counts)
	}
}

// describeJob sets what even a step that was started from outside knows of its job.
func (s *Step) describeJob(env *Env) {
	whole := NewEnv(nil)
	Allocation(whole, s.Job, s.Cluster)
	for _, name := range []string{"SLURM_CLUSTER_NAME", "SLURM_JOB_ID", "SLURM_JOBID", "SLURM_NODELIST",
		"SLURM_JOB_CPUS_PER_NODE", "SLURM_JOB_PARTITION", "SLURM_JOB_ACCOUNT"} {
		env.setGiven(name, whole.Get(name))
	}
	env.Set("SLURM_JOB_GROUP", s.Job.Group)
}

// count works out each node's ranks, and returns how many they are.
func (s *Step) count() []int {
	counts := make([]int, len(s.Shares))
	byNode := make([][]int, len(s.Shares))
	s.localIDs, s.ranks = make([]int, len(s.Nodes)), make([]string, len(s.Shares))
	for rank, node := range s.Nodes {
		s.localIDs[rank] = counts[node]
		counts[node]++
		byNode[node] = append(byNode[node], rank)
	}
	for node, ranks := range byNode {
		s.ranks[node] = List(ranks)
	}
	return counts
}

// Task turns an environment that s has described into that of one task.
func (s *Step) Task(env *Env, rank int) {
	node := s.Nodes[rank]
	OnNode(env, s.Job, s.Shares[node].Node)
	env.SetInt("SLURM_PROCID", rank)
	env.SetInt("SLURM_LOCALID", s.localIDs[rank])
	env.SetInt("SLURM_NODEID", node)
	threads := max(1, s.Shares[node].Threads) // a task is told of whole cores
	env.SetInt("SLURM_CPUS_ON_NODE", (len(s.Shares[node].CPUs)+threads-1)/threads*threads)
	env.Set("SLURM_GTIDS", s.ranks[node])
}
