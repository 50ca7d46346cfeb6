package cluster

// Edits is one change by command, as packages admin and accounts work it out. It is
// made whole or not at all.
//
// An entry is put whole: copy it from the current Cluster, and change the copy.
// A new name creates an entry. Putting a default partition, or a
// user's default association, unmarks the one before.
type Edits struct {
	Nodes         []Node
	Partitions    []Partition
	Reservations  []Reservation
	QOS           []QOS
	Accounts      []Account
	Associations  []Association
	Users         []User
	OtherClusters []OtherCluster
	WCKeys        []WCKey

	DeleteNodes         []string
	DeletePartitions    []string
	DeleteReservations  []string
	DeleteQOS           []string
	DeleteAccounts      []string
	DeleteUsers         []string
	DeleteOtherClusters []string
	DeleteWCKeys        []WCKey
	// Of DeleteAssociations, only User, Account and Partition count.
	DeleteAssociations []Association
}
