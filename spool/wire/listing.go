package wire

import "sloop/compat/queue"

// Listing prints squeue's table where the jobs are, which is several times
// faster than sending them.
var Listing = Text[queue.Query]{"listing"}
