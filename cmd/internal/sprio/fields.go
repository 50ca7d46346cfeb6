package sprio

import (
	"math"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// row is a job in one partition, or the line of weights.
type row struct {
	*wire.Priority
	weights bool
}

// exact is the priority before it is cut to a whole number.
func (r row) exact() float64 {
	f := r.Factors
	if f.Fixed != 0 {
		return float64(f.Fixed)
	}
	return max(1, f.Sum())
}

// ofJob is a value that the line of weights has another text for.
func ofJob(text func(row) string, inWeights string) func([]byte, row) []byte {
	return report.Text(func(r row) string {
		if r.weights {
			return inWeights
		}
		return text(r)
	})
}

func decimals(f float64, places int) string { return strconv.FormatFloat(f, 'f', places, 64) }

// factorFields are a factor's two fields: as it is, and weighted under the capital letter.
func factorFields(letter byte, header, help string, factor func(row) sched.Factor) report.Table[row] {
	field := func(letter byte, help string, places int, value func(sched.Factor) float64) report.Field[row] {
		return report.Field[row]{
			Letter: letter, Header: header, Help: help, Compare: report.By(func(r row) float64 { return value(factor(r)) }),
			Value: report.Text(func(r row) string {
				if r.weights {
					return decimals(float64(factor(r).Weight), 0)
				}
				return decimals(value(factor(r)), places)
			}),
		}
	}
	return report.Table[row]{
		field(letter, help+", from 0 to 1", 7, func(f sched.Factor) float64 { return f.Value }),
		field(letter-'a'+'A', help+", weighted", 0, sched.Factor.Weighted),
	}
}

func nameField(letter byte, header, help string, name func(row) string) report.Field[row] {
	return report.Field[row]{Letter: letter, Header: header, Help: help, Value: report.Text(name), Compare: report.By(name)}
}

func fields() report.Table[row] {
	byPriority, unsorted := report.By(row.exact), func(_, _ row) int { return 0 }
	blank := func(row) string { return "" }
	table := report.Table[row]{
		{Letter: 'i', Header: "JOBID", Help: "the job's id", Value: ofJob(func(r row) string { return r.ID.String() }, "Weights"), Compare: report.By(func(r row) job.ID { return r.ID })},
		nameField('r', "PARTITION", "the partition", func(r row) string { return r.Partition }),
		nameField('u', "USER", "the job's owner", func(r row) string { return r.User }),
		nameField('o', "ACCOUNT", "the job's account", func(r row) string { return r.Account }),
		nameField('n', "QOSNAME", "the job's QOS", func(r row) string { return r.QOS }),
		{Letter: 'Y', Header: "PRIORITY", Help: "the priority", Value: ofJob(func(r row) string { return decimals(float64(r.Factors.Total()), 0) }, ""), Compare: byPriority},
		{Letter: 'y', Header: "PRIORITY", Help: "the priority, as a part of the highest possible", Value: ofJob(func(r row) string { return decimals(r.exact()/math.MaxUint32, 14) }, ""), Compare: byPriority},
		{Letter: 'N', Header: "NICE", Help: "the nice value, which is taken off", Value: ofJob(func(r row) string { return strconv.Itoa(int(r.Factors.Nice)) }, ""), Compare: report.By(func(r row) int32 { return r.Factors.Nice })},
		{Letter: 'c', Header: "CLUSTER", Help: "the cluster, in a federation", Inert: true, Value: report.Fixed[row](report.Null), Compare: unsorted},
		{Letter: 'S', Header: "SITE", Help: "the site's own factor", Inert: true, Value: ofJob(func(row) string { return "0" }, "1"), Compare: unsorted},
		{Letter: 's', Header: "SLUID", Help: "the attempt's unique id", Value: ofJob(func(r row) string { return job.SLUID(r.ID, r.Restarts) }, ""), Compare: unsorted},
		{Letter: 't', Header: "TRES", Help: "the factors of resources, from 0 to 1", Inert: true, Value: report.Text(blank), Compare: unsorted},
		{Letter: 'T', Header: "TRES", Help: "the factors of resources, weighted", Inert: true, Value: ofJob(blank, report.Null), Compare: unsorted},
	}
	for _, pair := range []report.Table[row]{
		factorFields('a', "AGE", "the time waited", func(r row) sched.Factor { return r.Factors.Age }),
		factorFields('b', "ASSOC", "the association's factor", func(r row) sched.Factor { return r.Factors.Association }),
		factorFields('f', "FAIRSHARE", "the fair-share factor", func(r row) sched.Factor { return r.Factors.FairShare }),
		factorFields('j', "JOBSIZE", "the job's size", func(r row) sched.Factor { return r.Factors.Size }),
		factorFields('p', "PARTITION", "the partition's factor", func(r row) sched.Factor { return r.Factors.Partition }),
		factorFields('q', "QOS", "the QOS's factor", func(r row) sched.Factor { return r.Factors.QOS }),
	} {
		table = append(table, pair...)
	}
	return table
}
