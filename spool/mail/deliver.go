package mail

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	programLimit = 30 * time.Second
	// A mailbox that has grown to mailboxBytes is set aside as NAME.old.
	mailboxBytes = 8 << 20
)

// Sender is the user on whose behalf root delivers.
type Sender = syscall.Credential

// Run hands a message to a program that is called as mail(1) is, with the
// variables that Slurm sets for it. The sender is nil for the current user.
func (m *Message) Run(program, cluster string, sender *Sender) error {
	j := m.Job
	if strings.HasPrefix(j.MailUser, "-") {
		return fmt.Errorf("%q would be taken for an option, and is no address", j.MailUser)
	}
	ctx, cancel := context.WithTimeout(context.Background(), programLimit)
	defer cancel()
	command := exec.CommandContext(ctx, program, "-s", m.Subject(), j.MailUser)
	command.Stdin, command.WaitDelay = strings.NewReader(m.Body()), time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Credential: sender}
	command.Env = m.environment(cluster)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return nil
}

// File adds a message to a mailbox in mbox format, which only the sender can read.
func (m *Message) File(mailbox string, sender *Sender) error {
	if err := os.MkdirAll(filepath.Dir(mailbox), 0o711); err != nil {
		return err
	}
	if info, err := os.Stat(mailbox); err == nil && info.Size() > mailboxBytes {
		if err := os.Rename(mailbox, mailbox+".old"); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(mailbox, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if sender != nil {
		err = file.Chown(int(sender.Uid), int(sender.Gid))
	}
	when := m.Time.Time()
	_, writeErr := fmt.Fprintf(file, "From sloop %s\nFrom: sloop\nTo: %s\nDate: %s\nSubject: %s\nContent-Type: text/plain; charset=utf-8\n\n%s\n",
		when.UTC().Format(time.ANSIC), oneLine(m.Job.MailUser), when.Format(time.RFC1123Z), m.Subject(), m.Body())
	return errors.Join(err, writeErr, file.Close())
}
