package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/sim"
)

func sensitivityCommand() command {
	return command{
		name: "sensitivity", operands: "TARGET --figure FIGURE",
		summary: "rank the settings by how far each moves a figure",
		about: `Varies each setting over its "within" span, holding the others still, and ranks
them by how far they move a figure. Assumed settings are marked, so that you
can see whether a conclusion rests on a guess.`,
		examples: []string{
			"leaders/die_of_death:actions_left --figure 'P(result == 0)'",
			"leaders/die_of_death:combat --figure 'mean(result)' --exact --plot tornado.png",
		},
		define: func(flags *pflag.FlagSet) action {
			q := newQuestion(flags)
			flags.StringArrayVar(&q.options.Figures, "figure", nil, "the `FIGURE` to watch")
			record(flags, "figure")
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
				sensitivity, err := sim.RankSettings(ctx, subject, q.settled(c, targets))
				if sensitivity == nil {
					return err
				}
				return o.write(ctx, c, reports.Sensitivity(sensitivity), err)
			}
		},
	}
}
