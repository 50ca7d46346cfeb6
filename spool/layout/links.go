package layout

import (
	"os"
	"path/filepath"
)

// LinkCommands claims the spool, and fills the directory through which jobs find the commands.
func (s Spool) LinkCommands(commands []string) error {
	if err := s.Claim(); err != nil {
		return err
	}
	binary, err := os.Executable()
	if err == nil {
		err = os.MkdirAll(s.Bin(), 0o755)
	}
	if err != nil {
		return err
	}
	link := s.Binary()
	if target, _ := os.Readlink(link); target == binary {
		return nil
	}
	for _, name := range commands {
		if err := os.Symlink("sloop", filepath.Join(s.Bin(), name)); err != nil && !os.IsExist(err) {
			return err
		}
	}
	// Running jobs use the link, so it is replaced in one step.
	if _, err := os.Readlink(link + ".new"); err == nil {
		os.Remove(link + ".new")
	}
	if err := os.Symlink(binary, link+".new"); err != nil {
		return err
	}
	return os.Rename(link+".new", link)
}
