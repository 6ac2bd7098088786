// Command cif tells real edits of web pages from noise. Run "cif --help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cif/cif/internal/inert"
)

// A command declares its flags, and returns what runs once they are parsed.
type command struct {
	name, arguments, summary string
	// least and most bound the number of arguments.
	least, most int
	setup       func(*pflag.FlagSet) action
}

type action func(ctx context.Context, c *console, args []string) error

var commands = []command{
	{"watch", "TARGET...", "Check URLs, or the files that list them, and tell of changes.", 1, math.MaxInt, watch},
	{"status", "[STATE]", "List each watched page's last check, last change, failures and waiting alerts.", 0, 1, status},
	{"diff", "OLD NEW", "Compare two pages or PNG images, as files or URLs. Exits 0 for no change, 1 for a change.", 2, 2, diff},
	{"replay", "PATH", "Run a series, a folder of pages, a WARC file, or a file's git history.", 1, 1, replay},
	{"muted", "STATE [TARGET]", "List the mutes and wishes in a state file or folder, or change them.", 0, 2, muted},
	{"label", "FOLDER", "Step through the diffs of a folder of pages, and write its series.json.", 1, 1, label},
	{"eval", "PATH...", "Score cif and the baselines on labelled series.", 1, math.MaxInt, evaluate},
	{"sweep", "PATH...", "Score a grid of options on labelled series, as CSV.", 1, math.MaxInt, sweep},
}

// errChanged makes the exit status 1.
var errChanged = errors.New("changed")

// ballastBytes is about what a dozen usual pages allocate.
const ballastBytes = 8 << 20

// usualMemory is enough for the densest page of 20 MB, if garbage is collected
// before the heap has doubled. It is a soft limit: a larger page gets what it needs.
const usualMemory = 850 << 20

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(usualMemory)
	}
	// Go collects garbage whenever the heap has doubled, and with a heap as small as
	// ours that is after every other page. Ballast makes it wait. It is never touched,
	// so it takes no memory, and unlike a high GOGC it costs nothing on a huge page.
	ballast := make([]byte, ballastBytes)
	code := run(context.Background(), &console{os.Stdout, os.Stderr}, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

func run(ctx context.Context, c *console, args []string) (exitStatus int) {
	switch err := dispatch(ctx, c, args); {
	case err == nil:
		return 0
	case errors.Is(err, errChanged):
		return 1
	default:
		fmt.Fprintln(c.err, "cif:", inert.Lines(withoutPrefix(err.Error())))
		return 2
	}
}

func dispatch(ctx context.Context, c *console, args []string) error {
	if len(args) == 0 {
		usage(c.err)
		return errors.New("no command given")
	}
	switch args[0] {
	case "help", "--help", "-help", "-h":
		usage(c.out)
		return nil
	case "version", "--version", "-version":
		fmt.Fprintln(c.out, "cif", version())
		return nil
	}
	i := slices.IndexFunc(commands, func(cmd command) bool { return cmd.name == args[0] })
	if i < 0 {
		return fmt.Errorf("unknown command %q; see cif --help", args[0])
	}
	cmd, flags := commands[i], pflag.NewFlagSet(args[0], pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	act := cmd.setup(flags)
	switch err := flags.Parse(longForms(flags, args[1:])); {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Fprintf(c.out, "Usage: cif %s [flags] %s\n\n%s\n\nFlags:\n%s", cmd.name, cmd.arguments, cmd.summary, flags.FlagUsages())
		return nil
	case err != nil:
		return fmt.Errorf("%w; see cif %s --help", err, cmd.name)
	case flags.NArg() < cmd.least || flags.NArg() > cmd.most:
		return fmt.Errorf("%s takes %s; see cif %[1]s --help", cmd.name, cmd.arguments)
	}
	return act(ctx, c, flags.Args())
}

// longForms lets flags be written with one dash too, as Go's own tools do.
func longForms(flags *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "-") && flags.Lookup(name[1:]) != nil {
			args[i] = "-" + arg
		}
	}
	return args
}

func usage(w io.Writer) {
	fmt.Fprint(w, "cif tells real edits of web pages from noise.\n\nUsage: cif COMMAND [flags] ARGUMENTS\n\n")
	for _, cmd := range commands {
		fmt.Fprintf(w, "  %-22s%s\n", cmd.name+" "+cmd.arguments, cmd.summary)
	}
	fmt.Fprint(w, "\nTrouble exits 2. See cif COMMAND --help for the flags, and cif --version.\n")
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
