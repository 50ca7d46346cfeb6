package job

// Code is one of Slurm's errors, under the text that Slurm prints for it. A
// package declares the codes that only it raises.
type Code string

// The codes that several packages raise or test for.
const (
	ErrInvalidJobID      Code = "Invalid job id specified"
	ErrAlreadyDone       Code = "Job/step already completing or completed"
	ErrJobPending        Code = "Job is pending execution"
	ErrJobFinished       Code = "Job has already finished"
	ErrNotPending        Code = "Job is no longer pending execution"
	ErrAccessDenied      Code = "Access/permission denied"
	ErrInvalidUser       Code = "Invalid user id"
	ErrDisabled          Code = "Requested operation is presently disabled"
	ErrNotSupported      Code = "Requested operation not supported on this system"
	ErrDependency        Code = "Job dependency problem"
	ErrInvalidArray      Code = "Invalid job array specification"
	ErrInvalidTimeLimit  Code = "Requested time limit is invalid (missing or exceeds some limit)"
	ErrNodesBusy         Code = "Requested nodes are busy"
	ErrNotTopPriority    Code = "Immediate execution impossible, insufficient priority"
	ErrNodeConfiguration Code = "Requested node configuration is not available"
	ErrInvalidGRES       Code = "Invalid generic resource (gres) specification"
	ErrTaskCount         Code = "Task count specification invalid"
	ErrTaskMemory        Code = "Memory required by task is not available"
	ErrTooManyCPUs       Code = "More processors requested than permitted"
	ErrTooLong           Code = "Pathname of a file, directory or other parameter too long"
	ErrUnspecified       Code = "Unspecified error"
	ErrReservationInUse  Code = "Requested reservation is in use"
)

func (c Code) Error() string { return string(c) }

// Refusal is a Code with the lines that Slurm prints ahead of it.
type Refusal struct {
	Code    Code
	Details []string
}

// Refuse returns a *Refusal.
func Refuse(code Code, details ...string) error {
	return &Refusal{Code: code, Details: details}
}

func (r *Refusal) Error() string { return string(r.Code) }

// Unwrap lets errors.Is match the code.
func (r *Refusal) Unwrap() error { return r.Code }
