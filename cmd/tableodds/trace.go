package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/sim"
)

func traceCommand() command {
	return command{
		name: "trace", operands: "TARGET",
		summary: "play one trial, roll by roll",
		about: `Plays one trial and shows every roll, table row and change, with the line that
it came from, so that you can see whether the file does what the rulebook says.
Another --seed gives another trial.`,
		examples: []string{
			"4d6r1kh3 --seed 7",
			`leaders/die_of_death:exposure --where 'result == "killed"'`,
		},
		define: func(flags *pflag.FlagSet) action {
			where := flags.String("where", "", "show the first trial whose result fits a `CONDITION`: 'lost and turns <= 2'")
			record(flags, "where")
			q := newQuestion(flags)
			q.oneCaseFlags()
			q.trialFlags("trials to search for one that fits")
			// These are taken so that the flags of a run can be reused, and change nothing.
			exact := flags.Bool("exact", false, "")
			for _, name := range []string{"workers", "engine", "exact"} {
				flags.Lookup(name).Hidden = true
			}
			o := newOutput(flags)
			return func(ctx context.Context, c *console, targets []string) error {
				if err := o.check(c, targets); err != nil {
					return err
				}
				subject, err := q.oneCase(c, targets)
				if err != nil {
					return err
				}
				if q.options.Engine == sim.Fast || *exact {
					c.note("note: a trace is always played on the plain engine, which rolls every die")
				}
				trial, err := sim.Trace(ctx, subject, *where, q.settled(c, targets))
				if trial == nil {
					return err
				}
				return o.write(ctx, c, reports.Trace(trial), err)
			}
		},
	}
}
