package pmi

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxMessageBytes bounds what a rank can make the server hold.
const maxMessageBytes = 64 << 10

// threadKey pairs a reply with the thread that asked.
const threadKey = "thrid" //nolint:misspell // the protocol's word

// request is the key=value pairs of a message.
type request map[string]string

// session is the conversation with one rank.
type session struct {
	*World
	rank int
	in   *bufio.Reader
	out  io.Writer
	// framed is set while the rank speaks version 2.
	framed    bool
	finalized bool
}

// Serve answers a rank until it closes link, or breaks the protocol.
func (w *World) Serve(rank int, link io.ReadWriter) error {
	s := &session{World: w, rank: rank, in: bufio.NewReader(link), out: link}
	var err error
	for err == nil {
		if s.framed {
			err = s.exchange2()
		} else {
			err = s.exchange1()
		}
	}
	if !s.finalized {
		w.leave()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// exchange1 answers one line of version 1.
func (s *session) exchange1() error {
	line, err := s.in.ReadSlice('\n')
	if err != nil {
		return err
	}
	reply, err := s.answer1(parseLine(string(line)))
	if reply != "" {
		_, err = io.WriteString(s.out, "cmd="+reply+"\n")
	}
	return err
}

// parseLine reads pairs between blanks. A value that may hold blanks comes last.
func parseLine(line string) request {
	r := request{}
	line = strings.TrimRight(line, "\r\n")
	for _, key := range []string{"value", "error_msg"} {
		if before, rest, found := strings.Cut(line, " "+key+"="); found {
			line, r[key] = before, strings.TrimRight(rest, " ")
		}
	}
	for word := range strings.FieldsSeq(line) {
		key, value, _ := strings.Cut(word, "=")
		r[key] = value
	}
	return r
}

func (s *session) answer1(r request) (string, error) {
	switch r["cmd"] {
	case "init":
		s.finalized = false
		if s.framed = r["pmi_version"] == "2"; s.framed {
			return "response_to_init rc=0 pmi_version=2 pmi_subversion=0", nil
		}
		return "response_to_init rc=0 pmi_version=1 pmi_subversion=1", nil
	case "get_maxes":
		return fmt.Sprintf("maxes rc=0 kvsname_max=%d keylen_max=%d vallen_max=%d", maxNameBytes, maxKeyBytes, maxValueBytes), nil
	case "get_appnum":
		return "appnum rc=0 appnum=-1", nil
	case "get_universe_size":
		return "universe_size rc=0 size=" + strconv.Itoa(len(s.nodes)), nil
	case "get_my_kvsname":
		return "my_kvsname rc=0 kvsname=" + s.name, nil
	case "put":
		store(s.World, s.values, r["key"], r["value"])
		return "put_result rc=0", nil
	case "get":
		if value, found := load(s.World, s.values, r["key"], false); found {
			return "get_result rc=0 value=" + value, nil
		}
		return "get_result rc=1", nil
	case "barrier_in":
		return "barrier_out rc=" + code(s.barrier()), nil
	case "publish_name":
		store(s.World, s.services, r["service"], r["port"])
		return "publish_result info=ok", nil
	case "unpublish_name":
		return "unpublish_result rc=" + code(s.unpublish(r["service"])) + " info=ok", nil
	case "lookup_name":
		if port, found := load(s.World, s.services, r["service"], false); found {
			return "lookup_result rc=0 info=ok port=" + port, nil
		}
		return "lookup_result rc=1 info=fail", nil
	case "finalize":
		s.finalized = true
		return "finalize_ack rc=0", nil
	case "abort":
		s.abort(s.rank, r["error_msg"])
		return "", nil
	}
	if r["mcmd"] == "spawn" {
		return "", errors.New("spawning more ranks is not supported")
	}
	return "", fmt.Errorf("unknown command %q", r["cmd"])
}

func code(ok bool) string {
	if ok {
		return "0"
	}
	return "1"
}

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
