package sreport

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
)

// band is the jobs that have from least to most CPUs.
type band struct {
	header      string
	least, most int
}

// bySize holds an amount for each number of CPUs.
type bySize map[int]int64

func (amounts bySize) within(b band) (sum int64) {
	for cpus, amount := range amounts {
		if cpus >= b.least && cpus <= b.most {
			sum += amount
		}
	}
	return sum
}

func bands(grouping []string, seen bySize) ([]band, error) {
	var all []band
	if len(grouping) == 1 && allows(grouping, "individual") {
		for _, cpus := range slices.Sorted(maps.Keys(seen)) {
			all = append(all, band{fmt.Sprintf("%d CPUs", cpus), cpus, cpus})
		}
		return all, nil
	}
	if grouping == nil {
		grouping = []string{"50", "250", "500", "1000"}
	}
	least := 0
	for _, text := range grouping {
		next, err := strconv.Atoi(text)
		if err != nil || next <= least {
			return nil, fmt.Errorf("Grouping takes ascending numbers of CPUs, or individual, not %q", text)
		}
		all, least = append(all, band{fmt.Sprintf("%d-%d CPUs", least, next-1), least, next - 1}), next
	}
	return append(all, band{fmt.Sprintf(">= %d CPUs", least), least, math.MaxInt}), nil
}

// sizeAccount is the account on whose line a job counts, or "".
func (r *reporter) sizeAccount(q *query, j *job.Job) string {
	switch path := r.chosenPath(q, j.Account); {
	case path == nil:
		return ""
	case q.flat:
		return j.Account
	case q.asParent && len(path) > 1:
		return path[1]
	default:
		return path[0]
	}
}

func (r *reporter) sizes(q *query) error {
	accounts, everyone := map[string]bySize{}, bySize{}
	err := r.eachJob(q, func(j *job.Job, used cluster.TRES) {
		account := r.sizeAccount(q, j)
		if used == nil || account == "" {
			return
		}
		if accounts[account] == nil {
			accounts[account] = bySize{}
		}
		cpus, amount := job.Total(j.Allocation.Shares).CPUs, used[q.tres[0]]
		if q.countJobs {
			amount = 1
		}
		accounts[account][cpus] += amount
		everyone[cpus] += amount
	})
	if err != nil {
		return err
	}
	chosen, err := bands(q.sizes, everyone)
	if err != nil {
		return err
	}
	s, units, unit := r.newSheet(q), "Time reported in "+r.unit.name, r.unit
	if q.countJobs {
		units, unit = "Units are in number of jobs ran", timeUnit{seconds: 1}
	}
	s.writeBanner(s.title("Job Sizes"), units)
	grid := report.Grid[string]{Style: r.style}
	column := func(header string, width int, text func(account string) string) {
		grid.Columns = append(grid.Columns, (&report.Field[string]{Name: header, Width: width, Value: report.Text(text)}).Column(""))
	}
	all := band{most: math.MaxInt}
	column("Cluster", 9, func(string) string { return r.cluster.Name })
	column("Account", 9, func(account string) string { return account })
	for _, b := range chosen {
		column(b.header, 13, func(account string) string {
			return unit.text(accounts[account].within(b), accounts[account].within(all))
		})
	}
	column("Total Count", 11, func(account string) string { return unit.text(accounts[account].within(all), everyone.within(all)) })
	column("% of cluster", 12, func(account string) string { return percentage(accounts[account].within(all), everyone.within(all)) })
	return writeGrid(r.call, grid, slices.Sorted(maps.Keys(accounts)))
}
