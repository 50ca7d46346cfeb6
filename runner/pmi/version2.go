package pmi

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxMessageBytes bounds what a rank can make the server hold.
const maxMessageBytes = 64 << 10

// threadKey pairs a reply with the thread that asked.
const threadKey = "thrid" //nolint:misspell // the protocol's word

// exchange2 answers one message of version 2: its length in six columns, then
// pairs that each end in a semicolon.
func (s *session) exchange2() error {
	var header [6]byte
	if _, err := io.ReadFull(s.in, header[:]); err != nil {
		return err
	}
	size, err := strconv.Atoi(strings.TrimSpace(string(header[:])))
	if err != nil || size < 0 || size > maxMessageBytes {
		return fmt.Errorf("bad message length %q", header)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return err
	}
	r := parsePairs(string(body))
	if r["cmd"] == "abort" {
		s.abort(s.rank, r["msg"])
		return nil
	}
	reply := "cmd=" + r["cmd"] + "-response;"
	if thread, threaded := r[threadKey]; threaded {
		reply += threadKey + "=" + thread + ";"
	}
	reply += s.answer2(r)
	_, err = fmt.Fprintf(s.out, "%-6d%s", len(reply), reply)
	return err
}

// parsePairs leaves the doubled semicolons of a value as they are, since values
// are only ever sent back.
func parsePairs(body string) request {
	r := request{}
	for start, i := 0, 0; i < len(body); i++ {
		switch {
		case strings.HasPrefix(body[i:], ";;"):
			i++
		case body[i] == ';':
			key, value, _ := strings.Cut(body[start:i], "=")
			r[key], start = value, i+1
		}
	}
	return r
}

func (s *session) answer2(r request) string {
	switch r["cmd"] {
	case "fullinit":
		return fmt.Sprintf("rc=0;pmi-version=2;pmi-subversion=0;rank=%d;size=%d;appnum=-1;debugged=FALSE;pmiverbose=FALSE;", s.rank, len(s.nodes))
	case "job-getid":
		return "rc=0;jobid=" + s.name + ";"
	case "info-getjobattr":
		if r["key"] == "universeSize" {
			return result(strconv.Itoa(len(s.nodes)), true)
		}
		return result(load(s.World, s.values, r["key"], false))
	case "info-putnodeattr":
		store(s.World, s.nodeValues, nodeKey{s.nodes[s.rank], r["key"]}, r["value"])
	case "info-getnodeattr":
		return result(load(s.World, s.nodeValues, nodeKey{s.nodes[s.rank], r["key"]}, strings.EqualFold(r["wait"], "TRUE")))
	case "kvs-put":
		store(s.World, s.values, r["key"], r["value"])
	case "kvs-get":
		return result(load(s.World, s.values, r["key"], false))
	case "kvs-fence":
		return "rc=" + code(s.barrier()) + ";"
	case "name-publish":
		store(s.World, s.services, r["name"], r["port"])
	case "name-unpublish":
		return "rc=" + code(s.unpublish(r["name"])) + ";"
	case "name-lookup":
		return result(load(s.World, s.services, r["name"], false))
	case "finalize":
		s.finalized, s.framed = true, false
	default:
		return "rc=1;errmsg=not supported;"
	}
	return "rc=0;"
}

func result(value string, found bool) string {
	if !found {
		return "rc=0;found=FALSE;"
	}
	return "rc=0;found=TRUE;value=" + value + ";"
}
