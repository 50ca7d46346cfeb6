package job

// Dependency is the value of --dependency.
type Dependency struct {
	// Any is set where one condition is enough ("?"), not all (",").
	Any        bool
	Conditions []Condition
}

// Condition is one thing that a job waits for.
type Condition struct {
	Type ConditionType
	// Job is 0 for Singleton.
	Job ID
	// Task narrows an array to one task.
	Task *uint32
	// WholeArray is set, at submission, where Job is an array and Task is nil.
	WholeArray bool
	// Delay is the "+minutes" of After.
	Delay Minutes
	// Failed is set once the condition can never be met.
	Failed bool
}

// ConditionType is a kind of dependency, under Slurm's name.
type ConditionType string

// The kinds of dependency.
const (
	After            ConditionType = "after"
	AfterAny         ConditionType = "afterany"
	AfterOK          ConditionType = "afterok"
	AfterNotOK       ConditionType = "afternotok"
	AfterCorr        ConditionType = "aftercorr"
	AfterBurstBuffer ConditionType = "afterburstbuffer"
	Singleton        ConditionType = "singleton"
)
