package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/rules"
)

func listCommand() command {
	return command{
		name: "list", operands: "[TARGET…]",
		summary: "list rules with their settings, variants and assumptions",
		about: `Lists the rules that can be run, with their settings, variants and assumptions:
those of the targets, or else the whole built-in catalogue.`,
		examples: []string{"", "leaders", "leaders/die_of_death --format json"},
		define: func(flags *pflag.FlagSet) action {
			var loader rules.Loader
			diceFlag(flags, &loader)
			o := newOutput(flags)
			return func(ctx context.Context, c *console, targets []string) error {
				if err := o.check(c, targets); err != nil {
					return err
				}
				list, err := openTargets(c, &loader, targets)
				if err != nil {
					return err
				}
				return o.write(ctx, c, reports.Listing(list), nil)
			}
		},
	}
}
