package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/reports"
)

func runCommand() command {
	return command{
		name: "run", operands: "TARGET…",
		summary: "show the odds of a rule, or of some dice",
		about: `Plays each rule and prints the odds of every outcome, with the chance of at
least and at most each number. Given a saved run, it prints that again.`,
		examples: []string{
			"4d6kh3 --exact",
			"'2d6 + 1 >= 8' --precision 0.05%",
			"leaders/die_of_death:exposure --variant all",
			"3d6 -n 10M --figure 'P(result >= 15)' --plot 3d6.png",
		},
		define: func(flags *pflag.FlagSet) action {
			q := newQuestion(flags)
			q.manyCaseFlags()
			q.methodFlags()
			q.shardFlag()
			o := newOutput(flags)
			o.resultsFlags()
			return func(ctx context.Context, c *console, targets []string) error {
				if len(targets) == 0 {
					return noTarget("run")
				}
				if err := o.check(c, targets); err != nil {
					return err
				}
				results, err := q.results(ctx, c, targets)
				if results == nil {
					return err
				}
				return o.write(ctx, c, reports.Results(results), err)
			}
		},
	}
}
