package sched

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Usage is what finished jobs were allocated, which fades with the cluster's
// half-life. It is stored as JSON. The zero value is empty.
type Usage struct {
	// Accounts holds the balance of each association in each account, under the name
	// of its user or, where it is confined to a partition, under USER/PARTITION.
	Accounts map[string]map[string]Balance
	QOS      map[string]Balance
	// charges tells whether what was computed from the balances is still true.
	charges int
}

// Balance is the usage of each resource, in seconds, as it stood at a time.
type Balance struct {
	// Seconds is the usage of CPUs.
	Seconds float64
	At      job.Time
	// Others has the rest under the names of cluster.TRES, and under wallTime and surcharge.
	Others map[string]float64
}

// wallTime is the resource of which every job holds one.
const wallTime = "wall"

// surcharge is what billing weights add to the usage of CPUs. It may be negative.
const surcharge = "surcharge"

// Payer is whom usage is charged to: a user in an account, or else a QOS. Partition
// is set only for an association that is confined to one.
type Payer struct{ Account, User, Partition, QOS string }

// PayerOf is the association that pays for j.
func PayerOf(c *cluster.Cluster, j *job.Job) Payer {
	payer := Payer{Account: j.Account, User: j.User}
	if partition := cluster.SolePartition(j); c.Confines(partition, j.User, j.Account) {
		payer.Partition = partition
	}
	return payer
}

// payersOf yields also the QOS of j and that of its partition.
func payersOf(c *cluster.Cluster, j *job.Job) iter.Seq[Payer] {
	return func(yield func(Payer) bool) {
		own, p := strings.ToLower(j.QOS), c.Partition(cluster.SolePartition(j))
		if !yield(PayerOf(c, j)) || c.HasQOS(own) && !yield(Payer{QOS: own}) {
			return
		}
		if p != nil && p.QOS != "" && p.QOS != own {
			yield(Payer{QOS: p.QOS})
		}
	}
}

// decayRate is per second of the cluster's time.
func (p Payer) decayRate(c *cluster.Cluster) float64 {
	if qos := c.FindQOS(p.QOS); qos != nil && qos.NoDecay {
		return 0
	}
	return ratio(math.Ln2, float64(c.Priority.DecayHalfLife)/float64(job.Second))
}

// book returns the table that holds a payer's balance, and the key in it.
func (u *Usage) book(p Payer) (map[string]Balance, string) {
	if u.Accounts == nil {
		u.Accounts = map[string]map[string]Balance{}
	}
	if u.QOS == nil {
		u.QOS = map[string]Balance{}
	}
	if p.QOS != "" {
		return u.QOS, p.QOS
	}
	if u.Accounts[p.Account] == nil {
		u.Accounts[p.Account] = map[string]Balance{}
	}
	if p.Partition != "" {
		return u.Accounts[p.Account], p.User + "/" + p.Partition
	}
	return u.Accounts[p.Account], p.User
}

// Charge adds an attempt that has ended.
func (u *Usage) Charge(c *cluster.Cluster, j *job.Job, now job.Time) {
	if j.Allocation == nil {
		return
	}
	for payer := range payersOf(c, j) {
		u.charge(c, payer, j, now, 1)
	}
}

func (u *Usage) charge(c *cluster.Cluster, payer Payer, j *job.Job, now job.Time, sign float64) {
	book, key := u.book(payer)
	rate := payer.decayRate(c)
	balance := book[key]
	balance.fade(c, rate, now)
	balance.add(j, sign*billedSeconds(c, j, rate, now))
	book[key] = balance
	u.charges++
}

// Forget sets the payers' usage to zero, that of their running jobs so far included.
// An account without a user stands for all of its users.
func (u *Usage) Forget(v View, payers []Payer, now job.Time) {
	forgotten := map[Payer]bool{}
	for _, payer := range payers {
		if book, key := u.book(payer); key == "" {
			clear(book)
		} else {
			delete(book, key)
		}
		forgotten[payer] = true
	}
	u.charges++
	for _, j := range v.Running {
		for payer := range payersOf(v.Cluster, j) {
			if (forgotten[payer] || payer.QOS == "" && forgotten[Payer{Account: payer.Account}]) && j.Allocation != nil {
				u.charge(v.Cluster, payer, j, now, -1) // its end will charge it from its start
			}
		}
	}
}

// fade leaves of b what is left at now.
func (b *Balance) fade(c *cluster.Cluster, rate float64, now job.Time) {
	left := math.Exp(-rate * clusterSeconds(c, now.Sub(b.At)))
	b.Seconds, b.At = b.Seconds*left, now
	for resource := range b.Others {
		b.Others[resource] *= left
	}
}

// add charges b for holding what j holds for some seconds.
func (b *Balance) add(j *job.Job, seconds float64) {
	if b.Others == nil {
		b.Others = map[string]float64{}
	}
	size := j.Allocation.Size()
	b.Seconds += seconds * float64(size.CPUs)
	if size.Billing.Weighted {
		b.Others[surcharge] += seconds * (size.Cost() - float64(size.CPUs))
	}
	b.Others[wallTime] += seconds
	b.Others["node"] += seconds * float64(size.Nodes)
	b.Others[cluster.MemoryTRES] += seconds * float64(size.Memory)
	for _, license := range j.LicensesUnder(j.Allocation) {
		b.Others["license/"+license.Name] += seconds * float64(license.Count)
	}
	for _, share := range j.Allocation.Shares {
		for _, grant := range share.GRES {
			b.Others["gres/"+grant.Name] += seconds * float64(grant.Count)
			if grant.Type != "" {
				b.Others["gres/"+grant.Name+":"+grant.Type] += seconds * float64(grant.Count)
			}
		}
	}
}

// Wall is how many seconds the jobs have run.
func (b Balance) Wall() float64 { return b.Of(wallTime) }

// QOSUsage is what has been used under each QOS by now.
func QOSUsage(v View, now job.Time) map[string]Balance {
	byName := map[string]Balance{}
	for payer, balance := range v.balances(now) {
		if payer.QOS != "" {
			byName[payer.QOS] = balance
		}
	}
	return byName
}

// Of is the usage of one resource.
func (b Balance) Of(resource string) float64 {
	switch resource {
	case "cpu":
		return max(0, b.Seconds)
	case "billing":
		return max(0, b.Seconds+b.Others[surcharge])
	}
	return max(0, b.Others[resource])
}

func clusterSeconds(c *cluster.Cluster, s job.Span) float64 {
	return float64(max(0, s)) * c.TimeScale / float64(job.Second)
}

// billedSeconds is how long the attempt has run so far, times its QOS's factor, with
// its earlier part faded already.
func billedSeconds(c *cluster.Cluster, j *job.Job, rate float64, now job.Time) float64 {
	if j.State == job.Suspended {
		now = j.SuspendTime
	}
	seconds := clusterSeconds(c, now.Sub(j.StartTime)-j.Suspended)
	if rate > 0 {
		seconds = -math.Expm1(-rate*seconds) / rate
	}
	seconds *= j.Scale() / c.TimeScale
	if qos := c.FindQOS(strings.ToLower(j.QOS)); qos != nil {
		seconds *= qos.UsageFactor
	}
	return seconds
}

// balances returns what each payer has used up to now, running jobs included.
func (v View) balances(now job.Time) map[Payer]Balance {
	c, usage, all := v.Cluster, cmp.Or(v.Usage, &Usage{}), map[Payer]Balance{}
	put := func(payer Payer, b Balance) {
		b.Others = maps.Clone(b.Others)
		b.fade(c, payer.decayRate(c), now)
		all[payer] = b
	}
	for account, book := range usage.Accounts {
		for key, balance := range book {
			user, partition, _ := strings.Cut(key, "/")
			put(Payer{Account: account, User: user, Partition: partition}, balance)
		}
	}
	for name, balance := range usage.QOS {
		put(Payer{QOS: name}, balance)
	}
	for _, j := range v.Running {
		if j.Allocation == nil {
			continue
		}
		for payer := range payersOf(c, j) {
			balance := all[payer]
			balance.add(j, billedSeconds(c, j, payer.decayRate(c), now))
			all[payer] = balance
		}
	}
	return all
}
