package cli

import (
	"bufio"
	"os"
	"strings"

	"golang.org/x/term"

	"sloop/compat/clause"
)

// Prompt runs the commands in the lines of the standard input, up to its end or
// "quit". Where that is no terminal, it shows each line as one would have.
func (c *Call) Prompt(input *bufio.Reader, run func(words []string)) {
	echo := !term.IsTerminal(int(os.Stdin.Fd()))
	for {
		c.Printf("%s: ", c.Name)
		c.Out.Flush()
		line, err := input.ReadString('\n')
		if echo || err != nil {
			c.Printf("%s\n", strings.TrimRight(line, "\r\n"))
		}
		words := clause.Words(line)
		if len(words) > 0 && clause.Keyword("quit exi|t").Matches(words[0]) {
			return
		}
		if len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			run(words)
		}
		if err != nil {
			return
		}
	}
}
