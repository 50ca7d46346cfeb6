package sreport

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"sloop/cmd/internal/cli"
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

func bands(grouping []string, noun string, seen bySize) ([]band, error) {
	var all []band
	if len(grouping) == 1 && allows(grouping, "individual") {
		for _, cpus := range slices.Sorted(maps.Keys(seen)) {
			all = append(all, band{fmt.Sprintf("%d %s", cpus, noun), cpus, cpus})
		}
		if all == nil {
			return nil, cli.Verbatim(" We need a grouping list to set up the print.")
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
		all, least = append(all, band{fmt.Sprintf("%d-%d %s", least, next-1, noun), least, next - 1}), next
	}
	return append(all, band{fmt.Sprintf(">= %d %s", least, noun), least, math.MaxInt}), nil
}

// sizeAccount is the account on whose line a job counts, or "".
func (r *reporter) sizeAccount(q *query, j *job.Job) string {
	switch path := r.chosenPath(q, j.Account); {
	case path == nil:
		return ""
	case q.flat:
		return j.Account
	case q.asParent:
		return append(path, "")[1]
	default:
		return path[0]
	}
}

func (r *reporter) sizes(q *query) error {
	if len(q.tres) > 1 {
		return cli.Verbatim(" Job report only supports a single --tres type.\n Generate a separate report for each TRES type.")
	}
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
	return r.newSheet(q).writeSizes(accounts, everyone)
}

func (s *sheet) writeSizes(accounts map[string]bySize, everyone bySize) error {
	noun, units, unit := "CPUs", "Time reported in "+s.unit.name, s.unit
	if s.query.tres[0] != "cpu" {
		noun = "TRES"
	}
	if s.countJobs {
		units, unit = "Units are in number of jobs ran", timeUnit{seconds: 1}
	}
	if s.settings.tres != "" {
		units = "TRES type is " + s.query.tres[0] + "\n" + units
	}
	chosen, err := bands(s.query.sizes, noun, everyone)
	if err != nil {
		return err
	}
	field := func(header string, width int, text func(account string) string) report.Field[string] {
		return report.Field[string]{Name: header, Width: width, Value: report.Text(text)}
	}
	grid := report.Grid[string]{Style: s.style, Columns: chooseColumns(s, report.Table[string]{
		field("Account", 9, func(account string) string { return account }),
		field("Cluster", 9, func(string) string { return s.cluster.Name }),
	}, "Cluster,Account")}
	column := func(header string, width int, text func(account string) string) {
		grid.Columns = append(grid.Columns, new(field(header, width, text)).Column(""))
	}
	all := band{most: math.MaxInt}
	for _, b := range chosen {
		column(b.header, unit.width(13, 20), func(account string) string {
			return unit.text(accounts[account].within(b), accounts[account].within(all))
		})
	}
	column("Total Count", 11, func(account string) string { return unit.text(accounts[account].within(all), everyone.within(all)) })
	column("% of cluster", 12, func(account string) string { return percentage(accounts[account].within(all), everyone.within(all)) })
	s.writeBanner(s.title("Job Sizes"), units)
	return writeGrid(s.call, grid, slices.Sorted(maps.Keys(accounts)))
}
