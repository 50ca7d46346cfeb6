package sched

import (
	"math"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Usage is the CPU time that finished jobs were allocated, which fades with the
// cluster's half-life. It is stored as JSON. The zero value is empty.
type Usage struct {
	// Accounts holds each user's balance in each account.
	Accounts map[string]map[string]Balance
	// charges tells whether what was computed from the balances is still true.
	charges int
}

// Balance is an amount of CPU-seconds, as it stood at a time.
type Balance struct {
	Seconds float64
	At      job.Time
}

// Charge adds an attempt that has ended.
func (u *Usage) Charge(c *cluster.Cluster, j *job.Job, now job.Time) {
	if j.Allocation == nil {
		return
	}
	if u.Accounts == nil {
		u.Accounts = map[string]map[string]Balance{}
	}
	if u.Accounts[j.Account] == nil {
		u.Accounts[j.Account] = map[string]Balance{}
	}
	users := u.Accounts[j.Account]
	users[j.User] = Balance{users[j.User].at(c, now) + cost(c, j, now), now}
	u.charges++
}

// at is what is left of b at now.
func (b Balance) at(c *cluster.Cluster, now job.Time) float64 {
	return b.Seconds * math.Exp(-decayRate(c)*clusterSeconds(c, now.Sub(b.At)))
}

// decayRate is per second of the cluster's time.
func decayRate(c *cluster.Cluster) float64 {
	return ratio(math.Ln2, float64(c.Priority.DecayHalfLife)/float64(job.Second))
}

func clusterSeconds(c *cluster.Cluster, s job.Span) float64 {
	return float64(max(0, s)) * c.TimeScale / float64(job.Second)
}

// cost is what the attempt has used so far, its earlier part faded already.
func cost(c *cluster.Cluster, j *job.Job, now job.Time) float64 {
	if j.State == job.Suspended {
		now = j.SuspendTime
	}
	seconds := clusterSeconds(c, now.Sub(j.StartTime)-j.Suspended)
	if rate := decayRate(c); rate > 0 {
		seconds = -math.Expm1(-rate*seconds) / rate
	}
	if qos := c.FindQOS(strings.ToLower(j.QOS)); qos != nil {
		seconds *= qos.UsageFactor
	}
	return seconds * float64(job.Total(j.Allocation.Shares).CPUs)
}
