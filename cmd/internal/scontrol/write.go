package scontrol

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/slurmconf"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/setting"
	"sloop/spool/wire"
)

func (s *session) write(args []string) error {
	switch {
	case setting.Word("config", 1).Matches(args[0]):
		return s.writeConfig(cmp.Or(strings.Join(args[1:min(2, len(args))], ""), "slurm.conf"))
	case !setting.Word("batch_script", 5).Matches(args[0]):
		return setting.Complainf("invalid write argument:%s", args[0])
	case len(args) < 2:
		return nil
	}
	ref, err := parseStep(args[1])
	if err != nil {
		return setting.Complainf("%s: fatal: Bad job/step specified: %s: %v", s.call.Name, args[1], err)
	}
	// Slurm reports a failure here and still exits with 0.
	if err := s.writeScript(ref, strings.Join(args[2:], "")); err != nil {
		s.call.Sayf("%v", err)
	}
	return nil
}

// writeConfig saves the cluster as a slurm.conf, under a name that ends with the time.
func (s *session) writeConfig(stem string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	files, _ := slurmconf.Export(&state.Cluster, state.Cluster.Host.Name)
	path := stem + cli.Now().Format(".2006-01-02T15:04:05")
	if err := os.WriteFile(path, []byte(files[0].Text), 0o666); err != nil {
		return setting.Complainf("Could not create file %s: %s", path, message.Strerror(err))
	}
	s.call.Printf("Slurm config saved to %s\n", path)
	return nil
}

func (s *session) writeScript(ref job.Ref, file string) error {
	payload, err := wire.Script.Do(s.client, &ref)
	if errors.Is(err, job.ErrAccessDenied) {
		err = job.ErrInvalidUser
	} else if err == nil && len(payload.Script) == 0 {
		err = job.ErrNoScript
	}
	if err != nil {
		return setting.Complainf("job script retrieval failed: %v", err)
	}
	path := cmp.Or(file, "slurm-"+ref.ID.String()+".sh")
	if path == "-" {
		_, err := s.call.Out.Write(payload.Script)
		return err
	}
	if err := os.WriteFile(path, payload.Script, 0o666); err != nil {
		return setting.Complainf("failed to open file `%s`: %s", path, message.Strerror(err))
	}
	s.call.Printf("batch script for job %s written to %s\n", ref.ID, path)
	return nil
}
