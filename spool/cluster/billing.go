package cluster

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// Weights price each resource, as in "CPU=1.0,Mem=0.25G,GRES/gpu=2". Slurm shows them as they were written.
type Weights string

// ParseWeights checks that text can be read.
func ParseWeights(text string) (Weights, error) {
	_, err := Weights(text).prices()
	return Weights(text), err
}

// prices has the price of one of each resource, under the names of TRES.
func (w Weights) prices() (map[string]float64, error) {
	prices := map[string]float64{}
	for item := range strings.FieldsFuncSeq(strings.ToLower(string(w)), func(r rune) bool { return r == ',' }) {
		name, text, _ := strings.Cut(item, "=")
		name, text = strings.TrimSpace(name), strings.TrimSpace(text)
		number := strings.TrimRight(text, "kmgtp")
		price, err := strconv.ParseFloat(number, 64)
		if err != nil || !(price >= 0 && price < math.MaxInt32) || len(text) > len(number)+1 {
			return nil, fmt.Errorf(`%q is not a resource and its weight, such as "CPU=1.0" or "Mem=0.25G"`, item)
		}
		if err := (TRES{}).set(name, "0"); err != nil {
			return nil, err
		}
		if suffix := text[len(number):]; suffix != "" {
			scale := strings.Index(" kmgtp", suffix)
			if name == MemoryTRES {
				scale -= 2 // which is counted in megabytes
			}
			price /= math.Pow(1024, float64(scale))
		}
		prices[name] = price
	}
	return prices, nil
}

// Bill prices resources in p: their sum or, under BillsLargest, the dearest of a node's, plus the licences.
func (c *Cluster) Bill(p *Partition, amount func(resource string) int64) job.Billing {
	if p == nil || p.BillingWeights == "" {
		return job.Billing{}
	}
	prices, _ := p.BillingWeights.prices() // they were checked as they were set
	var sum, largest float64
	for _, name := range slices.Sorted(maps.Keys(prices)) {
		if cost := prices[name] * float64(amount(name)); c.Priority.BillsLargest && !strings.HasPrefix(name, "license/") {
			largest = max(largest, cost)
		} else {
			sum += cost
		}
	}
	return job.Billing{Weighted: true, Cost: sum + largest}
}

// SizeOfPartition adds up p's nodes, and has their price.
func (c *Cluster) SizeOfPartition(p *Partition) job.Size {
	outside := func(n Node) bool {
		_, found := slices.BinarySearchFunc(p.Nodes, n.Name, hostlist.Compare)
		return !found
	}
	return c.BilledSize(p, slices.DeleteFunc(slices.Clone(c.Nodes), outside)...)
}

// BilledSize is the size of some of p's nodes, with its price there.
func (c *Cluster) BilledSize(p *Partition, nodes ...Node) job.Size {
	size := SizeOf(nodes...)
	amounts := TRESOf(size)
	for _, node := range nodes {
		for _, g := range node.GRES {
			if g.Name != job.GPU {
				amounts["gres/"+g.Name] += g.Count
			}
			amounts[strings.ToLower("gres/"+g.Name+":"+g.Type)] += g.Count
		}
	}
	size.Billing = c.Bill(p, func(resource string) int64 { return amounts[resource] })
	return size
}
