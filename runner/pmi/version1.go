package pmi

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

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
		s.framed = r["pmi_version"] == "2"
		if s.framed {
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
