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

	"sloop/compat/job"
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
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"SLURM_CLUSTER_NAME=" + cluster,
		"SLURM_JOB_ID=" + j.ID.String(),
		"SLURM_JOBID=" + j.ID.String(),
		"SLURM_JOB_NAME=" + oneLine(j.Name),
		"SLURM_JOB_USER=" + j.User,
		"SLURM_JOB_ACCOUNT=" + oneLine(j.Account),
		"SLURM_JOB_GROUP=" + j.Group,
		"SLURM_JOB_PARTITION=" + oneLine(strings.Join(j.Partitions, ",")),
		"SLURM_JOB_QOS=" + oneLine(j.QOS),
		"SLURM_JOB_WORK_DIR=" + oneLine(j.WorkDir),
		fmt.Sprintf("SLURM_JOB_UID=%d", j.UID),
		fmt.Sprintf("SLURM_JOB_GID=%d", j.GID),
		fmt.Sprintf("SLURM_JOB_EXIT_CODE=%d", j.Exit),
		fmt.Sprintf("SLURM_JOB_EXIT_CODE2=%d:%d", j.Exit.Code(), j.Exit.Signal()),
		fmt.Sprintf("SLURM_JOB_RESTART_COUNT=%d", j.Restarts),
		"SLURM_JOB_STATE=" + string(j.State),
		"SLURM_JOB_MAIL_TYPE=" + string(m.Event),
		"SLURM_JOB_QUEUED_TIME=" + m.queuedTime(),
		"SLURM_JOB_RUN_TIME=" + m.runTime(),
	}
	if index, ok := j.ArrayTask(); ok {
		command.Env = append(command.Env, "SLURM_ARRAY_JOB_ID="+j.ArrayID.String(), "SLURM_ARRAY_TASK_ID="+job.ID(index).String())
	}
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
