package live_test

// The simulator plays the dispatcher's part around the real queue, scheduler and
// commit code, in a world that a seed makes up: users, an administrator, supervisors,
// a clock and a disk, all of which misbehave. The invariants are checked after each event.
//
//	go test ./spool/live -run Simulation -events 100000000 -timeout 0 -v
//	go test ./spool/live -run Simulation -seed 7 -trace
//
// sim_users_test.go has the commands, sim_machine_test.go the supervisors and the
// crashes, sim_disk_test.go the disk, and sim_invariants_test.go the checks.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/codec"
	"sloop/spool/commit"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/wire"
)

var (
	eventsFlag   = flag.Int("events", 100_000, "how many events the simulator plays")
	firstFlag    = flag.Uint64("first", 1, "the seed of the first world")
	seedFlag     = flag.Uint64("seed", 0, "play only the world of this seed")
	patienceFlag = flag.Duration("patience", 5*time.Minute, "how long one world may take")
	traceFlag    = flag.Bool("trace", false, "print each event, and the records that it changed")
)

// worldEvents is how many events a world has before its faults stop and its queue drains.
const worldEvents = 2000

func TestSimulation(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	if *seedFlag != 0 {
		newWorld(t, *seedFlag).play()
		return
	}
	began, seed, events, seen := time.Now(), *firstFlag, 0, map[string]int{}
	for ; events < *eventsFlag; seed++ {
		w := newWorld(t, seed)
		w.play()
		events += w.events
		for what, count := range w.seen {
			seen[what] += count
		}
		if seed%2000 == 0 {
			t.Logf("%d events by seed %d", events, seed)
		}
	}
	t.Logf("%d events in the worlds %d to %d, %.0f a second: %v", events, *firstFlag, seed-1, float64(events)/time.Since(began).Seconds(), seen)
	// A world in which little happens proves little.
	for _, what := range []string{
		"crash", "power cut", "failed write", "failed sync", "failed launch", "damage", "adoption", "dependency met", "edit", "retry",
		"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "DEADLINE", "SUSPENDED", "requeue", "preemption", "backfill", "borrowing",
	} {
		if seen[what] == 0 && events >= 100_000 {
			t.Errorf("no %s came up", what)
		}
	}
}

// These worlds each showed a fault that takes many millions of events to come up. A
// change to what the simulator draws makes them other worlds.
func TestWorldsThatOnceFailed(t *testing.T) {
	for _, seed := range []uint64{
		1470137, // a requeue settled an end that was unknown
		2340465, // the clock went back before a component's begin time
	} {
		newWorld(t, seed).play()
	}
}

func TestSimulationIsDeterministic(t *testing.T) {
	for seed := range uint64(len(clusters)) {
		first, second := newWorld(t, seed), newWorld(t, seed)
		first.play()
		second.play()
		if first.digest != second.digest {
			t.Errorf("seed %d was played in two ways", seed)
		}
	}
}

// The simulator's disk is a model. Here a real store follows it, and must replay to the same.
func TestSimulationOnARealStore(t *testing.T) {
	for seed := range uint64(2) {
		w := newWorld(t, seed)
		w.disk.follow(t)
		w.odds[powerCut], w.odds[damage], w.odds[crash] = 0, 0, 6
		w.play()
	}
}

const describedNodes = `
[[nodes]]
names = "n[1-2]"
cpus = 2
memory = "1000M"
[[nodes]]
names = "g1"
cpus = 2
memory = "700M"
tmp_disk = "10G"
gres = ["gpu:2"]
[[qos]]
name = "few"
max_jobs_per_user = 1
[[accounts]]
name = "all"
[[users]]
name = "*"
accounts = ["all"]
qos = ["normal", "few"]
[[partitions]]
name = "low"
default = true
grace_time = "2s"
[[partitions]]
name = "high"
nodes = "n[1-2]"
priority_tier = 2
[cluster]
default_mem_per_cpu = "100M"
licenses = { a = 1, b = 2 }
`

// clusters each end in their [cluster] table.
var clusters = []string{
	"[cluster]\n",
	describedNodes,
	describedNodes + "preempt = 'partition'\npreempt_mode = 'requeue'\n",
	describedNodes + "preempt = 'partition'\npreempt_mode = 'suspend'\n",
}

// action is a kind of thing that can happen next.
type action int

const (
	submit action = iota
	work
	tick
	control
	update
	administer
	ask
	jump
	toggleDisk
	toggleLaunches
	failSync
	killSupervisor
	damage
	crash
	stop
	powerCut
	actions
)

// usualOdds are the chances of the actions, which each world varies.
var usualOdds = [actions]int{120, 560, 80, 80, 30, 8, 12, 6, 4, 4, 3, 3, 2, 3, 1, 1}

// world is one spool, from its first job to its last.
type world struct {
	testing.TB
	*rand.Rand
	seed uint64
	odds [actions]int
	// latest is the furthest that the clock has been.
	now, latest job.Time
	text        []byte
	base        *cluster.Cluster
	shared      bool
	// crowd is how many records the users let the queue hold.
	crowd int

	queue  *live.Queue
	writer commit.Writer
	disk   *disk
	machine
	users
	truth

	events int
	// doing names the latest event, and seen counts what has come up.
	doing  string
	seen   map[string]int
	digest uint64
}

func newWorld(t testing.TB, seed uint64) *world {
	w := &world{TB: t, Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed, now: 1_800_000_000_000, seen: map[string]int{}}
	w.disk, w.truth, w.shared, w.crowd = newDisk(w), newTruth(), w.oneIn(3), pick(w, 4, 6, 8, 12)
	if w.oneIn(40) {
		w.crowd = 40
	}
	w.text = fmt.Appendf(nil, "%smin_job_age = '%ds'\n[priority]\n%s\n", clusters[seed%uint64(len(clusters))], pick(w, 1, 1, 3, 10),
		pick(w, "", "", "age_weight = 1000\nfair_share_weight = 1000"))
	var err error
	w.base, err = cluster.Parse(cluster.Source{Text: w.text, Shared: w.shared, Host: cluster.Host{Name: "box", CPUs: []int{0, 1, 2}, Memory: 2000}})
	if err != nil {
		t.Fatal(err)
	}
	// Leaving some actions out lets the others reach states that they would else disturb.
	w.odds = usualOdds
	for a := control; a < actions; a++ {
		w.odds[a] *= pick(w, 0, 1, 1, 2)
	}
	return w
}

func (w *world) oneIn(n int) bool { return w.IntN(n) == 0 }

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *world) fail(invariant, format string, args ...any) {
	w.Helper()
	if *traceFlag {
		for _, j := range w.records {
			fmt.Printf("finally %s\n", codec.Append(nil, j))
		}
	}
	w.Fatalf("seed %d, event %d (%s): %s: %s\nplay it again with -run 'Simulation$' -seed %[1]d -trace",
		w.seed, w.events, w.doing, invariant, fmt.Sprintf(format, args...))
}

func (w *world) trace(what string, details ...any) {
	w.doing = what
	if *traceFlag {
		fmt.Printf("%d +%dms %s %s\n", w.events, w.now%1_000_000_000, what, describe(details))
	}
}

func (w *world) play() {
	defer func() {
		if fault := recover(); fault != nil {
			w.fail("no event panics", "%v\n%s", fault, debug.Stack())
		}
	}()
	// An event that never ends would else leave no trace of its seed.
	watchdog := time.AfterFunc(*patienceFlag, func() { panic(fmt.Sprintf("seed %d: an event does not end", w.seed)) })
	defer watchdog.Stop()
	w.startDispatcher()
	total := 0
	for _, odds := range w.odds {
		total += odds
	}
	for w.events < worldEvents {
		a, n := submit, w.IntN(total)
		for ; n >= w.odds[a]; a++ {
			n -= w.odds[a]
		}
		w.act(a)
	}
	w.drain()
}

func (w *world) act(a action) {
	switch a {
	case submit:
		w.submit()
	case work:
		if !w.work() {
			w.submit()
		}
	case tick:
		w.passTime(job.Span(w.IntN(3000)))
		w.mendSometimes()
	case control:
		w.control()
	case update:
		w.update()
	case administer:
		w.administer()
	case ask:
		w.ask()
	case jump:
		w.passTime(pick(w, job.Minute, 10*job.Minute, job.Day, -job.Second, -job.Minute))
	case toggleDisk:
		w.disk.journalFull, w.disk.historyFull = !w.oneIn(4), !w.oneIn(4)
		w.trace("the disk fills", w.disk.journalFull, w.disk.historyFull)
	case toggleLaunches:
		w.launchesFail = true
	case failSync:
		w.disk.syncFails = true
	case killSupervisor:
		w.killSupervisor()
	case damage:
		w.disk.damage()
	case crash, stop, powerCut:
		w.restart(a)
	}
}

func (w *world) mendSometimes() {
	if w.oneIn(3) {
		w.disk.journalFull, w.disk.historyFull, w.launchesFail = false, false, false
	}
}

// passTime moves the clock, and rings the alarm if that is due. If it is not, the
// queue must be right as it is.
func (w *world) passTime(span job.Span) {
	w.now = w.now.Add(span)
	w.trace("time passes")
	if at := w.queue.NextWork(); at != 0 && at <= w.now {
		w.event(func() error { return nil })
		return
	}
	w.queue.At(w.now)
	if span > 0 {
		w.checkWaiting()
	}
}

// event does what the dispatcher does for one. It reports whether the caller would
// be told that the change is on disk.
func (w *world) event(change func() error) (stored bool) {
	result := w.enact(change)
	return result.WriteErr == nil && w.sync(result.Position) && result.Refusal == nil
}

func (w *world) enact(change func() error) commit.Result {
	w.queue.At(w.now)
	result := w.writer.Event(change)
	w.conclude(result)
	return result
}

func (w *world) conclude(result commit.Result) {
	w.events++
	w.latest = max(w.latest, w.now)
	if result.WriteErr != nil {
		w.seen["failed write"]++
	}
	w.check(result)
	for _, order := range result.Orders {
		w.post(order, result.Position)
	}
	w.runTriggers(result)
}

func (w *world) sync(position store.Position) bool {
	return w.disk.Sync(position) == nil || w.writer.Resync(position) == nil
}

// needHistory is the dispatcher's. The read may be overtaken by events.
func (w *world) needHistory(ids []job.ID) (release func()) {
	unloaded := w.queue.Need(ids)
	w.needed = append(w.needed, ids...)
	if len(unloaded) > 0 {
		records, damaged := w.disk.read(unloaded)
		if w.oneIn(4) {
			w.passTime(2 * job.Second)
		}
		w.queue.Load(unloaded, records, damaged)
	}
	return func() {
		w.queue.Unneed(ids)
		for _, id := range ids {
			i := slices.Index(w.needed, id)
			w.needed = slices.Delete(w.needed, i, i+1)
		}
	}
}

// drain stops all faults and lets everything run. Then no job may be left that the
// scheduler has, and after a cancellation the queue must empty.
func (w *world) drain() {
	w.disk.journalFull, w.disk.historyFull, w.disk.syncFails, w.launchesFail = false, false, false, false
	w.hangUpAll()
	w.undoAdministration()
	w.runOut()
	for _, j := range w.records {
		if w.queue.Schedulable(j.ID) && (j.Reason == job.ReasonPriority || j.Reason == job.ReasonResources) && w.fitsIdle(j) {
			w.fail(noIdleWait, "job %s waits for %s on an idle cluster", j.Label(), j.Reason)
		}
	}
	for _, j := range w.sortedRecords() {
		w.apply(w.caller(0), &wire.Action{Verb: wire.Cancel, Targets: []job.Ref{{ID: j.Family()}}})
	}
	w.runOut()
	w.processes = slices.DeleteFunc(w.processes, func(p *process) bool { return p.forgotten })
	if w.queue.Len() > 0 || len(w.processes) > 0 || w.queue.NextWork() != 0 || len(w.disk.payloads) > 0 {
		w.fail("a queue that has ended leaves nothing", "%d records, %d supervisors and %d environments are left", w.queue.Len(), len(w.processes), len(w.disk.payloads))
	}
	w.checkNothingLost(0)
}

// runOut lets the supervisors work and time pass until nothing more happens.
func (w *world) runOut() {
	for rounds := 0; rounds < 8; rounds++ {
		for steps := 0; slices.ContainsFunc(w.processes, (*process).busy); steps++ {
			if steps > 100_000 {
				w.fail("every job ends", "the supervisors are never done")
			}
			w.work()
			rounds = 0
		}
		w.passTime(2 * job.Minute)
	}
}
