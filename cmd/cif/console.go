package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/inert"
	"github.com/cif/cif/report"
)

// A console is where a command writes.
type console struct{ out, err io.Writer }

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (c *console) hasColour() bool { return isTerminal(c.out) && os.Getenv("NO_COLOR") == "" }

// describe returns a result's headline, marked if it is minor, and its edits.
func (c *console) describe(r cif.Result) string {
	headline := report.Headline(r)
	if r.Importance == cif.Minor {
		headline += " (minor)"
	}
	return headline + "\n" + report.Text(r, c.hasColour())
}

func printJSON[T cif.Result | pageMute | pageEdit | pageStatus](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (c *console) warn(message string) {
	fmt.Fprintln(c.err, "cif: warning:", inert.Lines(withoutPrefix(message)))
}

// progress returns what advances a bar over so many series, or nil off a terminal.
func (c *console) progress(series int) func() {
	if !isTerminal(c.err) {
		return nil
	}
	bar := progressbar.NewOptions(series, progressbar.OptionSetWriter(c.err), progressbar.OptionShowCount(),
		progressbar.OptionSetDescription("series"), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	return func() { _ = bar.Add(1) } // a bar that cannot be drawn is no reason to stop
}

// withoutPrefix drops the name that the library puts before each of its errors.
func withoutPrefix(message string) string { return strings.ReplaceAll(message, "cif: ", "") }
