package cluster

// Edits is one change by command, as scontrol and sacctmgr send it. It is made
// whole or not at all.
//
// An entry is put whole: copy it from the current Cluster, change the copy and
// send that. A new name creates an entry. Putting a default partition, or a
// user's default association, unmarks the one before.
type Edits struct {
	Nodes        []Node        `json:",omitempty"`
	Partitions   []Partition   `json:",omitempty"`
	Reservations []Reservation `json:",omitempty"`
	QOS          []QOS         `json:",omitempty"`
	Accounts     []Account     `json:",omitempty"`
	Associations []Association `json:",omitempty"`

	DeleteNodes        []string `json:",omitempty"`
	DeletePartitions   []string `json:",omitempty"`
	DeleteReservations []string `json:",omitempty"`
	DeleteQOS          []string `json:",omitempty"`
	DeleteAccounts     []string `json:",omitempty"`
	// Of DeleteAssociations, only User and Account count.
	DeleteAssociations []Association `json:",omitempty"`
}
