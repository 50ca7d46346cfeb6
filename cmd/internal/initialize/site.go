package initialize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/profile"
	"sloop/cmd/internal/submit"
	"sloop/compat/directive"
	"sloop/compat/message"
)

// draftProfile writes a sloop.toml from what scripts name.
func (s *settings) draftProfile(call *cli.Call, scripts []string) error {
	switch {
	case len(scripts) == 0:
		return errors.New("name the scripts, as in: sloop init --site jobs/*.sh")
	case s.from != nil || s.user != "":
		return errors.New("--site drafts a profile, and --from and --user a cluster: run them one after the other")
	case s.force:
		return errors.New("--site never replaces a file: --output=- prints the draft")
	}
	path, err := s.profilePath(scripts[0])
	if err != nil {
		return err
	}
	draft := &profile.Draft{Dir: filepath.Dir(path)}
	for _, script := range scripts {
		text, err := submit.ReadFile(script)
		if err != nil {
			return fmt.Errorf("cannot read %s: %s", script, message.Strerror(err))
		}
		if len(text) > directive.MaxScript || errors.Is(directive.Validate(text), directive.ErrNUL) {
			return fmt.Errorf("%s is not a job script", script)
		}
		if err := draft.Read(script, text); err != nil {
			call.Infof("%s: only its paths were taken: %v", script, err)
		}
	}
	if s.output == "-" {
		call.Printf("%s", draft.Text())
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is: --output=- prints the draft", path)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(draft.Text())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	call.Printf("Wrote %s. Look it over, and commit it.\n", path)
	return nil
}

// profilePath is where a script will find its profile: at the top of its repository, or else beside it.
func (s *settings) profilePath(script string) (string, error) {
	if s.output != "" && s.output != "-" {
		return filepath.Abs(s.output)
	}
	dir, err := filepath.Abs(filepath.Dir(script))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return cmp.Or(profile.Find(dir), filepath.Join(cmp.Or(profile.Repository(dir), dir), profile.FileName)), err
}
