// Package store owns the durable part of a spool: the journal of the live
// queue, and history. docs/spool.md gives the format and what survives what.
//
//	format              the version of everything below
//	journal             changes to the live queue, oldest first
//	synced-BYTES-ID     how far the journal had come at its last sync
//	history/N           jobs that left the queue, for families N*1024 to N*1024+1023
//	history/N.scripts   their scripts, each stored once
//	damaged-*/          the files that a repair replaced
//
// The journal and the files of history are each a sequence of lines, each of which begins with a
// checksum of the rest.
//
// A Store's methods must not be called at the same time, except for Sync and
// those of the History that it hands out.
package store
