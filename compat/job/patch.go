package job

// Patch is what `scontrol update` changes in a job. A nil field stays as it is.
type Patch struct {
	Name      *string  `json:",omitempty"`
	Comment   *string  `json:",omitempty"`
	TimeLimit *Minutes `json:",omitempty"`
}
