package rehearse

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// injection is a fault that strikes each job once, a while after that has started.
type injection struct {
	text  string
	fault wire.Fault
	// The while is a length of real time, or else a percentage of the job's time limit.
	after   time.Duration
	percent float64
	struck  map[job.ID]bool
}

func (s *settings) addInjection(text string) error {
	name, when, _ := strings.Cut(text, "@")
	i := &injection{text: text, fault: wire.Fault(name), struck: map[job.ID]bool{}}
	var err error
	if number, isShare := strings.CutSuffix(when, "%"); isShare {
		i.percent, err = strconv.ParseFloat(number, 64)
	} else {
		i.after, err = time.ParseDuration(when)
	}
	known := slices.Contains([]wire.Fault{wire.FaultTimeout, wire.FaultOOM, wire.FaultPreempt, wire.FaultNodeFail}, i.fault)
	if !known || err != nil || i.after < 0 || !(i.percent >= 0 && i.percent < 100) {
		return fmt.Errorf("--inject takes timeout, oom, preempt or node-fail, an @, and a time such as 2s or 50%%, not %q", text)
	}
	s.injections = append(s.injections, i)
	return nil
}

func (i *injection) due(j *job.Job, now job.Time) bool {
	after := job.SpanOf(i.after)
	if i.percent > 0 {
		if !j.TimeLimit.Finite() {
			return false
		}
		after = job.Span(float64(j.Real(j.TimeLimit.Span())) * i.percent / 100)
	}
	return j.State == job.Running && j.Leads() && !i.struck[j.ID] && now.Sub(j.StartTime)-j.Suspended >= after
}

// inject strikes until ctx is done. A queue tells of no job's age, so it looks.
func (r *rehearsal) inject(ctx context.Context) {
	client := *r.client
	client.Passive = true
	for tick := time.Tick(25 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		jobs, _ := wire.Jobs.All(&client, &wire.JobFilter{Unfinished: true}) // there may be no dispatcher yet
		for _, j := range jobs {
			at := slices.IndexFunc(r.injections, func(i *injection) bool { return i.due(j, job.TimeOf(time.Now())) })
			if at < 0 {
				continue
			}
			i := r.injections[at]
			outcomes, err := wire.Act.Do(&client, &wire.Action{Verb: wire.Inject, Fault: i.fault, Targets: []job.Ref{{ID: j.ID, Exact: true}}})
			if err == nil && len(outcomes.Failures) == 0 {
				i.struck[j.ID] = true
			}
		}
	}
}

// missedInjection names a fault that struck no job. The run has then not tried what it was asked to.
func (r *rehearsal) missedInjection() string {
	for _, i := range r.injections {
		if len(i.struck) == 0 {
			return "--inject " + i.text + " struck no job, as none ran for that long"
		}
	}
	return ""
}
