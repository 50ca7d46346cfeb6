package newscript

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/check"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/offline"
	"sloop/compat/directive"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// question gets the value of one option of sbatch.
type question struct {
	long, prompt string
	// usual is the answer that an empty line gives. None leaves the option out.
	usual string
}

const none = "none"

var errNoAnswer = errors.New("the answers ended early; nothing was written")

type interview struct {
	call    *cli.Call
	answers *bufio.Reader
	cluster *cluster.Cluster
	// header has the directives so far, and given their values.
	header string
	given  map[string]string
}

// conduct asks the questions and returns the script.
func (i *interview) conduct(name string) ([]byte, error) {
	i.header, i.given = "#!/bin/bash\n", map[string]string{}
	if err := i.ask(i.placeQuestions(name)); err != nil {
		return nil, err
	}
	if err := i.ask(i.sizeQuestions()); err != nil {
		return nil, err
	}
	output, usual := "%x-%j.out", `echo "Hello from $(hostname)"`
	if i.given["array"] != "" {
		output, usual = "%x-%A_%a.out", `echo "Hello from task $SLURM_ARRAY_TASK_ID"`
	}
	command, err := i.read("Command to run", usual)
	return fmt.Appendf(nil, "%s#SBATCH --output=%s\n\nset -euo pipefail\n\n%s\n", i.header, output, command), err
}

// placeQuestions leaves out those to which there is one answer.
func (i *interview) placeQuestions(name string) []question {
	questions := []question{{"job-name", "Name of the job", name}}
	if names := offline.Partitions(i.cluster); len(names) > 1 || i.cluster.DefaultPartition() == nil {
		usual := cmp.Or(i.cluster.DefaultPartition(), &i.cluster.Partitions[0]).Name
		questions = append(questions, question{"partition", "Partition (" + strings.Join(names, ", ") + ")", usual})
	}
	if names := offline.MyAccounts(i.cluster); len(names) > 1 {
		usual, _ := i.cluster.Association(offline.Me().User, offline.MyGroups(), "")
		questions = append(questions, question{"account", "Account (" + strings.Join(names, ", ") + ")", cmp.Or(usual.Account, names[0])})
	}
	return questions
}

// sizeQuestions tells what the chosen partition has.
func (i *interview) sizeQuestions() []question {
	partition := cmp.Or(i.cluster.Partition(i.given["partition"]), i.cluster.DefaultPartition(), &i.cluster.Partitions[0])
	var cpus int
	var memory job.Megabytes
	var gpus []string
	for _, name := range partition.Nodes {
		node := i.cluster.Node(name)
		cpus, memory = max(cpus, node.CPUs), max(memory, node.Memory)
		for _, gres := range node.GRES {
			if kind := strings.TrimPrefix(gres.String(), job.GPU+":"); gres.Name == job.GPU && !slices.Contains(gpus, kind) {
				gpus = append(gpus, kind)
			}
		}
	}
	questions := []question{
		{"cpus-per-task", fmt.Sprintf("CPUs (a node has up to %d)", cpus), "1"},
		{"mem", "Memory (a node has up to " + unit.Memory(memory) + ")", unit.WholeMemory(min(memory, 1024))},
	}
	if len(gpus) > 0 {
		questions = append(questions, question{"gpus", "GPUs, as N or TYPE:N (a node has " + strings.Join(gpus, " or ") + ")", none})
	}
	limit := "Time limit, as HH:MM:SS"
	if partition.MaxTime.Finite() {
		limit += " (up to " + unit.Limit(partition.MaxTime) + ")"
	}
	return append(questions,
		question{"time", limit, unit.Limit(min(cmp.Or(partition.MaxTime, job.Unlimited), 60))},
		question{"array", "Indices to run it for, as in 1-10", none})
}

// ask puts each question until the script, with the answer, has no finding.
func (i *interview) ask(questions []question) error {
	for len(questions) > 0 {
		q := questions[0]
		answer, err := i.read(q.prompt, q.usual)
		if err != nil {
			return err
		}
		if q.usual != none || answer != none && answer != "0" {
			header := i.header + "#SBATCH --" + q.long + "=" + directive.Quote(answer) + "\n"
			if findings := check.AtLeast(check.Warning, check.Script("", []byte(header), i.cluster)); len(findings) > 0 {
				i.call.Sayf("  %s\n  fix: %s", findings[0].Message, findings[0].Fix)
				continue
			}
			i.header, i.given[q.long] = header, answer
		}
		questions = questions[1:]
	}
	return nil
}

func (i *interview) read(prompt, usual string) (string, error) {
	fmt.Fprintf(i.call.Err, "%s [%s]: ", prompt, usual)
	line, err := i.answers.ReadString('\n')
	if err != nil && line == "" {
		i.call.Sayf("")
		return "", errNoAnswer
	}
	return cmp.Or(strings.TrimSpace(line), usual), nil
}
