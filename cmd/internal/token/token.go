// Package token owns the JSON Web Tokens of slurmrestd, and the spool's key that signs them.
package token

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"sloop/cmd/internal/cli"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// Command prints a token. The dispatcher starts it with its spool, a user's name and a number of seconds.
var Command = &cli.Command{Name: wire.SignerName, Run: run}

func run(call *cli.Call) int {
	if len(call.Args) != 3 {
		return call.Fail("", errors.New("only the dispatcher starts this"))
	}
	seconds, err := strconv.ParseInt(call.Args[2], 10, 32)
	if err != nil {
		return call.Fail("", err)
	}
	key, err := KeyOf(layout.Spool(call.Args[0]))
	if err != nil {
		return call.Fail("", err)
	}
	text, err := key.Sign(call.Args[1], time.Now(), time.Duration(seconds)*time.Second)
	if err != nil {
		return call.Fail("", err)
	}
	call.Printf("%s", text)
	return 0
}

// Key signs with HS256.
type Key []byte

const shortestKey, longestKey = 32, 64 << 10

// KeyOf reads a spool's key, and makes one if there is none.
func KeyOf(spool layout.Spool) (Key, error) {
	key, err := readKey(spool.TokenKey())
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	draft, err := os.CreateTemp(string(spool), ".key")
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	_, err = io.CopyN(draft, rand.Reader, shortestKey)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	// Of two that are made at once, the first stands.
	if err := os.Link(draft.Name(), spool.TokenKey()); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return readKey(spool.TokenKey())
}

func readKey(path string) (Key, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || info.Mode().Perm()&0o077 != 0:
		return nil, fmt.Errorf("%s must belong to the spool's owner, and have the mode 600", path)
	case info.Size() < shortestKey || info.Size() > longestKey:
		return nil, fmt.Errorf("%s must hold from %d to %d bytes", path, shortestKey, longestKey)
	}
	return io.ReadAll(file)
}

// claims name the user as Slurm does, or as the tools that sign their own tokens may.
type claims struct {
	jwt.RegisteredClaims
	User      string `json:"sun"`
	OtherName string `json:"username,omitempty"`
}

// Sign makes a token.
func (k Key) Sign(user string, now time.Time, life time.Duration) (string, error) {
	times := jwt.RegisteredClaims{IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(now.Add(life))}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims{RegisteredClaims: times, User: user}).SignedString([]byte(k))
}

// Verify returns the user of a token that k has signed, and that has not run out.
func (k Key) Verify(text string, now time.Time) (user string, err error) {
	var c claims
	_, err = jwt.ParseWithClaims(text, &c, func(*jwt.Token) (any, error) { return []byte(k), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(func() time.Time { return now }))
	switch {
	case err != nil:
		return "", err
	case c.User != "":
		return c.User, nil
	case c.OtherName != "":
		return c.OtherName, nil
	}
	return "", errors.New("the token names no user")
}
