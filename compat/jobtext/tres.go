package jobtext

import (
	"sloop/compat/job"
	"sloop/compat/unit"
)

// Units is how an amount is scaled. The zero value picks the largest unit that
// loses nothing.
type Units struct {
	// Unconverted keeps each amount in its own unit, as --noconvert does.
	Unconverted bool
	// Scale, unless it is unit.One, is the unit that --units asks for.
	Scale unit.Scale
}

// Append appends n, which is in units of scale.
func (u Units) Append(b []byte, n float64, scale unit.Scale) []byte {
	switch {
	case u.Scale != unit.One && n != 0:
		return unit.AppendIn(b, n, scale, u.Scale)
	case u.Unconverted:
		return unit.AppendScaled(b, n, scale)
	}
	return unit.AppendExact(b, n, scale)
}

// TRES is the amounts that Slurm tracks of a job or a step.
type TRES struct {
	job.Size
	// Billed adds the billing weight, which steps do not have.
	Billed bool
	// borrowed marks a step that was given no CPUs of its own, which shows its zeros.
	borrowed bool
}

// AskedTRES is what the job asks for.
func AskedTRES(j *job.Job) TRES { return TRES{Size: j.Asked, Billed: true} }

// HeldTRES is what the job holds or held, which is nothing before it starts.
// Slurm does not bill the components of a heterogeneous job.
func HeldTRES(j *job.Job) TRES {
	if j.Allocation == nil {
		return TRES{}
	}
	return TRES{Size: j.Allocation.Size(), Billed: j.HetID == 0}
}

// StepTRES is what a step holds or held.
func StepTRES(step *job.Step) TRES {
	size := job.Total(step.Shares)
	return TRES{Size: size, borrowed: size.Nodes > 0 && size.CPUs == 0}
}

// Amount is one entry of a TRES.
type Amount struct {
	// ID is the number that Slurm's database has for the resource.
	ID    int
	Name  string
	Count int64
}

// Amounts lists the resources in the controller's order, with 0 for those that
// are absent.
func (t TRES) Amounts() [5]Amount {
	billing := 0
	if t.Billed {
		billing = int(t.Cost())
	}
	return [...]Amount{
		{1, "cpu", int64(t.CPUs)},
		{2, "mem", int64(t.Memory)},
		{4, "node", int64(t.Nodes)},
		{5, "billing", int64(billing)},
		{1001, "gres/gpu", int64(t.GPUs)},
	}
}

// String is t as squeue and scontrol show it: "cpu=1,mem=500M,node=1,billing=1".
func (t TRES) String() string { return string(t.appendAmounts(nil, t.Amounts(), Units{})) }

// AppendSorted appends t as sacct shows it: "billing=1,cpu=1,mem=500M,node=1".
func (t TRES) AppendSorted(b []byte, units Units) []byte {
	a := t.Amounts()
	return t.appendAmounts(b, [...]Amount{a[3], a[0], a[4], a[1], a[2]}, units)
}

func (t TRES) appendAmounts(b []byte, amounts [5]Amount, units Units) []byte {
	start := len(b)
	for _, amount := range amounts {
		if amount.Count == 0 && (!t.borrowed || amount.Name != "cpu" && amount.Name != "mem") {
			continue
		}
		if len(b) > start {
			b = append(b, ',')
		}
		b = append(append(b, amount.Name...), '=')
		if amount.Name == "mem" {
			b = units.Append(b, float64(amount.Count), unit.Mega)
		} else {
			b = appendInt(b, amount.Count)
		}
	}
	return b
}
