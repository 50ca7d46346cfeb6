package sshd

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
)

// The packets and flags of SFTP's version 3 that are looked at here.
const (
	packetOpen, packetClose, packetWrite                   = 3, 4, 6
	packetRemove, packetMkdir, packetRmdir, packetRealPath = 13, 14, 15, 16
	packetStatus, packetHandle, packetName                 = 101, 102, 104

	openToAppend                 = 4
	hasSize, hasOwner, hasMode   = 1, 2, 4
	noSuchFile, denied, anyError = 2, 3, 4

	longestPacket = 256 << 10
)

// packet is how most packets begin. Its Name is a path or a handle.
type packet struct {
	Kind uint8
	ID   uint32
	Name string
	Rest []byte `ssh:"rest"`
}

// fileServer hands the library one request at a time, but for those that it would carry out
// otherwise than OpenSSH: it appends by overwriting, takes rmdir and remove for the same,
// ignores a directory's mode, and resolves no links.
type fileServer struct {
	library   net.Conn
	appending map[string]*os.File
}

func serveFiles(client io.ReadWriter) error {
	ours, theirs := net.Pipe()
	defer ours.Close()
	library, err := sftp.NewServer(theirs)
	if err != nil {
		return err
	}
	go func() {
		_ = library.Serve() // a failure shows as a missing answer
		theirs.Close()
	}()
	s := &fileServer{library: ours, appending: map[string]*os.File{}}
	defer func() {
		for _, file := range s.appending {
			file.Close()
		}
	}()
	for {
		request, err := readPacket(client)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		answer, err := s.answer(request)
		if err != nil {
			return err
		}
		if err := writePacket(client, answer); err != nil {
			return err
		}
	}
}

func readPacket(from io.Reader) ([]byte, error) {
	var length uint32
	if err := binary.Read(from, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	if length > longestPacket {
		return nil, syscall.EMSGSIZE
	}
	body := make([]byte, length)
	_, err := io.ReadFull(from, body)
	return body, err
}

func writePacket(to io.Writer, body []byte) error {
	_, err := to.Write(ssh.Marshal(struct{ Body []byte }{body}))
	return err
}

func (s *fileServer) answer(request []byte) ([]byte, error) {
	var p packet
	if ssh.Unmarshal(request, &p) != nil {
		return s.ask(request)
	}
	switch file := s.appending[p.Name]; {
	case p.Kind == packetRemove:
		return p.status(syscall.Unlink(p.Name)), nil
	case p.Kind == packetRmdir:
		return p.status(syscall.Rmdir(p.Name)), nil
	case p.Kind == packetMkdir:
		return p.status(syscall.Mkdir(p.Name, modeIn(p.Rest))), nil
	case p.Kind == packetRealPath:
		return p.realPath(), nil
	case p.Kind == packetOpen && wordAt(p.Rest, 0)&openToAppend != 0:
		return s.openAppending(&p, request)
	case p.Kind == packetWrite && file != nil:
		var write struct {
			Offset uint64
			Data   []byte
		}
		err := ssh.Unmarshal(p.Rest, &write)
		if err == nil {
			_, err = file.Write(write.Data)
		}
		return p.status(err), nil
	case p.Kind == packetClose && file != nil:
		delete(s.appending, p.Name)
		file.Close()
	}
	return s.ask(request)
}

func (s *fileServer) ask(request []byte) ([]byte, error) {
	if err := writePacket(s.library, request); err != nil {
		return nil, err
	}
	return readPacket(s.library)
}

// openAppending opens the file a second time, for the writes.
func (s *fileServer) openAppending(p *packet, request []byte) ([]byte, error) {
	answer, err := s.ask(request)
	var handle packet
	if ssh.Unmarshal(answer, &handle) != nil || handle.Kind != packetHandle {
		return answer, err
	}
	file, err := os.OpenFile(p.Name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		_, closeErr := s.ask(ssh.Marshal(packet{Kind: packetClose, ID: p.ID, Name: handle.Name}))
		return p.status(err), closeErr
	}
	s.appending[handle.Name] = file
	return answer, nil
}

// realPath lets the last part of the path be missing, as that of a file to be made.
func (p *packet) realPath() []byte {
	path := p.Name
	if !filepath.IsAbs(path) {
		dir, _ := syscall.Getwd() // without one, nothing is found
		path = cmp.Or(dir, "/dev/null") + "/" + path
	}
	resolved, err := filepath.EvalSymlinks(path)
	if dir, last := filepath.Split(filepath.Clean(path)); errors.Is(err, fs.ErrNotExist) {
		resolved, err = filepath.EvalSymlinks(dir)
		resolved = filepath.Join(resolved, last)
	}
	if err != nil {
		return p.status(err)
	}
	return ssh.Marshal(struct {
		Kind           uint8
		ID, Count      uint32
		Name, LongName string
		Attributes     uint32
	}{packetName, p.ID, 1, resolved, resolved, 0})
}

func (p *packet) status(err error) []byte {
	status := struct {
		Kind              uint8
		ID, Code          uint32
		Message, Language string
	}{Kind: packetStatus, ID: p.ID}
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		status.Code, status.Message = noSuchFile, err.Error()
	case errors.Is(err, fs.ErrPermission):
		status.Code, status.Message = denied, err.Error()
	default:
		status.Code, status.Message = anyError, err.Error()
	}
	return ssh.Marshal(status)
}

func modeIn(attributes []byte) uint32 {
	flags, at := wordAt(attributes, 0), 1
	if flags&hasMode == 0 {
		return 0o777
	}
	for _, pair := range []uint32{hasSize, hasOwner} {
		if flags&pair != 0 {
			at += 2
		}
	}
	return wordAt(attributes, at) & 0o7777
}

// wordAt is 0 beyond the end.
func wordAt(data []byte, index int) uint32 {
	if len(data) < 4*(index+1) {
		return 0
	}
	return binary.BigEndian.Uint32(data[4*index:])
}
