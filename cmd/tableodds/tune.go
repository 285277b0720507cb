package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/sim"
)

func tuneCommand() command {
	return command{
		name: "tune", operands: "TARGET --vary NAME[=SPAN]… --goal GOAL…",
		summary: "find the settings that come nearest to a goal",
		about: `Searches the values of some settings for those that come nearest to the goals,
plays the best few again on fresh trials, and says so if none reaches them.`,
		examples: []string{
			"leaders/die_of_death:actions_left --vary risk --vary times=1..10 --goal 'P(result == 0) = 32%'",
			"leaders/die_of_death:combat --vary combat_dice --goal 'mean(result) in 3..4' --exact",
		},
		define: func(flags *pflag.FlagSet) action {
			vary := flags.StringArray("vary", nil, "a setting to search: `NAME[=SPAN]`, as in risk, risk=1..3 or risk=1,3,5 (repeatable)")
			goals := flags.StringArray("goal", nil, "a `GOAL` for a figure: 'P(lost) = 32%', 'P(lost) in 10%..20%', 'mean(turns) <= 4' or >= (repeatable)")
			record(flags, "vary", "goal")
			q := newQuestion(flags)
			q.oneCaseFlags()
			q.methodFlags()
			o := newOutput(flags)
			o.plotFlags()
			return func(ctx context.Context, c *console, targets []string) error {
				if err := o.check(c, targets); err != nil {
					return err
				}
				subject, err := q.oneCase(c, targets)
				if err != nil {
					return err
				}
				tuning, err := sim.Tune(ctx, subject, *vary, *goals, q.settled(c, targets))
				if tuning == nil {
					return err
				}
				return o.write(ctx, c, reports.Tuning(tuning), err)
			}
		},
	}
}
