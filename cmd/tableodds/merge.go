package main

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/sim"
)

func mergeCommand() command {
	return command{
		name: "merge", operands: "FILE…",
		summary: "join the shards of a run",
		about: `Joins the files written by "run --shard I/N" into the very counts that the
whole run would have given. It refuses a shard given twice or from another run,
and names any that is missing.`,
		examples: []string{"part1.json part2.json", "part1.json part2.json --out whole.json"},
		define: func(flags *pflag.FlagSet) action {
			o := newOutput(flags)
			o.resultsFlags()
			return func(ctx context.Context, c *console, paths []string) error {
				if len(paths) == 0 {
					return usagef("`merge` needs the shards' files: tableodds merge part1.json part2.json")
				}
				if err := o.check(c, paths); err != nil {
					return err
				}
				shards := make([]sim.SavedRun, len(paths))
				for i, path := range paths {
					results, err := readSavedRun(path)
					if err = cmp.Or(ctx.Err(), err); err != nil {
						return err
					}
					shards[i] = sim.SavedRun{Name: path, Results: results}
				}
				whole, err := sim.Merge(shards...)
				if err != nil {
					return err
				}
				return o.write(ctx, c, reports.Results(whole), nil)
			}
		},
	}
}
