package wire

import "sloop/spool/cluster"

// The calls that change the cluster. Only an administrator may make them.
var (
	// Edit makes a durable change on top of the file.
	Edit = Call[cluster.Edits, None]{"edit"}
	// Reconfigure reads the file again, and fails with what is wrong with it.
	Reconfigure = Call[None, None]{"reconfigure"}
)
