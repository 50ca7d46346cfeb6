package wire

import (
	"sloop/spool/accounts"
	"sloop/spool/admin"
)

// The calls that change the cluster. They fail for a caller who does not administer
// all that the change touches.
var (
	// Administer changes nodes, a partition or a reservation, durably and on top of the file.
	Administer = Call[admin.Request, admin.Reply]{"administer"}
	// Accounts does the same for accounts, users and QOS.
	Accounts = Call[accounts.Request, accounts.Reply]{"accounts"}
	// Reconfigure reads the file again, and fails with what is wrong with it.
	Reconfigure = Call[None, None]{"reconfigure"}
)
