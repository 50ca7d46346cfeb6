// Package stub is the process that a dry run starts in place of a program. It
// records the call, or else becomes the program.
package stub

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/dryrun"
	"sloop/compat/job"
	"sloop/compat/script"
	"sloop/runner/tree"
	"sloop/spool/layout"
	"sloop/spool/stub"
	"sloop/spool/supervise/standin"
	"sloop/spool/watch"
)

// Command takes a command line, or "--missing KIND NAME".
var Command = &cli.Command{Name: standin.StubName, Run: run}

// blankVariable is set by the shell where the command line has a variable that a stand-in may have left empty.
const blankVariable = "SLOOP_BLANK"

// longestSleep is what any longer sleep is cut to.
const longestSleep = 500 * time.Millisecond

func run(call *cli.Call) int {
	argv := call.Args
	if len(argv) == 0 {
		return call.Fail("", errors.New("only a dry run starts this"))
	}
	if argv[0] == "--missing" && len(argv) > 2 {
		if kind := dryrun.Kind(argv[1]); (kind == dryrun.Directory || kind == dryrun.Input) && !filepath.IsAbs(argv[2]) {
			argv[2] = filepath.Join(workDir(), argv[2])
		}
		return record(call, dryrun.Kind(argv[1]), argv[2:3])
	}
	_, _ = layout.Find() // after env -i, this brings the run's variables back
	blank := os.Getenv(blankVariable) != ""
	os.Unsetenv(blankVariable)
	choice, name := stub.Current(), filepath.Base(argv[0])
	if choice.Names(name) {
		return record(call, dryrun.Program, argv)
	}
	path, missing := exec.LookPath(argv[0])
	if errors.Is(missing, exec.ErrDot) {
		missing = nil
	}
	role := dryrun.RoleOf(name)
	switch {
	case missing == nil && (isOwnScript(path) || isProfileCommand(path)):
		return become(call, shellFor(path, argv))
	case errors.Is(missing, syscall.EISDIR):
		call.Sayf("%s: Is a directory", argv[0])
		return 126
	case missing != nil && (choice != stub.All || dryrun.IsSlip(argv)):
		call.Sayf("%s: command not found", argv[0])
		return 127
	case choice != stub.All:
		return become(call, interposeChosen(argv, choice))
	case role == dryrun.Shell && lacksScript(argv):
		return record(call, dryrun.Program, argv)
	case role == dryrun.Shell:
		return become(call, append([]string{"bash"}, argv[1:]...))
	case role == dryrun.Which:
		return which(call, argv[1:])
	case role == dryrun.Sleep:
		seconds, err := strconv.ParseFloat(argv[len(argv)-1], 64)
		if err != nil || seconds > longestSleep.Seconds() {
			seconds = longestSleep.Seconds()
		}
		time.Sleep(time.Duration(seconds * float64(time.Second)))
		return 0
	case role == dryrun.Launcher:
		return launch(call, argv, missing == nil)
	case role == dryrun.StoodIn || missing != nil || !isSystems(path):
		return record(call, dryrun.Program, argv)
	case role == dryrun.FileUtility || role == dryrun.Searcher:
		return forgive(call, argv, role, blank)
	}
	return become(call, argv)
}

// lacksScript reports whether a shell is given a file that is not here.
func lacksScript(argv []string) bool {
	at := slices.IndexFunc(argv[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") }) + 1
	if _, inline := script.Inline(argv); inline || at == 0 || argv[at-1] == "-s" || strings.HasSuffix(argv[at-1], "o") {
		return false
	}
	_, err := os.Stat(argv[at])
	return err != nil
}

// isSystems tells a utility from a program of the user's that has its name.
func isSystems(path string) bool {
	return filepath.Base(filepath.Dir(path)) == "bin" || strings.Contains(path, "/stand-ins-")
}

func isProfileCommand(path string) bool {
	spool := os.Getenv(layout.SpoolVariable)
	return spool != "" && strings.HasPrefix(path, spool+"/run/") && strings.Contains(path, "/commands/")
}

func head(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // what cannot be read is no script
	return start
}

// isOwnScript reports whether path is a shell script that is part of the job's logic.
func isOwnScript(path string) bool {
	path, _ = filepath.Abs(path)
	start := head(path)
	c := watch.Case{Home: []string{cmp.Or(os.Getenv("SLURM_SUBMIT_DIR"), workDir())}}
	return len(start) > 0 && !bytes.Contains(start, []byte{0}) && script.InterpreterOf(start).Bourne() && !c.Installed(path)
}

// shellFor has bash run a script, as no other shell has stand-ins. A profile's command runs as it is.
func shellFor(path string, argv []string) []string {
	if isProfileCommand(path) {
		return argv
	}
	return slices.Concat([]string{"bash"}, script.InterpreterOf(head(path)).Options, []string{path}, argv[1:])
}

func become(call *cli.Call, argv []string) int {
	path, err := exec.LookPath(argv[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		err = syscall.Exec(path, argv, os.Environ())
	}
	call.Fail(argv[0], err)
	return 126
}

// launch puts this process between a launcher and its program.
func launch(call *cli.Call, argv []string, installed bool) int {
	switch at := dryrun.Launched(argv); {
	case installed:
		return become(call, dryrun.Interposed(argv, standin.OfferedStub()))
	case at < 0:
		return 0
	default:
		return become(call, append([]string{standin.OfferedStub()}, argv[at:]...))
	}
}

// interposeChosen is for a real program, such as mpirun, that is given the path of one that is to be stood in for.
func interposeChosen(argv []string, choice stub.Choice) []string {
	name := filepath.Base(argv[0])
	if role := dryrun.RoleOf(name); role != dryrun.StoodIn && role != dryrun.Launcher && name != "find" {
		return argv
	}
	for at, arg := range argv[1:] {
		if info, err := os.Stat(arg); strings.Contains(arg, "/") && choice.Names(filepath.Base(arg)) && (err != nil || !info.IsDir()) {
			return slices.Insert(slices.Clone(argv), at+1, standin.OfferedStub())
		}
	}
	return argv
}

func which(call *cli.Call, names []string) int {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			name = path
		}
		if !strings.HasPrefix(name, "-") {
			call.Printf("%s\n", name)
		}
	}
	return 0
}

// forgive runs a utility, and succeeds for it where a file was missing or an argument is blank.
func forgive(call *cli.Call, argv []string, role dryrun.Role, blank bool) int {
	if slices.Contains(argv, "/usr") && slices.Contains(argv, "/etc") { // it is the "$UNSET"/* of a file that was not sourced
		return record(call, dryrun.Forgiven, []string{argv[0], "/*"})
	}
	var complaints lastBytes
	command := exec.Command(argv[0], dryrun.Interposed(argv, standin.OfferedStub())[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, io.MultiWriter(os.Stderr, &complaints)
	command.Env = append(os.Environ(), "LANGUAGE=en")
	command.SysProcAttr = tree.WithParent(&syscall.SysProcAttr{})
	err := command.Run()
	if command.ProcessState == nil {
		return call.Fail("", err)
	}
	missed := slices.ContainsFunc([]string{"No such file", "cannot find", "cannot open", "missing destination", "missing operand", "missing file operand",
		"Value too large", "Read-only file", "Permission denied", "Not a directory", "is not a directory", "No space left", "name not matched", "cowardly", "Cowardly",
	}, func(words string) bool { return bytes.Contains(complaints, []byte(words)) })
	if err != nil && (missed || blank || role == dryrun.Searcher && command.ProcessState.ExitCode() == 1) {
		return record(call, dryrun.Forgiven, argv)
	}
	exit := job.ExitOf(command.ProcessState.Sys().(syscall.WaitStatus))
	if exit.Signal() == syscall.SIGPIPE { // a stand-in reads no input
		return 0
	}
	return exit.ShellStatus()
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(text []byte) (int, error) {
	const kept = 4096
	*b = append((*b)[max(0, len(*b)-kept):], text...)
	return len(text), nil
}

func workDir() string {
	dir, _ := os.Getwd() // one that was removed has no name
	return dir
}

func record(call *cli.Call, kind dryrun.Kind, argv []string) int {
	spool, err := layout.Find()
	if err != nil {
		return call.Fail("", err)
	}
	// These differ from run to run.
	places := []string{stub.Directories(spool) + "/$", "$", stub.Directories(spool), ""}
	for _, place := range [][2]string{{"TMPDIR", "$TMPDIR"}, {"SLOOP_SCRATCH", "$SCRATCH"}} {
		if dir := os.Getenv(place[0]); strings.Contains(dir, "sloop-") {
			places = append(places, dir, place[1])
		}
	}
	inside, _ := spool.Enclosing()
	if events := os.Getenv(watch.FileVariable); inside.Job != 0 {
		places = append(places, filepath.Dir(layout.Supervisor(filepath.Dir(events)).Script()), "$SLURM_SPOOL")
	}
	stable := strings.NewReplacer(places...)
	made := dryrun.Call{Kind: kind, Job: inside.Job, Dir: stable.Replace(workDir()), Devices: os.Getenv("CUDA_VISIBLE_DEVICES")}
	for _, arg := range argv {
		made.Argv = append(made.Argv, stable.Replace(arg))
	}
	made.GPUs, _ = strconv.Atoi(os.Getenv("SLURM_GPUS_ON_NODE")) // unset is none
	if step, err := strconv.ParseUint(os.Getenv("SLURM_STEP_ID"), 10, 32); err == nil {
		made.Step = new(job.StepID(step))
		made.Rank, _ = strconv.Atoi(os.Getenv("SLURM_PROCID"))
		for perTask := range strings.SplitSeq(os.Getenv("SLURM_TRES_PER_TASK"), ",") {
			if name, number, _ := strings.Cut(perTask, "="); strings.HasPrefix(name, "gres/gpu") {
				made.GPUs, _ = strconv.Atoi(number)
			}
		}
	}
	if made.Devices != "" {
		made.GPUs = strings.Count(made.Devices, ",") + 1
	}
	if err := stub.Record(spool, &made); err != nil {
		return call.Fail("", err)
	}
	return 0
}
